import { edgeForOutcome } from "../../manifest/outcomes.js";
import { declaredPart } from "../../schema/declared.js";
import { isPlainObject } from "../../schema/json-equality.js";
import { entryOf as entryIn } from "../../schema/parts.js";
import { isValid } from "../../schema/valid.js";
import { inQuotes } from "../../syntax/spelling.js";
import { copyOf, merge, messageOf, preview, SIGNAL_PREFIX, type Data, type View } from "../data.js";
import type { TraceEntry } from "../types.js";
import { callNamed } from "./call.js";
import { writtenBy } from "./declarations.js";
import { isForgiven, succeeded } from "./edges.js";
import { isServed, type Awaitable, type Perform, type Scope } from "./engine.js";
import { beginPart, endPart } from "./part.js";
import type { JoinPlan, StepPlan } from "./plan.js";
import {
  failed,
  interrupted,
  type Failed,
  type MemberState,
  type Resumption,
  type StepResult,
} from "./result.js";

type Member = JoinPlan["members"][number];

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
  const start = ({ plan: member, optional }: Member): Awaitable<MemberResult> =>
    performMember(perform, member, optional, view, scope, resumption);
  const members = await (plan.step.strategy === "parallel"
    ? atOnce(plan.members, start)
    : inTurn(plan, start, scope));

  const steps = members.map(({ entry }) => entry);
  const { reason } = scope.interruption;
  const fatal = members.find((member) => member.fatal)?.fatal;
  if (fatal) return { ...fatal, steps };
  const completed = steps.filter(({ status }) => status === "completed");
  if (reason && completed.length < plan.members.length)
    return { ...interrupted(plan, reason), steps };
  if (members.some(({ pause }) => pause)) {
    return { status: "halted", pause: { kind: "join", members }, changes: laterWins(steps), steps };
  }
  const { mergeFunction } = plan.step;
  const merged =
    mergeFunction === undefined
      ? ({ status: "merged", changes: laterWins(steps) } as const)
      : await mergeOutputs(plan, mergeFunction, steps, scope);
  return merged.status === "failed"
    ? { ...merged, steps }
    : succeeded(plan, merged.changes, view, steps, labelPickedBy(plan, steps));
}

/** The join's edge that names the outcome of a member: of several, the first member's. */
function labelPickedBy({ step }: JoinPlan, entries: readonly TraceEntry[]): string | undefined {
  for (const { cell, label } of entries) {
    const edge = edgeForOutcome(step, cell, label);
    if (edge) return edge.label?.name;
  }
  return undefined;
}

async function inTurn(
  plan: JoinPlan,
  start: (member: Member) => Awaitable<MemberResult>,
  scope: Scope,
): Promise<MemberResult[]> {
  const results: MemberResult[] = [];
  for (const member of plan.members) {
    const result = await start(member);
    results.push(result);
    if (result.fatal ?? result.pause ?? scope.interruption.reason) break;
    if (labelPickedBy(plan, [result.entry]) !== undefined) break;
  }
  return results;
}

function performMember(
  perform: Perform,
  plan: StepPlan,
  optional: boolean,
  view: View,
  scope: Scope,
  resumption?: Resumption,
): Awaitable<MemberResult> {
  const saved =
    resumption?.pause.kind === "join"
      ? resumption.pause.members.find(({ entry }) => entry.cell === plan.place.cell)
      : undefined;
  if (saved && !(saved.pause && isServed(scope.run, plan.place.path))) return saved;
  const part = beginPart(plan, scope, saved, resumption);
  const end = (performed: StepResult): MemberResult => {
    const { result, state } = endPart(part, performed);
    if (result.status !== "failed" || (optional && isForgiven(result))) return state;
    return { ...state, fatal: { ...result, member: plan } };
  };
  const started = perform(plan, view, scope, part.resumption);
  return started instanceof Promise ? started.then(end) : end(started);
}

/** Members that answer at once cost no promise. */
function atOnce(
  members: readonly Member[],
  start: (member: Member) => Awaitable<MemberResult>,
): Awaitable<MemberResult[]> {
  const results: Awaitable<MemberResult>[] = [];
  try {
    for (const member of members) results.push(start(member));
  } catch (error) {
    // The run rejects. A member that has begun may reject too, which must not end the process.
    void Promise.allSettled(results.filter((result) => result instanceof Promise));
    throw error;
  }
  const isDone = (result: Awaitable<MemberResult>): result is MemberResult =>
    !(result instanceof Promise);
  return results.every(isDone) ? results : Promise.all(results.map(async (result) => result));
}

function laterWins(entries: readonly TraceEntry[]): Data {
  const changes: Data = {};
  for (const entry of entries) merge(changes, entry.changes);
  return changes;
}

async function mergeOutputs(
  plan: JoinPlan,
  mergeFunction: string,
  entries: readonly TraceEntry[],
  scope: Scope,
): Promise<{ status: "merged"; changes: Data } | Failed> {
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
