import { outputOf as inferredOutputOf } from "../../analysis/flow/flow.js";
import type { Workflow } from "../../manifest/workflow.js";
import type { MapSchema } from "../../schema/schema.js";

const known = new WeakMap<Workflow, MapSchema | undefined>();

/** What a workflow gives: as it declares, as its snapshot says, or else as the checker works out. */
export function outputOf(workflow: Workflow): MapSchema | undefined {
  if (!known.has(workflow)) known.set(workflow, workflow.output ?? inferredOutputOf(workflow));
  return known.get(workflow);
}

export function rememberOutput(workflow: Workflow, output: MapSchema | undefined): void {
  known.set(workflow, output);
}
