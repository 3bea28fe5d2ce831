import { edgeForOutcome } from "../../manifest/outcomes.js";
import { declaredPart } from "../../schema/declared.js";
import { isPlainObject } from "../../schema/json-equality.js";
import { entryOf as entryIn } from "../../schema/parts.js";
import { isValid } from "../../schema/zod.js";
import { inQuotes } from "../../syntax/spelling.js";
import { copyOf, merge, messageOf, preview, SIGNAL_PREFIX, type Data, type View } from "../data.js";
import type { TraceEntry } from "../types.js";
import { callNamed } from "./call.js";
import { writtenBy } from "./declarations.js";
import { isForgiven, succeeded } from "./edges.js";
import { isServed, type Perform, type Scope } from "./engine.js";
import type { JoinPlan, StepPlan } from "./plan.js";
import {
  entryOf,
  failed,
  interrupted,
  type Failed,
  type MemberState,
  type Resumption,
  type StepResult,
} from "./result.js";

interface MemberResult extends MemberState {
  /** Present where the member failed and the join cannot do without it. */
  readonly fatal?: Failed;
}

/** A parallel join waits for every member, so which failure counts never depends on timing. */
export async function performJoin(
  perform: Perform,
  plan: JoinPlan,
  view: View,
  scope: Scope,
  resumption?: Resumption,
): Promise<StepResult> {
  const starts = plan.members.map(({ plan: member, optional }) => {
    return () => performMember(perform, member, optional, view, scope, resumption);
  });
  const members =
    plan.step.strategy === "parallel"
      ? await Promise.all(starts.map((start) => start()))
      : await inTurn(plan, starts, scope);

  const steps = members.map(({ entry }) => entry);
  const { reason } = scope.interruption;
  const fatal = members.find((member) => member.fatal)?.fatal;
  if (fatal) return { ...fatal, steps };
  const isWhole = steps.filter(({ status }) => status === "completed").length === starts.length;
  if (reason && !isWhole) return { ...interrupted(plan, reason), steps };
  if (members.some(({ pause }) => pause)) {
    return { status: "halted", pause: { kind: "join", members }, changes: laterWins(steps), steps };
  }
  const merged = await mergeOutputs(plan, steps, scope);
  return merged.status === "failed"
    ? { ...merged, steps }
    : succeeded(plan, merged.changes, view, steps, labelPickedBy(plan, steps));
}

/** The join's edge that names the outcome of a member: of several, the first member's. */
function labelPickedBy({ step }: JoinPlan, entries: readonly TraceEntry[]): string | undefined {
  const edges = entries.map(({ cell, label }) => edgeForOutcome(step, cell, label));
  return edges.find(Boolean)?.label?.name;
}

async function inTurn(
  plan: JoinPlan,
  starts: (() => Promise<MemberResult>)[],
  scope: Scope,
): Promise<MemberResult[]> {
  const results: MemberResult[] = [];
  for (const start of starts) {
    const result = await start();
    results.push(result);
    if (result.fatal ?? result.pause ?? scope.interruption.reason) break;
    if (labelPickedBy(plan, [result.entry]) !== undefined) break;
  }
  return results;
}

async function performMember(
  perform: Perform,
  plan: StepPlan,
  optional: boolean,
  view: View,
  scope: Scope,
  resumption?: Resumption,
): Promise<MemberResult> {
  const saved =
    resumption?.pause.kind === "join"
      ? resumption.pause.members.find(({ entry }) => entry.cell === plan.place.cell)
      : undefined;
  if (saved && !(saved.pause && isServed(scope.run, plan.place.path))) return saved;
  const { result, ...state } = await performPart(perform, plan, view, scope, saved, resumption);
  if (result.status !== "failed" || (optional && isForgiven(result))) return state;
  return { ...state, fatal: { ...result, member: plan } };
}

/** Takes a member of a join, or an item of a list, on from where it was `saved`, and tells of it. */
export async function performPart(
  perform: Perform,
  plan: StepPlan,
  view: View,
  scope: Scope,
  saved?: MemberState,
  resumption?: Resumption,
): Promise<MemberState & { result: StepResult }> {
  const { engine, masker, onStep } = scope.run;
  const began = engine.now() - (saved?.entry.ms ?? 0);
  const own = saved?.pause && resumption && { pause: saved.pause, input: resumption.input };
  const result = masker.afterStep(await perform(plan, view, scope, own));
  const label = result.status === "completed" ? result.label : undefined;
  const entry = entryOf(plan.place, result, engine.now() - began, label);
  if (result.earlierMs === undefined) onStep?.(masker.told(entry));
  return result.status === "halted" ? { result, entry, pause: result.pause } : { result, entry };
}

function laterWins(entries: readonly TraceEntry[]): Data {
  const changes: Data = {};
  for (const entry of entries) merge(changes, entry.changes);
  return changes;
}

async function mergeOutputs(
  plan: JoinPlan,
  entries: readonly TraceEntry[],
  scope: Scope,
): Promise<{ status: "merged"; changes: Data } | Failed> {
  const { mergeFunction } = plan.step;
  if (mergeFunction === undefined) return { status: "merged", changes: laterWins(entries) };
  const outputs = plan.members.map((_, at) => copyOf(entries[at]?.changes ?? {}));
  const call = await callNamed("merge", mergeFunction, outputs, plan, scope);
  if (call.status === "failed") return call;
  try {
    const merged = copyOf(call.value);
    if (!isPlainObject(merged)) throw new TypeError(`it is ${preview(merged)}, not a plain object`);
    const declared = writtenBy(plan.members.map((member) => member.plan.step));
    const kept = Object.entries(merged)
      .filter(([key]) => !key.startsWith(SIGNAL_PREFIX))
      .map(([key, value]) => {
        const entry = entryIn(declared, key);
        if (!entry) throw new TypeError(`no member declares ${inQuotes(key)} as an output`);
        // It may make something else of a key, such as a list of the members' values.
        return [key, isValid(entry.schema, value) ? declaredPart(entry.schema, value) : value];
      });
    return { status: "merged", changes: Object.fromEntries(kept) as Data };
  } catch (error) {
    const what = `cannot use the result of the merge ${mergeFunction}: ${messageOf(error)}`;
    return failed(plan, "cell-output", what, { function: mergeFunction, output: call.value });
  }
}
