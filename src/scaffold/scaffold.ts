import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { isThere } from "../project/cell-code.js";
import type { ProjectCell } from "../project/cells.js";
import type { Project } from "../project/project.js";
import { keepsParts } from "../project/shared-file.js";
import { surroundingsOf, type Surroundings } from "../project/surroundings.js";
import type { FileAction } from "../system/file-action.js";
import { rewriteText, writeTextLike } from "../system/rewrite-text.js";
import { createText, readText, replaceText } from "../system/text-file.js";
import { formatFiles } from "./formatter.js";
import { isUnwritten, markIn, type CodeMark } from "./marks.js";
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

/** Writes what these cells lack. Nothing that is written is replaced, but for generated contracts. */
export function scaffold(
  project: Project,
  cells: readonly ProjectCell[],
  marks: ReadonlyMap<string, CodeMark>,
): ScaffoldedFile[] {
  const refusal = cells.map((cell) => obstacleToFiles(project, cell)).find(Boolean);
  if (refusal) throw refusal;
  const shared = scaffoldResources(project, [
    ...new Set(
      cells.flatMap((cell) =>
        cell.language ? [] : cell.requires.filter((name) => !cell.impl?.fakes.includes(name)),
      ),
    ),
  ]);
  const around = surroundingsOf(project);
  const textOf = (file: string): string | undefined => readText(join(project.root, file));
  const theirs = new Map(
    cells.flatMap(({ impl, files }) =>
      impl ? [[files.source, textOf(files.source)] as const] : [],
    ),
  );
  const own = cells.flatMap((cell) => {
    const files = [writeContract(cell, around, marks.get(cell.id)), writeStub(cell, around)];
    if (startsWithTest(cell, textOf(cell.files.source)))
      files.push(create(project, "test", cell.files.test, testFileOf(cell, around)));
    return files.map((file) => ({ ...file, cell: cell.id }));
  });
  const unformatted = [...theirs.keys()].map((file) => [file, textOf(file) ?? ""] as const);
  const files = withFormatting(project, [...shared, ...own]);
  // The formatter is for the stub. Where it would change the user's code too, both stay as they were.
  for (const [file, text] of unformatted) {
    const path = join(project.root, file);
    if (textOf(file) !== text && !keepsParts(theirs.get(file), textOf(file) ?? ""))
      writeTextLike(path, path, text);
  }
  return files;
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
  const lacksTest = textOf(test) === undefined && startsWithTest(cell, textOf(source));
  const isWhole = isThere(cell, textOf(source)) && !lacksTest;
  return !isWhole || !isCurrent(textOf(contract), contractFileOf(cell, around));
}

/** A plain function that is written needs no new test, and a test would reach what only the gate fakes. */
export function startsWithTest(cell: ProjectCell, source: string | undefined): boolean {
  const { call, fakes = [] } = cell.impl ?? {};
  return fakes.length === 0 && (!call || isUnwritten(cell, source));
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

/** A file that holds other code only gains the stub. */
function writeStub(cell: ProjectCell, around: Surroundings): ScaffoldedFile {
  const file = cell.files.source;
  const path = join(around.project.root, file);
  const present = readText(path);
  if (present === undefined || isThere(cell, present))
    return create(around.project, "source", file, stubOf(cell, around));
  rewriteText(path, (text) => stubOf(cell, around, text));
  return { file, role: "source", action: "updated" };
}

function create(
  { root }: Project,
  role: ScaffoldedFile["role"],
  file: string,
  text: string,
): ScaffoldedFile {
  return { file, role, action: createText(join(root, file), text) ? "created" : "kept" };
}
