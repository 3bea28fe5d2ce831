/** The ids of cells and workflows, across the manifests and on to the code. */
import { existsSync } from "node:fs";
import { join, posix } from "node:path";
import { Range, type Location } from "vscode-languageserver";
import { lineOfCell } from "../project/cell-code.js";
import type { ProjectCell } from "../project/cells.js";
import { languageOf } from "../project/language.js";
import type { Project } from "../project/project.js";
import { fieldOf, nameOf } from "../syntax/form.js";
import type { Span } from "../syntax/source.js";
import { Refusal } from "../system/refusal.js";
import { readText } from "../system/text-file.js";
import type { OpenFile } from "./cursor.js";
import type { OpenProject } from "./open-project.js";
import { uriOf } from "./paths.js";
import { nameSlotsIn, type NameSlot } from "./slots.js";
import { documentsOf } from "./steps.js";

export function slotsOfId({ project, file }: OpenFile, id: string): NameSlot[] {
  return documentsOf(project, file)
    .flatMap(nameSlotsIn)
    .filter(({ role, name }) => name === id && ["id", "workflow-id", "shared"].includes(role));
}

/** Where the id gets its contract, in the order in which the reader looks. */
export function definitionsOfId({ project: { catalog } }: OpenFile, id: string): Span[] {
  const cells = catalog.definitionsOf(id);
  const shared = cells.filter(({ graph }) => !graph);
  const ranks = [shared, catalog.workflowsWithId(id), cells];
  return ranks.find((found) => found.length > 0)?.map(({ id }) => id.span) ?? [];
}

/** The id that stands beside a name under `cells`. */
export function idBeside({ value, parent }: NameSlot): string | undefined {
  if (parent?.shape.holds !== "cell") return undefined;
  return nameOf(fieldOf(value, "id") ?? value);
}

/** Those of a cell's files that exist. */
export function codeOf(
  { open }: OpenFile,
  id: string,
  ...roles: (keyof ProjectCell["files"])[]
): Location[] {
  const cell = open.cells().get(id);
  return roles.flatMap((role) => {
    const path = cell && join(open.root, cell.files[role]);
    if (!path || !existsSync(path)) return [];
    const line = role === "source" && cell.impl ? lineOfCell(cell, readText(path)) : 0;
    return { uri: uriOf(path), range: atLine(line) };
  });
}

export function atLine(line: number): Range {
  return Range.create(line, 0, line, 0);
}

/** The cells whose code, test or contract file this is. Only a file that `impl` names has several. */
export function cellsOwning({ open, file }: OpenFile): ProjectCell[] {
  return [...open.cells().values()].filter(({ files }) => Object.values(files).includes(file));
}

const patterns = new WeakMap<Project, string[]>();

/** Globs for the files that may be a cell's. Those of the settings' folders are found once. */
export function codePatternsOf(open: OpenProject): string[] {
  const { project } = open;
  if (!project) return [];
  const { cells, tests } = project.settings.paths;
  const usual =
    patterns.get(project) ??
    profiledPatterns(project) ??
    [cells, tests].map((it) => posix.join("**", it, "**/*.ts"));
  patterns.set(project, usual);
  const named = [...open.cells().values()].flatMap(({ impl, files }) =>
    impl ? [files.source, files.contract] : [],
  );
  // A folder may be called [slug].
  return [...usual, ...named.map((file) => `**/${file.replace(/[[\]{}*]/g, "?")}`)];
}

/** In another language, a cell may be defined in any file of its kind. */
function profiledPatterns(project: Project): string[] | undefined {
  try {
    const files = languageOf(project)?.filesOf("cell");
    return files && [files.source, files.test].map((file) => `**/*${posix.extname(file)}`);
  } catch (error) {
    if (error instanceof Refusal) return [];
    throw error;
  }
}
