// The contracts of the cells in workflows/, as `mycelium scaffold` writes them for any project.
import { cellsOfProject } from "../src/project/cells.js";
import { openProject } from "../src/project/project.js";
import { surroundingsOf } from "../src/project/surroundings.js";
import { contractFileOf } from "../src/scaffold/templates.js";
import { REPOSITORY } from "./steps.js";

export const TYPES_FOLDER = "workflows/types";

/** The text of each file, by its path in the repository. */
export function lifeCycleTypes(): Map<string, string> {
  const opened = openProject(REPOSITORY);
  const own = { cells: TYPES_FOLDER, resources: "src/build/resources.ts" };
  const paths = { ...opened.settings.paths, ...own };
  const around = surroundingsOf({ ...opened, settings: { ...opened.settings, paths } });
  const cells = [...cellsOfProject(around.project).values()];
  return new Map(cells.map((cell) => [cell.files.contract, contractFileOf(cell, around)]));
}
