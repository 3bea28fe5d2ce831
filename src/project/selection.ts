import { closest, distance } from "fastest-levenshtein";
import { checkFile, checkWorkflow, tidy } from "../analysis/check.js";
import type { Finding } from "../analysis/finding.js";
import { placeOfHelper } from "../manifest/helpers.js";
import type { Step, Workflow } from "../manifest/workflow.js";
import { Refusal } from "../system/refusal.js";
import { idWord } from "../system/shell-word.js";
import { slugOf } from "../system/slug.js";
import {
  cellIdsOf,
  cellsOfProject,
  helpersBehind,
  promptCellsOf,
  type ProjectCell,
} from "./cells.js";
import { subWorkflowsOf, topsAmong, workflowsWithin } from "./conductors.js";
import { findWorkflow, type Project } from "./project.js";
import { typeChangesIn } from "./source-types/changes.js";

/** A cell, and the workflow for whose sake it is wanted. */
export interface Choice {
  readonly workflow: Workflow;
  readonly cell: ProjectCell;
}

export interface SelectOptions {
  /** Workflows and cells. None means every workflow. */
  readonly targets: readonly string[];
  /** Which workflow a cell is meant in, where several use it. By default, the first at the top. */
  readonly workflow?: string;
  readonly cwd: string;
}

/** The cells that a command's arguments name. */
export function select(project: Project, { targets, workflow, cwd }: SelectOptions): Choice[] {
  const cells = cellsOfProject(project);
  const scope = scopeOf(project, { workflow, cwd });
  const choicesIn = (host: Workflow): Choice[] =>
    cellIdsOf(host).flatMap((id) => {
      const cell = cells.get(id);
      return cell ? { workflow: host, cell } : [];
    });
  const all = scope.flatMap(choicesIn);
  const tops = topsAmong(scope);
  const named = targets.flatMap((target) => {
    const host = findWorkflow(project, target, cwd);
    if (host) {
      // Under --workflow, a sub-workflow stands for its part of that one's tree.
      const [top] = workflow === undefined ? [] : scope;
      const isPart = top && workflowsWithin(top).includes(host);
      return choicesIn(host).map((one) => (isPart ? { ...one, workflow: top } : one));
    }
    const uses = all.filter(({ cell }) => cell.id === target.replace(/^:/, ""));
    const choice = uses.find((use) => tops.includes(use.workflow));
    const known = [...scope.map(({ id }) => id), ...all.map(({ cell }) => cell.id)];
    if (!choice)
      throw needsNoWorker(project, target) ?? unknownName("workflow or cell", target, known);
    return choice;
  });
  const distinct = new Map(
    (targets.length === 0 ? all : named).map((one) => [`${one.workflow.id}\0${one.cell.id}`, one]),
  );
  return [...distinct.values()];
}

export function workflowNamed(project: Project, name: string, cwd: string): Workflow {
  const workflow = findWorkflow(project, name, cwd);
  if (workflow) return workflow;
  throw unknownName(
    "workflow",
    name,
    project.catalog.workflows().map(({ id }) => id),
  );
}

export function cellNamed(project: Project, name: string): ProjectCell {
  const cells = cellsOfProject(project);
  const cell = cells.get(name.replace(/^:/, ""));
  if (cell) return cell;
  throw needsNoWorker(project, name) ?? unknownName("cell", name, [...cells.keys()]);
}

export interface Region {
  readonly name: string;
  readonly workflow: Workflow;
  /** With the members of its joins. */
  readonly steps: readonly Step[];
  readonly cells: readonly ProjectCell[];
}

export function regionNamed(
  project: Project,
  given: string,
  options: Omit<SelectOptions, "targets">,
): Region {
  const name = given.replace(/^:/, "");
  const scope = scopeOf(project, options);
  const [workflow, ...others] = scope.filter(({ regions }) => regions.has(name));
  if (!workflow)
    throw unknownName(
      "region",
      given,
      scope.flatMap(({ regions }) => [...regions.keys()]),
    );
  if (others.length > 0) {
    const ids = [workflow, ...others].map(({ id }) => id).join(", ");
    throw new Refusal(
      "usage",
      `Several workflows have a region ${name}: give --workflow, with one of ${ids}.`,
    );
  }
  const stepsNamed = (names: readonly { name: string }[]): Step[] =>
    names.flatMap((one) => workflow.steps.get(one.name) ?? []);
  const listed = stepsNamed(workflow.regions.get(name) ?? []);
  const members = listed.flatMap((step) => (step.kind === "join" ? stepsNamed(step.members) : []));
  const steps = [...new Set([...listed, ...members])];
  const all = cellsOfProject(project);
  const cells = steps.flatMap((step) =>
    step.kind === "cell" ? (all.get(step.cell.id) ?? []) : [],
  );
  return { name, workflow, steps, cells: [...new Set(cells)] };
}

function scopeOf(
  project: Project,
  { workflow, cwd }: Omit<SelectOptions, "targets">,
): readonly Workflow[] {
  return workflow === undefined
    ? project.catalog.workflows()
    : [workflowNamed(project, workflow, cwd)];
}

export function distinctCells(choices: readonly Choice[]): ProjectCell[] {
  return [...new Set(choices.map(({ cell }) => cell))];
}

/** The errors in these workflows. Nothing is generated or built from a contract that has one. */
export function errorsIn(workflows: Iterable<Workflow>): Finding[] {
  const errors = [...new Set(workflows)]
    .flatMap((workflow) => checkWorkflow(workflow))
    .filter(({ severity }) => severity === "error");
  return [...new Map(errors.map((error) => [JSON.stringify(error), error])).values()];
}

/** The findings for each `$from` whose code has changed since it was read. */
export function staleTypesIn(project: Project): Finding[] {
  const { catalog } = project;
  const typeChange = typeChangesIn(project);
  if (![...catalog.sourceTypes().stored.keys()].some(typeChange)) return [];
  const findings = catalog.manifests().flatMap((file) => checkFile(catalog, file, { typeChange }));
  return tidy(findings.filter(({ code }) => code === "stale-type"));
}

/** Two ids that would share a branch, or a file on a disk that ignores case, are refused by name. */
export function refuseClashes(project: Project): void {
  const owners = new Map<string, string>();
  const reserve = (place: string, id: string): void => {
    const owner = owners.get(place) ?? id;
    owners.set(place, id);
    if (owner === id) return;
    throw new Refusal("bad-id", `Rename ${owner} or ${id}: both would have the ${place}.`);
  };
  for (const { id } of project.catalog.workflows()) reserve(`branch name "${slugOf(id)}"`, id);
  for (const { id, files, language, impl } of cellsOfProject(project).values()) {
    // With `impl`, and in another language, cells may share a source file.
    const own = (language ?? impl) ? files.contract : files.source;
    reserve(`file ${own.normalize().toLowerCase()}`, id);
    reserve(`branch name ".${slugOf(id)}"`, id);
  }
  // A sub-workflow's branch has the form of a cell's.
  for (const { id } of project.catalog.workflows().flatMap(subWorkflowsOf)) {
    const place = `branch name ".${slugOf(id)}"`;
    const cell = owners.get(place);
    if (cell === undefined) continue;
    const message = `Rename the cell ${cell} or the workflow ${id}: both would have the ${place}.`;
    throw new Refusal("bad-id", message);
  }
}

function needsNoWorker({ catalog }: Project, name: string): Refusal | undefined {
  const id = name.replace(/^:/, "");
  const isUsed = catalog.workflows().some((workflow) => cellIdsOf(workflow).includes(id));
  if (!isUsed && catalog.definitionsOf(id).some(placeOfHelper)) {
    const message = `No cell of a workflow uses ${id}, so it is not built. Name it under a cell's "uses".`;
    return new Refusal("unknown-name", message);
  }
  const host = catalog.workflows().find((it) => promptCellsOf(it).some((cell) => cell.id === id));
  if (!host) return undefined;
  const message = `${id} has a prompt in place of code, so it has no files and needs no worker.`;
  return new Refusal("usage", `${message} To change it, edit its manifest.`, [
    { command: `mycelium run ${idWord(host.id)}`, why: "runs it in its workflow" },
  ]);
}

const MOST_LISTED = 8;

function unknownName(kind: string, name: string, known: readonly string[]): Refusal {
  const names = [...new Set(known)];
  const near =
    names.find((id) => id.endsWith(`/${name}`)) ??
    (names.length > 0 ? [closest(name, names)] : []).find((id) => distance(id, name) <= 3);
  const more = names.length > MOST_LISTED ? " and more" : "";
  const listing = `The project has ${names.slice(0, MOST_LISTED).join(", ") || "none"}${more}.`;
  const hint = near === undefined ? listing : `Did you mean ${near}?`;
  return new Refusal("unknown-name", `There is no ${kind} "${name}". ${hint}`, [
    { command: "mycelium status", why: "lists the workflows and their cells" },
  ]);
}

/** These cells, after the helpers that they use. */
export function withHelpers(choices: readonly Choice[]): Choice[] {
  const all = choices.flatMap(({ workflow, cell }) =>
    [...helpersBehind(cell), cell].map((cell) => ({ workflow, cell })),
  );
  return [...new Map(all.map((it) => [`${it.workflow.id}\0${it.cell.id}`, it])).values()];
}
