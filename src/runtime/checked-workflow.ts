// From the texts of manifests to a workflow without errors. An application that has a bundle needs
// none of this, so the built library loads it on demand.
import { checkWorkflow } from "../analysis/check.js";
import type { Finding } from "../analysis/finding.js";
import { Catalog } from "../manifest/catalog.js";
import { readDefinition } from "../manifest/definitions.js";
import { manifestsInMemory } from "../manifest/files.js";
import { outputKeysOf } from "../manifest/outcomes.js";
import { stepsInside, workflowsWithin, type Workflow } from "../manifest/workflow.js";
import { inQuotes } from "../syntax/spelling.js";
import { CompileError, type CompileProblem } from "./errors.js";

export type Manifests = Readonly<Record<string, string>>;

/** All that a plan is made from. */
export interface CheckedWorkflow {
  readonly workflow: Workflow;
  /** By a cell's id: the keys that any manifest gives it as outputs. */
  readonly outputKeys: ReadonlyMap<string, readonly string[]>;
}

export function catalogOf(manifests: Manifests): Catalog {
  return new Catalog(manifestsInMemory(manifests));
}

/** Throws a CompileError unless just one manifest defines the workflow, and that has no errors. */
export function checkedWorkflowNamed(name: string, catalog: Catalog): CheckedWorkflow {
  const [file, ...others] = catalog.workflowsWithId(name).map(({ source }) => source.file);
  if (others.length > 0) {
    const message = `The workflow ${inQuotes(name)} is defined twice: in ${[file, ...others].join(" and ")}.`;
    throw new CompileError([{ kind: "workflow", name, message }]);
  }
  const workflow = file === undefined ? undefined : catalog.workflowIn(file);
  if (workflow) return checked(workflow, catalog);
  const known = catalog.workflows().map((other) => inQuotes(other.id));
  const hint = known.length > 0 ? `There are: ${known.join(", ")}` : "None lies under workflows/";
  const message = `No manifest defines the workflow ${inQuotes(name)}. ${hint}.`;
  throw new CompileError([{ kind: "workflow", name, message }]);
}

/** Throws a CompileError where the manifests have errors. */
export function checked(workflow: Workflow, catalog: Catalog): CheckedWorkflow {
  const errors = errorsOf(workflow);
  if (errors.length > 0) {
    const problems = errors.map(({ file, range, code, message }): CompileProblem => {
      const place = `${file}:${range.start.line + 1}:${range.start.character + 1}`;
      return { kind: "workflow", name: workflow.id, message: `${place} ${code}: ${message}` };
    });
    throw new CompileError(problems, errors);
  }
  const ids = stepsInside(workflow).flatMap((step) => (step.kind === "cell" ? step.cell.id : []));
  const keysOf = (id: string): string[] =>
    catalog
      .definitionsOf(id)
      .flatMap((definition) => readDefinition(definition).cell ?? [])
      .flatMap(outputKeysOf);
  return { workflow, outputKeys: new Map([...new Set(ids)].map((id) => [id, keysOf(id)])) };
}

/** Those of the workflow and of every one that it uses as a cell. */
function errorsOf(outermost: Workflow): Finding[] {
  return workflowsWithin(outermost)
    .flatMap((workflow) => checkWorkflow(workflow))
    .filter(({ severity }) => severity === "error");
}
