import type { Catalog } from "../manifest/catalog.js";
import type { Workflow } from "../manifest/workflow.js";
import { checked } from "./checked-workflow.js";
import type { Plan } from "./steps/plan.js";
import { planOf } from "./steps/planner.js";

/** The plan of a workflow, for any engine. Throws a CompileError where the manifests have errors. */
export function prepare(workflow: Workflow, catalog: Catalog): Plan {
  return planOf(checked(workflow, catalog));
}
