import { checkWorkflow } from "../analysis/check.js";
import type { Finding } from "../analysis/finding.js";
import type { Catalog } from "../manifest/catalog.js";
import { readDefinition } from "../manifest/definitions.js";
import type { Workflow } from "../manifest/workflow.js";
import { namingFor } from "../syntax/spelling.js";
import { messageOf } from "./data.js";
import { CompileError, type CompileProblem } from "./errors.js";
import type { Plan } from "./steps/plan.js";
import { type ContractsOf, planOf } from "./steps/planner.js";

/** The plan of a workflow, for any engine. Throws a CompileError where the manifests have errors. */
export function prepare(workflow: Workflow, catalog: Catalog): Plan {
  const errors = errorsOf(workflow);
  if (errors.length > 0) {
    const problems = errors.map(({ file, range, code, message }): CompileProblem => {
      const place = `${file}:${range.start.line + 1}:${range.start.character + 1}`;
      return { kind: "workflow", name: workflow.id, message: `${place} ${code}: ${message}` };
    });
    throw new CompileError(problems, errors);
  }
  const contractsOf: ContractsOf = (id) =>
    catalog.definitionsOf(id).flatMap((definition) => readDefinition(definition).cell ?? []);
  try {
    return planOf(workflow, contractsOf);
  } catch (error) {
    const message = `A schema of ${namingFor(workflow.span)(workflow.id)} cannot be used: ${messageOf(error)}.`;
    throw new CompileError([{ kind: "schema", name: workflow.id, message }]);
  }
}

/** Those of the workflow and of every one that it uses as a cell. */
function errorsOf(outermost: Workflow): Finding[] {
  const workflows = new Set([outermost]);
  for (const { steps } of workflows) {
    for (const step of steps.values()) if (step.kind === "workflow") workflows.add(step.workflow);
  }
  return [...workflows]
    .flatMap((workflow) => checkWorkflow(workflow))
    .filter(({ severity }) => severity === "error");
}
