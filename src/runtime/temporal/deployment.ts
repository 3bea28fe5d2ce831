import { Secrets } from "../../schema/secrets.js";
import { inQuotes } from "../../syntax/spelling.js";
import { catalogOf } from "../checked-workflow.js";
import { CompileError, type CompileProblem } from "../errors.js";
import type { Code } from "../local/engine.js";
import { policyOf, type Policy } from "../local/policies.js";
import { Resources } from "../local/resources.js";
import { bind, inOpeningOrder } from "../local/supplies.js";
import type { CellPlan, Plan, StepPlan } from "../steps/plan.js";
import { stepsWithin } from "../steps/planner.js";
import type { ResourceDefinition } from "../types.js";
import { planIn } from "./program.js";
import type { TemporalWorkerOptions } from "./types.js";

/** One step of one workflow, as its activity performs it. */
export interface ServedCell {
  readonly workflow: string;
  readonly plan: CellPlan;
  readonly code: Code;
  readonly secrets: Secrets;
  readonly resources: Resources;
  /** All of its `:resilience` but the retry, which waits on a durable timer in the workflow. */
  readonly policy: Policy;
}

export interface Deployment {
  /** The code of each workflow, by its id. */
  readonly workflows: ReadonlyMap<string, Code & Pick<Plan, "secrets">>;
  readonly servedCells: readonly ServedCell[];
}

/** Checks what `compile` does, and what Temporal adds to that. Throws a CompileError. */
export function deploy(options: TemporalWorkerOptions): Deployment {
  const catalog = catalogOf(options.manifests);
  const known = catalog.workflows().map(({ id }) => id);
  const workflows = new Map<string, Code & Pick<Plan, "secrets">>();
  const servedCells: ServedCell[] = [];
  const problems: CompileProblem[] = [];
  const used = new Map<string, ResourceDefinition>();
  for (const id of new Set(options.workflows?.map((name) => name.replace(/^:/, "")) ?? known)) {
    const whole = planIn(catalog, id);
    const { code } = bind(whole, options);
    const { secrets } = whole;
    workflows.set(id, { ...code, secrets });
    for (const plan of stepsWithin(whole)) {
      if (plan.kind !== "cell") {
        problems.push(...sharedPoliciesOf(plan));
        continue;
      }
      const required = new Map(plan.step.cell.requires.map(({ name }) => [name, id]));
      const definitions = inOpeningOrder(required, options.resources ?? {}, problems);
      for (const [name, definition] of definitions) used.set(name, definition);
      const policy = policyOf({ ...plan.step.resilience, retry: undefined });
      const resources = new Resources(definitions);
      servedCells.push({ workflow: id, plan, code, secrets, resources, policy });
    }
  }
  if (workflows.size === 0) {
    const message = "There is no workflow to serve: none lies under workflows/, or none is named.";
    problems.push({ kind: "workflow", name: "", message });
  }
  if (options.runResources !== "per-cell") problems.push(...resourcesOfOneRun(used));
  if (problems.length > 0) throw new CompileError(problems);
  return { workflows, servedCells };
}

/** These count calls across runs, which only a worker can, and no worker holds a whole join. */
function sharedPoliciesOf({ step: { resilience }, place, name, kind }: StepPlan): CompileProblem[] {
  if (!(resilience?.circuitBreaker ?? resilience?.bulkhead ?? resilience?.rateLimiter)) return [];
  const message =
    `On Temporal the ${kind} ${name} cannot have a circuit breaker, a bulkhead or a ` +
    "rate limiter. Give it to a cell inside.";
  return [{ kind: "workflow", name: place.cell, message }];
}

function resourcesOfOneRun(used: ReadonlyMap<string, ResourceDefinition>): CompileProblem[] {
  return [...used]
    .filter(([, { lifetime }]) => lifetime === "run")
    .map(([name]) => {
      const message =
        `The resource ${inQuotes(name)} lives for a run, but on Temporal a run's cells share no process. ` +
        `Pass runResources: "per-cell" to open and close it around each cell.`;
      return { kind: "resource", name, message };
    });
}
