import { posix } from "node:path";
import { helpersOf, helpersUsedBy, isSynchronous, loneStepOf } from "../manifest/helpers.js";
import { callShapeOf, type CallShape } from "../manifest/plain-call.js";
import { kindOfPrompt } from "../manifest/read-prompt.js";
import type { Cell, CellStep, Helper, Workflow } from "../manifest/workflow.js";
import { digestOf } from "../system/digest.js";
import { filesOfCell, type CellFiles } from "./cell-files.js";
import { contractOf, type Contract } from "./contract/contract.js";
import { languageOf, type Language } from "./language.js";
import type { Project } from "./project.js";

/** A cell as the whole project sees it: one id, one piece of code, and what each use asks of it. */
export interface ProjectCell {
  readonly id: string;
  readonly files: CellFiles;
  /** Present where the project is not TypeScript. */
  readonly language?: Language;
  /** Present where the manifest names its function, in a TypeScript file that may hold other code. */
  readonly impl?: {
    /** Of the export. */
    readonly name: string;
    readonly call?: CallShape;
    /** The names in the file that fakes stand in for. They are among `requires`. */
    readonly fakes: readonly string[];
    /** The exports of the same file that are its helpers, and so no part of its code. */
    readonly helpers?: readonly string[];
  };
  /** Nearly always one. The code is held to each. */
  readonly contracts: readonly [Contract, ...Contract[]];
  /** Changes when any of the contracts does. */
  readonly digest: string;
  readonly requires: readonly string[];
  /** The files that it names, and may import. */
  readonly uses: readonly string[];
  /** Those that it calls. They are built before it. */
  readonly helpers: readonly ProjectCell[];
  /** True where a workflow runs it. */
  readonly isStep: boolean;
  /** True where other cells call it. */
  readonly isHelper: boolean;
  /** True for a helper that is called without waiting. */
  readonly isSynchronous: boolean;
  /** The ids of the workflows that run it, themselves or through another. */
  readonly workflows: readonly string[];
  /** True where some step's error leads here. */
  readonly handlesErrors: boolean;
  /** True where every use of it has an edge for its errors. */
  readonly mayThrow: boolean;
}

export interface PromptCell {
  readonly id: string;
  readonly kind: "prompt" | "agent";
}

interface Usage {
  readonly steps: [CellStep, ...CellStep[]];
  readonly workflows: string[];
  handlesErrors: boolean;
  isStep: boolean;
  helper?: Helper;
}

const settled = new WeakMap<Project, ReadonlyMap<string, ProjectCell>>();

/** Every cell that some workflow uses and that has code, by id. A helper comes before its users. */
export function cellsOfProject(project: Project): ReadonlyMap<string, ProjectCell> {
  return settled.get(project) ?? readCells(project);
}

/** Reads the cells once and for all, of a project that is opened for one command alone. */
export function settleCells(project: Project): void {
  settled.set(project, cellsOfProject(project));
}

function readCells(project: Project): ReadonlyMap<string, ProjectCell> {
  const workflows = project.catalog.workflows();
  const language = languageOf(project);
  const usages = new Map<string, Usage>();
  for (const { steps } of workflows) {
    const handlers = new Set([...steps.values()].map(({ onError }) => onError?.name));
    for (const step of steps.values()) {
      if (step.kind !== "cell" || step.cell.prompt) continue;
      const known = usages.get(step.cell.id);
      known?.steps.push(step);
      const usage = known ?? { steps: [step], workflows: [], handlesErrors: false, isStep: true };
      usage.handlesErrors ||= handlers.has(step.name);
      usages.set(step.cell.id, usage);
    }
  }
  for (const helper of workflows.flatMap(helpersOf)) {
    const usage = usages.get(helper.id);
    if (usage?.helper) continue;
    const step = loneStepOf(helper);
    usage?.steps.push(step);
    const alone: Usage = { steps: [step], workflows: [], handlesErrors: false, isStep: false };
    usages.set(helper.id, { ...(usage ?? alone), helper });
  }
  for (const workflow of workflows) {
    for (const id of cellIdsOf(workflow)) usages.get(id)?.workflows.push(workflow.id);
  }

  const cells = new Map<string, ProjectCell>();
  const cellWith = (id: string): ProjectCell | undefined => {
    const usage = usages.get(id);
    if (!usage) return cells.get(id);
    // So no cell comes to wait for itself, even where two workflows close a circle between them.
    usages.delete(id);
    const ids = usage.steps.flatMap(({ cell }) => cell.helpers ?? []).map(({ id }) => id);
    const helpers = [...new Set(ids)].flatMap((it) => cellWith(it) ?? []);
    return cells.set(id, cellOf(project, usage, helpers, language)).get(id);
  };
  for (const id of [...usages.keys()]) cellWith(id);
  return cells;
}

/** The files that hold nothing but this cell. One that `impl` names is the project's code too, and may import its contract. */
export function filesOnlyOf({ files, impl }: ProjectCell): string[] {
  return impl ? [files.test] : [files.contract, files.source, files.test];
}

/** All that the gate reads of a cell in the manifests. */
export function termsOf(cell: ProjectCell): string {
  const { digest, mayThrow, handlesErrors, files, impl, isStep, isHelper, requires } = cell;
  return JSON.stringify([digest, mayThrow, handlesErrors, files, impl, isStep, isHelper, requires]);
}

/** The helpers that a cell uses at any depth, each after those that it uses. */
export function helpersBehind(cell: ProjectCell): ProjectCell[] {
  const found = new Set<ProjectCell>();
  const visit = (helper: ProjectCell): void => {
    if (found.has(helper)) return;
    helper.helpers.forEach(visit);
    found.add(helper);
  };
  cell.helpers.forEach(visit);
  return [...found];
}

/** The cells that use this one at any depth. */
export function usersOf(project: Project, { id, isHelper }: ProjectCell): ProjectCell[] {
  if (!isHelper) return [];
  const cells = [...cellsOfProject(project).values()];
  return cells.filter((cell) => helpersBehind(cell).some((helper) => helper.id === id));
}

/** The ids of a workflow's helpers and of its cells that have code, with those of the workflows that it uses as cells. */
export function cellIdsOf(workflow: Workflow): string[] {
  const helpers = workflowsFrom(workflow).flatMap(helpersOf);
  const ids = cellStepsWithin(workflow).flatMap(({ cell }) => (cell.prompt ? [] : cell.id));
  return [...new Set([...helpers.map(({ id }) => id), ...ids])];
}

/** The others, which a model or an agent answers. They have no files, and need no worker. */
export function promptCellsOf(workflow: Workflow): PromptCell[] {
  const cells = cellStepsWithin(workflow).flatMap(({ cell: { id, prompt } }) => {
    return prompt ? [[id, { id, kind: kindOfPrompt(prompt) }] as const] : [];
  });
  return [...new Map(cells).values()];
}

/** The cells of those steps, and then their helpers. */
export function cellsWithin(workflow: Workflow): Cell[] {
  const cells = cellStepsWithin(workflow).map(({ cell }) => cell);
  return [...cells, ...helpersUsedBy(cells)];
}

export function cellStepsWithin(outermost: Workflow): CellStep[] {
  return workflowsFrom(outermost).flatMap(({ steps }) =>
    [...steps.values()].filter((step) => step.kind === "cell"),
  );
}

/** It and those inside it, from the outside in. */
export function workflowsFrom(outermost: Workflow): Workflow[] {
  const workflows = new Set([outermost]);
  for (const { steps } of workflows) {
    for (const step of steps.values()) if (step.kind === "workflow") workflows.add(step.workflow);
  }
  return [...workflows];
}

function cellOf(
  { root, settings }: Project,
  usage: Usage,
  helpers: readonly ProjectCell[],
  language?: Language,
): ProjectCell {
  const [first, ...others] = usage.steps;
  const contracts: [Contract, ...Contract[]] = [contractOf(root, first, settings.specs)];
  for (const contract of others.map((step) => contractOf(root, step, settings.specs))) {
    if (contracts.every(({ digest }) => digest !== contract.digest)) contracts.push(contract);
  }
  const namesOf = (...fields: ("requires" | "uses" | "fakes")[]): string[] => {
    const mentions = contracts.flatMap(({ step }) => fields.flatMap((it) => step.cell[it] ?? []));
    return [...new Set(mentions.map(({ name }) => name))];
  };
  const { id, impl } = first.cell;
  const files = language?.filesOf(id) ?? filesOfCell(settings, id, impl);
  const neighbours = helpers.flatMap(
    (it) => (it.files.source === impl?.file && it.impl?.name) || [],
  );
  const digests = contracts.map(({ digest }) => digest).sort();
  const isCalledAtOnce = usage.helper !== undefined && isSynchronous(usage.helper);
  return {
    id,
    files: { ...files, source: impl?.file ?? files.source },
    language,
    ...(impl &&
      !language && {
        impl: {
          name: impl.name,
          call: callShapeOf(first.cell),
          fakes: namesOf("fakes"),
          helpers: neighbours,
        },
      }),
    contracts,
    digest: digestOf(...digests, ...(isCalledAtOnce ? ["synchronous"] : [])),
    requires: namesOf("requires", "fakes"),
    uses: namesOf("uses").map((file) => posix.normalize(file)),
    helpers,
    isStep: usage.isStep,
    isHelper: usage.helper !== undefined,
    isSynchronous: isCalledAtOnce,
    workflows: usage.workflows,
    handlesErrors: usage.handlesErrors,
    mayThrow: usage.steps.every(({ onError }) => onError !== undefined),
  };
}
