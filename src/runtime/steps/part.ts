// A member of a join, or an item of a list: a step that has an entry in the trace of another.
import type { Run, Scope } from "./engine.js";
import type { StepPlan } from "./plan.js";
import { entryOf, type MemberState, type Resumption, type StepResult } from "./result.js";

interface Part {
  readonly plan: StepPlan;
  readonly run: Run;
  readonly began: number;
  /** Present where it goes on from a halt. */
  readonly resumption: Resumption | undefined;
}

/** `saved` is how far it had come, and `outer` the resumption of the step that holds it. */
export function beginPart(
  plan: StepPlan,
  { run }: Scope,
  saved: MemberState | undefined,
  outer: Resumption | undefined,
): Part {
  const resumption = saved?.pause && outer && { pause: saved.pause, input: outer.input };
  return { plan, run, began: run.engine.now() - (saved?.entry.ms ?? 0), resumption };
}

/** Tells of it. */
export function endPart(
  { plan, run, began }: Part,
  performed: StepResult,
): { result: StepResult; state: MemberState } {
  const { engine, masker, onStep } = run;
  const result = masker.afterStep(performed);
  const label = result.status === "completed" ? result.label : undefined;
  const entry = entryOf(plan.place, result, engine.now() - began, label);
  if (result.earlierMs === undefined) onStep?.(masker.told(entry));
  return { result, state: result.status === "halted" ? { entry, pause: result.pause } : { entry } };
}
