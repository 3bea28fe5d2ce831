import { join } from "node:path";
import type { ProjectCell } from "../project/cells.js";
import type { Project } from "../project/project.js";
import { surroundingsOf, type Surroundings } from "../project/surroundings.js";
import type { FileAction } from "../system/file-action.js";
import { createText, readText, replaceText } from "../system/text-file.js";
import { obstacleToFiles } from "./obstacles.js";
import { fakesFileOf, resourcesFileOf } from "./resource-templates.js";
import { contractFileOf, stubOf } from "./templates.js";
import { testFileOf } from "./test-template.js";

export interface ScaffoldedFile {
  file: string;
  cell?: string;
  role: "contract" | "source" | "test" | "resources" | "fakes" | "types";
  action: FileAction;
}

/** Writes what these cells lack. Of the files that exist, only generated contracts are rewritten. */
export function scaffold(project: Project, cells: readonly ProjectCell[]): ScaffoldedFile[] {
  const refusal = cells.map((cell) => obstacleToFiles(project, cell)).find(Boolean);
  if (refusal) throw refusal;
  const shared = scaffoldResources(project, [
    ...new Set(cells.flatMap((cell) => (cell.language ? [] : cell.requires))),
  ]);
  const around = surroundingsOf(project);
  const own = cells.flatMap((cell) =>
    [
      writeContract(cell, around),
      create(project, "source", cell.files.source, stubOf(cell, around)),
      create(project, "test", cell.files.test, testFileOf(cell, around)),
    ].map((file) => ({ ...file, cell: cell.id })),
  );
  return [...shared, ...own];
}

export function needsScaffold(cell: ProjectCell, around: Surroundings): boolean {
  const { contract, source, test } = cell.files;
  const textOf = (file: string): string | undefined => readText(join(around.project.root, file));
  const isWhole = textOf(source) !== undefined && textOf(test) !== undefined;
  return !isWhole || !isCurrent(textOf(contract), contractFileOf(cell, around));
}

/** Whether a contract file says what would be generated now. A formatter's changes do not count. */
export function isCurrent(written: string | undefined, generated: string): boolean {
  const essence = (text: string): string => text.replace(/[\s;,|'"()]/g, "");
  return written !== undefined && essence(written) === essence(generated);
}

function scaffoldResources(project: Project, names: readonly string[]): ScaffoldedFile[] {
  if (names.length === 0) return [];
  const { resources, fakes } = project.settings.paths;
  const around = surroundingsOf(project);
  return [
    create(project, "resources", resources, resourcesFileOf(names, around)),
    create(project, "fakes", fakes, fakesFileOf(names, around)),
  ];
}

function writeContract(cell: ProjectCell, around: Surroundings): ScaffoldedFile {
  const file = cell.files.contract;
  const path = join(around.project.root, file);
  const [written, generated] = [readText(path), contractFileOf(cell, around)];
  if (isCurrent(written, generated)) return { file, role: "contract", action: "kept" };
  replaceText(path, generated);
  return { file, role: "contract", action: written === undefined ? "created" : "updated" };
}

function create(
  { root }: Project,
  role: ScaffoldedFile["role"],
  file: string,
  text: string,
): ScaffoldedFile {
  return { file, role, action: createText(join(root, file), text) ? "created" : "kept" };
}
