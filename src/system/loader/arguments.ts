import { pathToFileURL } from "node:url";
import { shippedFile } from "../installation.js";

/**
 * The arguments that let Node run a project's TypeScript. Under the editor `process.execPath` may
 * be Electron, so a child must keep ELECTRON_RUN_AS_NODE in its environment.
 */
export function loaderArguments(): string[] {
  // A URL, because Node takes the drive letter of a Windows path for a scheme.
  return ["--import", pathToFileURL(shippedFile("dist/register.js")).href];
}
