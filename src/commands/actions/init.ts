import { openProject } from "../../project/project.js";
import { initialise, type InitOptions } from "../../scaffold/init.js";
import { adviceOn } from "../../status/advice.js";
import { readStatus } from "../../status/status.js";
import type { InitialFile } from "../../system/file-action.js";
import type { Outcome } from "../command.js";

export async function init(
  options: InitOptions,
  cwd: string,
): Promise<Outcome<{ files: InitialFile[] }>> {
  const files = initialise(cwd, options);
  const next = adviceOn(await readStatus(openProject(cwd)));
  if (files.some(({ file, action }) => file === "package.json" && action !== "kept")) {
    next.push({
      command: "npm install",
      why: "optional: with TypeScript, the gate checks types too",
    });
  }
  return { data: { files }, next };
}
