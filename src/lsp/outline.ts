import type { Finding } from "../analysis/finding.js";
import type { CellStep, Step, Workflow } from "../manifest/workflow.js";
import { ownCellIdsOf, subWorkflowsOf } from "../project/conductors.js";
import { locationOf, type Source } from "../syntax/source.js";
import type { CellOutline, WorkflowOutline } from "./protocol.js";

/** A workflow as it is shown: as written, or as it last was while its text is half-typed. */
export interface ShownWorkflow {
  readonly file: string;
  readonly workflow: Workflow;
  readonly isLastGood: boolean;
  readonly findings: Finding[];
}

export function outlineOf({ workflow, isLastGood, findings }: ShownWorkflow): WorkflowOutline {
  const cells = new Map<string, CellOutline>();
  const prompts = new Map<string, CellOutline>();
  for (const { cell, span } of stepsWithin(workflow).filter(isCell)) {
    const list = cell.prompt ? prompts : cells;
    if (list.has(cell.id)) continue;
    list.set(cell.id, { id: cell.id, doc: cell.doc, location: locationOf(span) });
  }
  return {
    id: workflow.id,
    doc: workflow.doc,
    location: locationOf(workflow.span),
    files: sourcesOf(workflow).map(({ file }) => file),
    errors: findings.filter(({ severity }) => severity === "error").length,
    isLastGood,
    cells: [...cells.values()],
    ownCells: ownCellIdsOf(workflow),
    subWorkflows: subWorkflowsOf(workflow).map(({ id }) => id),
    ...(prompts.size > 0 && { prompts: [...prompts.values()] }),
  };
}

const sources = new WeakMap<Workflow, Source[]>();

/** The texts that a workflow's steps and cells are written in, its own first. */
export function sourcesOf(workflow: Workflow): Source[] {
  const known = sources.get(workflow) ?? findSources(workflow);
  sources.set(workflow, known);
  return known;
}

function findSources(workflow: Workflow): Source[] {
  const spans = stepsWithin(workflow).flatMap((step) => {
    return isCell(step) ? [step.span, step.cell.span] : [step.span];
  });
  return [...new Set([workflow.span, ...spans].map(({ source }) => source))];
}

/** A workflow's steps, then those of the workflows inside it. Each workflow is entered once. */
function stepsWithin(outermost: Workflow): Step[] {
  const workflows = new Set([outermost]);
  for (const { steps } of workflows) {
    for (const step of steps.values()) if (step.kind === "workflow") workflows.add(step.workflow);
  }
  return [...workflows].flatMap(({ steps }) => [...steps.values()]);
}

function isCell(step: Step): step is CellStep {
  return step.kind === "cell";
}
