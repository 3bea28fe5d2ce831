import type { Finding } from "../analysis/finding.js";
import { helpersOf, loneStepOf } from "../manifest/helpers.js";
import type { CellStep, Workflow } from "../manifest/workflow.js";
import { cellStepsWithin, workflowsFrom } from "../project/cells.js";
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
  const steps = new Set(cellStepsWithin(workflow).map(({ cell }) => cell.id));
  for (const { cell, span } of placedCellsOf(workflow)) {
    const list = cell.prompt ? prompts : cells;
    if (list.has(cell.id)) continue;
    const outline = { id: cell.id, doc: cell.doc, location: locationOf(span) };
    list.set(cell.id, steps.has(cell.id) ? outline : { ...outline, isHelper: true });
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
    ...(workflow.scenarios && {
      scenarios: workflow.scenarios.map(({ name, doc, span }) => {
        return { name, doc, location: locationOf(span) };
      }),
    }),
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
  const spans = [
    ...workflowsFrom(workflow).flatMap(({ steps }) => [...steps.values()]),
    ...placedCellsOf(workflow).map(({ cell }) => cell),
  ].map(({ span }) => span);
  return [...new Set([workflow.span, ...spans].map(({ source }) => source))];
}

/** Its cells and those of the workflows inside it, and then their helpers. */
function placedCellsOf(workflow: Workflow): CellStep[] {
  const helpers = workflowsFrom(workflow).flatMap(helpersOf);
  return [...cellStepsWithin(workflow), ...helpers.map(loneStepOf)];
}
