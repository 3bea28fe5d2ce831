import { join } from "node:path";
import { digestOf } from "../../system/digest.js";
import { stateFolderOf } from "../../system/state-folder.js";

/** Holds the runs of a scenario as it was last played, which the editor lays over the graph. */
export function runsFileOf(root: string, workflow: string, name: string): string {
  return join(stateFolderOf(root), "scenarios", `${digestOf(workflow, name)}.json`);
}

/** Holds a seal for each scenario that `verify` need not play again. */
export function passesFileOf(root: string): string {
  return join(stateFolderOf(root), "scenarios-passed.json");
}
