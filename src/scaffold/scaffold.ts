import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { ProjectCell } from "../project/cells.js";
import type { Project } from "../project/project.js";
import { surroundingsOf, type Surroundings } from "../project/surroundings.js";
import type { FileAction } from "../system/file-action.js";
import { createText, readText, replaceText } from "../system/text-file.js";
import { formatFiles } from "./formatter.js";
import { markIn, type CodeMark } from "./marks.js";
import { isCurrent } from "./meaning.js";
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
export function scaffold(
  project: Project,
  cells: readonly ProjectCell[],
  marks: ReadonlyMap<string, CodeMark>,
): ScaffoldedFile[] {
  const refusal = cells.map((cell) => obstacleToFiles(project, cell)).find(Boolean);
  if (refusal) throw refusal;
  const shared = scaffoldResources(project, [
    ...new Set(cells.flatMap((cell) => (cell.language ? [] : cell.requires))),
  ]);
  const around = surroundingsOf(project);
  const own = cells.flatMap((cell) =>
    [
      writeContract(cell, around, marks.get(cell.id)),
      create(project, "source", cell.files.source, stubOf(cell, around)),
      create(project, "test", cell.files.test, testFileOf(cell, around)),
    ].map((file) => ({ ...file, cell: cell.id })),
  );
  return withFormatting(project, [...shared, ...own]);
}

/** Has the project's formatter lay out those that were written. */
export function withFormatting({ root }: Project, files: ScaffoldedFile[]): ScaffoldedFile[] {
  formatFiles(
    root,
    files.flatMap(({ file, action }) => (action === "kept" ? [] : file)),
  );
  return files;
}

export function needsScaffold(cell: ProjectCell, around: Surroundings): boolean {
  const { contract, source, test } = cell.files;
  const textOf = (file: string): string | undefined => readText(join(around.project.root, file));
  const isWhole = textOf(source) !== undefined && textOf(test) !== undefined;
  return !isWhole || !isCurrent(textOf(contract), contractFileOf(cell, around));
}

/** Like `isCurrent`, but the mark counts too. */
export function isCurrentContract(written: string | undefined, generated: string): boolean {
  return isCurrent(written, generated) && isDeepStrictEqual(markIn(written), markIn(generated));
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

function writeContract(cell: ProjectCell, around: Surroundings, mark?: CodeMark): ScaffoldedFile {
  const file = cell.files.contract;
  const path = join(around.project.root, file);
  const [written, generated] = [readText(path), contractFileOf(cell, around, mark)];
  if (isCurrentContract(written, generated)) return { file, role: "contract", action: "kept" };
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
