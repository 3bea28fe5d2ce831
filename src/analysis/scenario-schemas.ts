// What the data of a scenario's run is held to, by the checker and the editor alike.
import { hasEach, outputOfEach } from "../manifest/each.js";
import { outputSchemasOf } from "../manifest/outcomes.js";
import { stepsInside, type ScenarioRun, type Step, type Workflow } from "../manifest/workflow.js";
import { eitherMap } from "../schema/merge.js";
import { entryOf } from "../schema/parts.js";
import type { MapSchema } from "../schema/schema.js";
import { outputOf } from "./flow/flow.js";

/** One for each step that a run may wait at. None where any data will do. */
export function resumeSchemasOf(workflow: Workflow, at?: string): MapSchema[] {
  const steps = stepsInside(workflow);
  const named = steps.filter(({ name }) => name === at);
  const inside = named.flatMap((step) =>
    step.kind === "workflow" ? stepsInside(step.workflow) : step,
  );
  return (at === undefined ? steps : inside).flatMap((step) =>
    step.kind === "cell" ? (step.cell.resume ?? []) : [],
  );
}

/** What the workflow promises of a run that ends so. */
export function promiseOf(workflow: Workflow, { status, exit }: Ending): MapSchema | undefined {
  if (status !== "completed") return undefined;
  return workflow.outcomes?.get(exit?.name ?? "") ?? workflow.output;
}

type Ending = Pick<ScenarioRun, "status" | "exit">;

/** Every key that a run's data may end with, which is more than the workflow promises. */
export function dataSchemaOf(workflow: Workflow, { status }: Ending): MapSchema {
  // A run that stops half-way may stand inside a sub-workflow.
  const steps = status === "completed" ? [...workflow.steps.values()] : stepsInside(workflow);
  const parts = [workflow.input, ...steps.flatMap(addedBy), ...resumeSchemasOf(workflow)];
  const written = eitherMap(parts);
  const promised = workflow.output?.entries.filter(({ key }) => !entryOf(written, key)) ?? [];
  return { ...written, entries: [...written.entries, ...promised], open: workflow.input.open };
}

function addedBy(step: Step): MapSchema[] {
  const { input, output, byLabel } = step.transforms ?? {};
  const transformed = [input, output, ...(byLabel?.values() ?? [])].flatMap(
    (it) => it?.output ?? [],
  );
  if (hasEach(step)) return [outputOfEach(step, outputOf), ...transformed];
  if (step.kind === "cell") return [...outputSchemasOf(step.cell), ...transformed];
  const inner = step.kind === "workflow" ? outputOf(step.workflow) : undefined;
  return inner ? [inner, ...transformed] : transformed;
}
