import {
  DEFAULT_LABEL,
  FAILURE_LABEL,
  SUCCESS_LABELS,
  TIMEOUT_LABEL,
} from "../../manifest/outcomes.js";
import type { Step } from "../../manifest/workflow.js";
import { Layer, messageOf, type Data, type View } from "../data.js";
import type { FailureKind, TraceEntry } from "../types.js";
import type { EachPlan, JoinPlan, NestedPlan, StepPlan } from "./plan.js";
import { failed, type Completed, type Failed } from "./result.js";

const ENDS_THE_RUN: readonly FailureKind[] = [
  "cancelled",
  "step-limit",
  "resource",
  "not-saved",
  "outdated",
];

/** The way on from a join, a list or a nested workflow that succeeded. A `picked` label comes first. */
export function succeeded(
  plan: JoinPlan | NestedPlan | EachPlan,
  changes: Data,
  view: View,
  steps: readonly TraceEntry[],
  picked?: string,
): Completed | Failed {
  let label = picked ?? SUCCESS_LABELS[plan.kind];
  if (picked === undefined && plan.kind !== "each" && plan.dispatches.length > 0) {
    const merged = new Layer(changes, view);
    try {
      label = plan.dispatches.find(({ test }) => test(merged) === true)?.label ?? DEFAULT_LABEL;
    } catch (error) {
      const what = `left data that its dispatches cannot judge: ${messageOf(error)}`;
      return { ...failed(plan, "no-edge", what), steps };
    }
    if (label === DEFAULT_LABEL && targetOf(plan.step, label) === undefined) {
      return { ...failed(plan, "no-edge", "left data for which no dispatch holds"), steps };
    }
  }
  const { step } = plan;
  const target =
    targetOf(step, label) ??
    (picked === undefined ? undefined : targetOf(step, SUCCESS_LABELS[plan.kind])) ??
    targetOf(step, DEFAULT_LABEL) ??
    targetOf(step, undefined);
  return { status: "completed", label, target, changes, steps };
}

/** The edge that a failure takes, if the step has one for it. */
export function errorEdgeOf(
  plan: StepPlan,
  { failure, member }: Failed,
): { label: string; target: string } | undefined {
  if (ENDS_THE_RUN.includes(failure.kind)) return undefined;
  const { step, place } = plan;
  const ranOut = failure.kind === "timeout" || failure.policy === "timeout";
  const isOfItem = plan.kind === "each" && failure.path.length === place.path.length + 1;
  const isOwnTimeout = ranOut && (isOfItem || failure.path === place.path);
  const edges = [
    { label: TIMEOUT_LABEL, target: isOwnTimeout ? targetOf(step, TIMEOUT_LABEL) : undefined },
    {
      label: FAILURE_LABEL,
      target: plan.kind === "cell" ? undefined : targetOf(step, FAILURE_LABEL),
    },
    { label: "on-error", target: (member?.step.onError ?? step.onError)?.name },
  ];
  return edges.find((edge): edge is { label: string; target: string } => edge.target !== undefined);
}

/** Whether a join can go on without an optional member that failed in this way. */
export function isForgiven({ failure, isHalfDone }: Failed): boolean {
  return !isHalfDone && !ENDS_THE_RUN.includes(failure.kind);
}

export function targetOf({ edges }: Step, label: string | undefined): string | undefined {
  return edges.find((edge) => edge.label?.name === label)?.target.name;
}
