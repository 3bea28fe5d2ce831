import type { Catalog } from "../manifest/catalog.js";
import type { Workflow } from "../manifest/workflow.js";
import type { Problem } from "../syntax/problem.js";
import { locationOf } from "../syntax/source.js";
import type { Finding } from "./finding.js";

/** What is known of the project beyond its manifests. What is left out is not checked. */
export interface Facts {
  readonly declaredResources?: ReadonlySet<string>;
}

export function checkWorkflow(workflow: Workflow, _facts: Facts = {}): Finding[] {
  return workflow.problems.map(present);
}

export function checkFile(catalog: Catalog, file: string, facts: Facts = {}): Finding[] {
  const workflow = catalog.workflowIn(file) ?? catalog.fragmentIn(file);
  return workflow ? checkWorkflow(workflow, facts) : [];
}

function present({ code, span, message, cell }: Problem): Finding {
  const isWarning = ["unknown-key", "loose-schema", "no-schema"].includes(code);
  return { severity: isWarning ? "warning" : "error", code, message, ...locationOf(span), cell };
}
