import type { View } from "../data.js";
import { performCell, resumeCell } from "./cell.js";
import type { Attempt, Awaitable, Scope } from "./engine.js";
import { performJoin } from "./join.js";
import { metered } from "./metered.js";
import { performNested } from "./nested.js";
import type { StepPlan } from "./plan.js";
import type { Resumption, StepResult } from "./result.js";
import { withTimeLimit } from "./time-limit.js";
import { withTransforms } from "./transforms.js";

/** One step of any kind: its transforms around its time-out, around its policies, around itself. */
export function perform(
  plan: StepPlan,
  view: View,
  scope: Scope,
  resumption?: Resumption,
): Awaitable<StepResult> {
  const { around } = scope.run.engine;
  if (plan.kind === "cell" && plan.step.cell.prompt && !scope.meter) {
    return metered(scope, resumption, (inner) => perform(plan, view, inner, resumption));
  }
  if (!around) return transformed(plan, view, scope, resumption);
  return around(plan, () => transformed(plan, view, scope, resumption));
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
    case "workflow":
      return performNested(perform, plan, view, scope, resumption);
  }
}
