import { adviceOn } from "../../authoring/advice.js";
import { type InitialFile, initialise, type InitWish } from "../../authoring/init.js";
import { readStatus } from "../../authoring/status.js";
import { openProject } from "../../project/project.js";
import type { Outcome } from "../command.js";

export async function init(
  options: InitWish,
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
