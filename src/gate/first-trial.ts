// Scenarios and integration tests give cells real inputs, from which the gate's search grows. Were they
// always run last, a fresh clone's cells would pass without those, and all be searched again next time.
import { existsSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import type { Workflow } from "../manifest/workflow.js";
import { integrationTestOf } from "../project/cell-files.js";
import { cellIdsOf, cellsOfProject } from "../project/cells.js";
import type { Project } from "../project/project.js";
import { scenariosAbout } from "../project/scenarios.js";
import { stateFolderOf } from "../system/state-folder.js";
import { readRecord, replaceText } from "../system/text-file.js";
import type { Checkout } from "./checkout.js";
import { ambient } from "./checks/ambient.js";
import { files } from "./checks/files.js";
import { helpers } from "./checks/helpers.js";
import { imports } from "./checks/imports.js";
import { runChecks } from "./gate.js";

/** Those that come before any of a cell's code is run. */
const BY_READING = [files, imports, helpers, ambient];

/**
 * Runs `trial` ahead of the cells' own checks, where one of these workflows has never had that, and
 * all their cells may be run. What it gives counts only if the cells then pass.
 */
export async function firstTrialOf<T>(
  project: Project,
  workflows: readonly Workflow[],
  inCheckout: (work: (checkout: Checkout) => Promise<boolean>) => Promise<boolean>,
  trial: () => Promise<T>,
): Promise<T | undefined> {
  const file = join(stateFolderOf(project.root), "tried-whole.json");
  const tried = new Set(readRecord(file, z.array(z.string())));
  if (workflows.every(({ id }) => tried.has(id))) return undefined;
  const played = scenariosAbout(project, workflows).flatMap((it) => it.workflows);
  const hasTest = (workflow: Workflow): boolean =>
    existsSync(join(project.root, integrationTestOf(project, workflow)));
  if (played.length === 0 && !workflows.some(hasTest)) return undefined;
  if (!(await inCheckout((it) => mayAllRun([...workflows, ...played], it)))) return undefined;
  replaceText(file, JSON.stringify([...new Set([...tried, ...workflows.map(({ id }) => id)])]));
  return trial();
}

async function mayAllRun(workflows: readonly Workflow[], checkout: Checkout): Promise<boolean> {
  const known = cellsOfProject(checkout.around.project);
  for (const id of new Set([...new Set(workflows)].flatMap(cellIdsOf))) {
    const cell = known.get(id);
    const verdict = cell && (await runChecks({ ...checkout, cell, stage: "whole" }, BY_READING));
    if (verdict?.failure) return false;
  }
  return true;
}
