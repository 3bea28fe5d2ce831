import type { Workflow } from "../../manifest/workflow.js";

/** The keys that a workflow's success carries into the one that uses it. */
export function keysCarriedBy({ output }: Workflow): string[] {
  return output?.entries.map(({ key }) => key) ?? [];
}
