import { isPlainObject } from "../../schema/json-equality.js";
import { handedBack, readResult } from "../contract/contract.js";
import { describeFaults, keysAtFault } from "../contract/shape.js";
import { Layer, preview, type Data, type View } from "../data.js";
import type { Failure, Usage } from "../types.js";
import { sumOf } from "../usage.js";
import { callNamed } from "./call.js";
import { performCell, resumeCell } from "./cell.js";
import { performEach } from "./each.js";
import type { Attempt, Awaitable, Scope } from "./engine.js";
import { performJoin } from "./join.js";
import { performNested } from "./nested.js";
import type { StepPlan, TransformPlan, TransformPlans } from "./plan.js";
import { failed, interrupted, type Failed, type Resumption, type StepResult } from "./result.js";
import { haveStopped } from "./strays.js";
import { withTimeLimit } from "./time-limit.js";

/** One step of any kind: its transforms around its time-out, around its policies, around itself. */
export function perform(
  plan: StepPlan,
  view: View,
  scope: Scope,
  resumption?: Resumption,
): Awaitable<StepResult> {
  const { keepers, strays } = scope.run;
  if (!keepers && !strays) return observed(plan, view, scope, resumption);
  const step = (keepers ?? []).reduceRight<Attempt>(
    (inner, keeper) => (within) => keeper.around(plan, within, inner, view, resumption),
    (within) => {
      const { reason } = within.interruption;
      return reason ? interrupted(plan, reason) : observed(plan, view, within, resumption);
    },
  );
  return strays?.size ? afterStrays(plan, scope, step) : step(scope);
}

/** An edge may lead back to a step whose time ran out. */
async function afterStrays(plan: StepPlan, scope: Scope, step: Attempt): Promise<StepResult> {
  if ((await haveStopped(plan.place.path, scope)) || scope.interruption.reason) return step(scope);
  const what = "was not started again, as its last attempt is still running";
  return failed(plan, "policy", what, { policy: "retry" });
}

function observed(
  plan: StepPlan,
  view: View,
  scope: Scope,
  resumption?: Resumption,
): Awaitable<StepResult> {
  const { around } = scope.run.engine;
  if (plan.kind === "cell" && plan.step.cell.prompt && !scope.meter) {
    return metered(scope, resumption, (inner) => observed(plan, view, inner, resumption));
  }
  if (!around) return transformed(plan, view, scope, resumption);
  return around(plan, scope.run, () => transformed(plan, view, scope, resumption));
}

function transformed(
  plan: StepPlan,
  view: View,
  scope: Scope,
  resumption?: Resumption,
): Awaitable<StepResult> {
  if (!plan.transforms) return guarded(plan, view, scope, resumption);
  return withTransforms(plan, plan.transforms, view, scope, (changed) =>
    guarded(plan, changed, scope, resumption),
  );
}

function guarded(
  plan: StepPlan,
  view: View,
  scope: Scope,
  resumption?: Resumption,
): Awaitable<StepResult> {
  if (plan.kind === "cell" && resumption?.pause.kind === "cell") {
    return resumeCell(plan, view, resumption.pause.result, resumption.input);
  }
  const { timeoutMs, resilience } = plan.step;
  if (timeoutMs === undefined && !resilience) return bare(plan, view, scope, resumption);
  const once: Attempt = (inner) => bare(plan, view, inner, resumption);
  const attempt: Attempt = resilience
    ? (inner) => scope.run.engine.withPolicies(plan, inner, once)
    : once;
  if (timeoutMs === undefined) return attempt(scope);
  const reason = { kind: "timeout", message: `ran out of its ${timeoutMs} ms` } as const;
  return withTimeLimit(plan, timeoutMs, reason, scope, attempt);
}

function bare(
  plan: StepPlan,
  view: View,
  scope: Scope,
  resumption?: Resumption,
): Awaitable<StepResult> {
  switch (plan.kind) {
    case "cell":
      return performCell(plan, view, scope);
    case "join":
      return performJoin(perform, plan, view, scope, resumption);
    case "each":
      return performEach(perform, plan, view, scope, resumption);
    case "workflow":
      return performNested(perform, plan, view, scope, resumption);
  }
}

/** Adds to a cell's result what its model used, over all attempts and however it ended. */
async function metered(
  scope: Scope,
  resumption: Resumption | undefined,
  attempt: Attempt,
): Promise<StepResult> {
  const { run } = scope;
  let usage = resumption?.pause.kind === "cell" ? resumption.pause.usage : undefined;
  const meter = (more: Usage): void => {
    usage = sumOf(usage, more);
    run.usage = sumOf(run.usage, more);
  };
  const result = await attempt({ ...scope, meter });
  if (!usage) return result;
  if (result.status !== "halted" || result.pause.kind !== "cell") return { ...result, usage };
  return { ...result, usage, pause: { ...result.pause, usage } };
}

/** A transform is like a small cell: it is shown its input, and its result is merged over the map. */
async function withTransforms(
  plan: StepPlan,
  { input, output, byLabel }: TransformPlans,
  view: View,
  scope: Scope,
  perform: (view: View) => Awaitable<StepResult>,
): Promise<StepResult> {
  const before = input && (await apply(input, "cell-input", view, plan, scope));
  if (before?.status === "failed") return before;
  const result = await perform(before ? new Layer(before.changes, view) : view);
  if (result.status !== "completed") return result;

  let changes = { ...before?.changes, ...result.changes };
  const ofEdge = result.label === undefined ? undefined : byLabel.get(result.label);
  for (const transform of [output, ofEdge]) {
    if (!transform) continue;
    const after = await apply(transform, "cell-output", new Layer(changes, view), plan, scope);
    if (after.status === "failed") return { ...after, steps: result.steps };
    changes = { ...changes, ...after.changes };
  }
  return { ...result, changes };
}

async function apply(
  transform: TransformPlan,
  kind: "cell-input" | "cell-output",
  view: View,
  plan: StepPlan,
  scope: Scope,
): Promise<{ status: "applied"; changes: Data } | Failed> {
  const fault = (what: string, details: Partial<Failure>): Failed => {
    const message = `failed, as the transform ${transform.fn} ${what}`;
    return failed(plan, kind, message, { ...details, function: transform.fn });
  };
  const { data: input, faults } = transform.input.read(view);
  if (faults.length > 0) {
    return fault(`cannot take its input: ${describeFaults(faults)}`, {
      keys: keysAtFault(faults),
      input,
    });
  }
  const call = await callNamed("transform", transform.fn, input, plan, scope);
  if (call.status === "failed") return call;
  const output = call.value ?? {};
  if (!isPlainObject(output)) return fault(`returned ${preview(output)}`, { input, output });
  const reading = readResult(transform.output, output, handedBack(transform.input, output, view));
  if (reading.faults.length === 0) return { status: "applied", changes: reading.data };
  const what = `broke its schema: ${describeFaults(reading.faults)}`;
  return fault(what, { keys: keysAtFault(reading.faults), input, output });
}
