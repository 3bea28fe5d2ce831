/** The ids of cells and workflows, across the manifests and on to the code. */
import { existsSync } from "node:fs";
import { join, posix } from "node:path";
import type { Location } from "vscode-languageserver";
import type { ProjectCell } from "../project/cells.js";
import { languageOf } from "../project/language.js";
import type { Project } from "../project/project.js";
import { fieldOf, nameOf } from "../syntax/form.js";
import type { Span } from "../syntax/source.js";
import { Refusal } from "../system/refusal.js";
import type { OpenFile } from "./cursor.js";
import type { OpenProject } from "./open-project.js";
import { uriOf } from "./paths.js";
import { TOP } from "./places.js";
import { nameSlotsIn, type NameSlot } from "./slots.js";
import { documentsOf } from "./steps.js";

export function slotsOfId({ project, file }: OpenFile, id: string): NameSlot[] {
  return documentsOf(project, file)
    .flatMap(nameSlotsIn)
    .filter(({ role, name }) => name === id && (role === "id" || role === "workflow-id"));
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
  const files = open.cells().get(id)?.files;
  const paths = files ? roles.map((role) => join(open.root, files[role])) : [];
  return paths.filter((path) => existsSync(path)).map((path) => ({ uri: uriOf(path), range: TOP }));
}

/** The cell whose code, test or contract file this is. */
export function cellOwning({ open, file }: OpenFile): ProjectCell | undefined {
  return [...open.cells().values()].find(({ files }) => Object.values(files).includes(file));
}

const patterns = new WeakMap<Project, string[]>();

/** Globs for the files that may be a cell's. They change only with the settings. */
export function codePatternsOf({ project }: OpenProject): string[] {
  if (!project) return [];
  const known = patterns.get(project);
  if (known) return known;
  const { cells, tests } = project.settings.paths;
  const found =
    profiledPatterns(project) ?? [cells, tests].map((it) => posix.join("**", it, "**/*.ts"));
  patterns.set(project, found);
  return found;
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
