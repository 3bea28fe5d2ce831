import { existsSync } from "node:fs";
import { join, sep } from "node:path";
import { pathToFileURL } from "node:url";
import { DEFAULT_EXPORT } from "../manifest/read-impl.js";
import { exportNameOf, isThere, placeOfCell } from "../project/cell-code.js";
import { cellsOfProject, helpersBehind, type ProjectCell } from "../project/cells.js";
import { refusePlugAndPlay } from "../project/package-manager.js";
import type { Project } from "../project/project.js";
import { messageOf } from "../runtime/data.js";
import { needsOf } from "../runtime/local/supplies.js";
import type { Plan } from "../runtime/steps/plan.js";
import type { CellFunction, Supplies } from "../runtime/types.js";
import { inQuotes } from "../syntax/spelling.js";
import { Refusal } from "../system/refusal.js";
import { idWord } from "../system/shell-word.js";
import { hasCode, readText } from "../system/text-file.js";
import { readyMadeFor } from "./ready-made.js";

/** Refuses, without running any code, a workflow whose files are not all there. */
export function requireFiles(project: Project, plan: Plan): void {
  const { root, settings } = project;
  const { cells, resources, functions } = needsOf(plan);
  const known = cellsOfProject(project);
  const steps = [...cells.keys()].flatMap((id) => known.get(id) ?? []);
  const missing = [...new Set([...steps.flatMap(helpersBehind), ...steps])]
    .filter((cell) => !isThere(cell, readText(join(root, cell.files.source))))
    .map((cell) => ({ id: cell.id, file: placeOfCell(cell) }));
  if (missing.length > 0) {
    const name = idWord(plan.workflow.id);
    const list = missing.map(({ id, file }) => `${id} (${file})`).join(", ");
    const subject = missing.length === 1 ? "A cell has" : `${missing.length} cells have`;
    throw new Refusal("missing-file", `${subject} no code yet: ${list}.`, [
      { command: `mycelium work ${name}`, why: "has agents build what is missing" },
      { command: `mycelium scaffold ${name}`, why: "writes stubs, to fill in yourself" },
    ]);
  }
  const readyMade = readyMadeFor(project, plan);
  const own = [...resources.keys()].filter((name) => !Object.hasOwn(readyMade, name));
  const needed = [...own, ...functions.keys()];
  const file = settings.paths.resources;
  if (needed.length > 0 && !existsSync(join(root, file))) {
    const names = needed.map(inQuotes).join(", ");
    throw new Refusal("missing-file", `Create ${file}: it must supply ${names}.`);
  }
}

/** Imports the project's code into this process, which must have the loader. */
export async function loadSupplies(project: Project, plan: Plan): Promise<Supplies> {
  const needs = needsOf(plan);
  const wanted = [...cellsOfProject(project).values()].filter(({ id }) => needs.cells.has(id));
  const cells = await Promise.all(
    wanted.map(async (cell) => [cell.id, await loadCell(project, cell)] as const),
  );
  const needsMore = needs.resources.size + needs.functions.size > 0;
  return { cells: Object.fromEntries(cells), ...(needsMore && (await loadShared(project, plan))) };
}

/** The resources file's exports, whose shape is checked when they are bound to the plan. */
export async function loadShared(project: Project, plan: Plan): Promise<Omit<Supplies, "cells">> {
  const { root, settings } = project;
  const file = settings.paths.resources;
  const own: Partial<Supplies> = existsSync(join(root, file)) ? await load(root, file) : {};
  return {
    resources: { ...readyMadeFor(project, plan), ...own.resources },
    functions: own.functions,
  };
}

export async function loadCell({ root }: Project, cell: ProjectCell): Promise<CellFunction> {
  const [file, name] = [cell.files.source, exportNameOf(cell)];
  const code = (await load(root, file))[name];
  if (typeof code === "function") return code as CellFunction;
  const what = name === DEFAULT_EXPORT ? "default export" : `export ${name}`;
  throw new Error(`${file} must have the cell ${cell.id}, a function, as its ${what}.`);
}

export async function load(root: string, file: string): Promise<Record<string, unknown>> {
  try {
    return (await import(pathToFileURL(join(root, file)).href)) as Record<string, unknown>;
  } catch (cause) {
    if (hasCode(cause, "ERR_MODULE_NOT_FOUND", "MODULE_NOT_FOUND")) refusePlugAndPlay(root);
    const why = messageOf(cause).replaceAll(join(root, sep), "");
    throw new Error(`${file} does not load: ${why}`, { cause });
  }
}
