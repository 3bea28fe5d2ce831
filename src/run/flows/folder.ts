import { join } from "node:path";
import { slugOf } from "../../system/slug.js";
import { createText } from "../../system/text-file.js";

const FLOWS_FOLDER = ".mycelium/flows";

/** Where the processes that run one workflow leave word for each other. Git never sees it. */
export function flowFolderOf(root: string, workflow: string): string {
  createText(join(root, FLOWS_FOLDER, ".gitignore"), "*\n");
  return join(root, FLOWS_FOLDER, slugOf(workflow));
}
