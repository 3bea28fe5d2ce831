import { OUTCOME_KEY } from "../../manifest/each.js";
import { declaredPart } from "../../schema/declared.js";
import { isPlainObject } from "../../schema/json-equality.js";
import { isValid } from "../../schema/valid.js";
import { own, preview, type View } from "../data.js";
import type { Failure, TraceEntry } from "../types.js";
import { abridgedEntry, FEWEST_WHOLE_STEPS, MOST_BYTES_OF_AN_OLD_STEP } from "./abridged-entry.js";
import { succeeded } from "./edges.js";
import { countStep, isServed, type Perform, type Run, type Scope } from "./engine.js";
import { itemPlanOf } from "./items.js";
import { beginPart, endPart } from "./part.js";
import type { EachPlan } from "./plan.js";
import {
  failed,
  interrupted,
  type Failed,
  type MemberState,
  type Resumption,
  type StepResult,
} from "./result.js";
import { refusalToBegin } from "./walk.js";

/**
 * Items begin in order. After a failure none begins, and those under way are waited for, so the
 * failure that counts is that of the first item which fails, whatever the timing.
 */
export async function performEach(
  perform: Perform,
  plan: EachPlan,
  view: View,
  scope: Scope,
  resumption?: Resumption,
): Promise<StepResult> {
  const { run, interruption } = scope;
  const list = listOf(plan, view);
  if (!list) return notAList(plan, view);
  const states = resumption?.pause.kind === "each" ? [...resumption.pause.members] : [];
  const due: number[] = [];
  for (let index = 0; index < list.length; index++) {
    const saved = states[index];
    if (!saved || (saved.pause && isServed(run, saved.entry.path))) due.push(index);
  }
  if (run.stepsTaken + due.length > run.maxSteps) {
    const what = `has ${due.length} items, and would pass the limit of ${run.maxSteps} steps`;
    return { ...failed(plan, "step-limit", what), steps: traceOf(states, run) };
  }

  const failures = new Map<number, Failure>();
  // After a break, a transform would be called again.
  const mayBreak = plan.place.path.length === 1 && !plan.transforms?.input;
  const pace = { isBreak: false };
  const queue = due.values();
  const work = async (): Promise<void> => {
    for (const index of queue) {
      const saved = states[index];
      pace.isBreak ||= mayBreak && !saved && index !== due[0] && run.isBreakDue?.() === true;
      if (pace.isBreak || failures.size > 0 || interruption.reason) return;
      const item = itemPlanOf(plan, index);
      const part = beginPart(item, scope, saved, resumption);
      // Unlike a join's member, an item counts as a step of the run.
      const breather = countStep(run);
      if (breather) await breather;
      const shown = viewOfItem(plan, list[index], view);
      const started = refusalToBegin(item, scope) ?? perform(item, shown, scope, part.resumption);
      const { result, state } = endPart(part, started instanceof Promise ? await started : started);
      states[index] = state;
      if (result.status === "failed") failures.set(index, result.failure);
    }
  };
  await Promise.all(due.slice(0, plan.each.concurrency).map(work));

  const steps = traceOf(states, run);
  const [, first] = [...failures].sort(([a], [b]) => a - b)[0] ?? [];
  if (first) return { status: "failed", failure: seenFromOutside(plan, first), steps };
  if (states.filter(({ pause }) => !pause).length === list.length) {
    const results = states.map(({ entry }) => resultOf(plan, entry));
    return succeeded(plan, { [plan.each.into.name]: results }, view, steps);
  }
  if (interruption.reason) return { ...interrupted(plan, interruption.reason), steps };
  const members = pace.isBreak ? states.map(withoutSteps) : states;
  const halted = { status: "halted", pause: { kind: "each", members }, changes: {} } as const;
  return pace.isBreak ? halted : { ...halted, steps };
}

/** What goes on after a break must fit in one payload. */
function withoutSteps({ entry, pause }: MemberState): MemberState {
  return { entry: { ...entry, steps: undefined }, pause };
}

/** Undefined where the map has no list under that key. */
export function listOf({ each }: EachPlan, view: View): readonly unknown[] | undefined {
  const value = view.get(each.of.name);
  return Array.isArray(value) ? value : undefined;
}

function notAList(plan: EachPlan, view: View): Failed {
  const key = plan.each.of.name;
  const value = view.get(key);
  const fault = value === undefined ? "is missing" : `is ${preview(value)} (expected a list)`;
  const what = `cannot take its input: ${plan.named(key)} ${fault}`;
  return failed(plan, "cell-input", what, { keys: [key] });
}

/** In the workflow's map, the key at fault for a bad item is that of its list. */
function seenFromOutside({ each, place }: EachPlan, failure: Failure): Failure {
  if (failure.kind !== "cell-input" || failure.path.length > place.path.length + 1) return failure;
  return { ...failure, keys: failure.keys.map((it) => (it === each.as.name ? each.of.name : it)) };
}

/** The workflow's map, with the item under its name. */
export function viewOfItem({ each, dispatchesSee }: EachPlan, item: unknown, view: View): View {
  const key = each.as.name;
  const isTrimmed = dispatchesSee && isValid(dispatchesSee, item);
  const value = isTrimmed ? declaredPart(dispatchesSee, item) : item;
  return {
    get: (name) => (name === key ? value : view.get(name)),
    whole: () => {
      const map = view.whole();
      return isPlainObject(map) ? { ...map, [key]: value } : map;
    },
  };
}

function resultOf({ each, hasOutcomes }: EachPlan, { label, changes }: TraceEntry): unknown {
  if (each.pick) return own(changes, each.pick.name);
  return hasOutcomes ? { [OUTCOME_KEY]: label, ...changes } : changes;
}

/** The latest items, and any that failed or waits. Only the very latest keep large values. */
function traceOf(states: readonly MemberState[], { traceLimit, masker }: Run): TraceEntry[] {
  const trace: TraceEntry[] = [];
  states.forEach(({ entry }, index) => {
    const later = states.length - 1 - index;
    if (entry.status === "completed" && later >= traceLimit) return;
    const isWhole = entry.status !== "completed" || later < FEWEST_WHOLE_STEPS;
    trace.push(isWhole ? entry : abridgedEntry(entry, MOST_BYTES_OF_AN_OLD_STEP, masker));
  });
  return trace;
}
