import { outputOf } from "../../analysis/flow/flow.js";
import type { Workflow } from "../../manifest/workflow.js";

/** The keys that a workflow's success carries into the one that uses it. */
export function keysCarriedBy(workflow: Workflow): string[] {
  return outputOf(workflow)?.entries.map(({ key }) => key) ?? [];
}
