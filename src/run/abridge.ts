// What is shown and kept of a run, within a number of bytes.
import { withFewerItems } from "../runtime/steps/abridged-entry.js";
import { isIndex, keyOf } from "../runtime/steps/result.js";
import { abridged, sizeOf } from "../schema/abridge.js";
import { counted, listed } from "../syntax/words.js";
import type { RecordedCall, ReportedFailure, ReportedStep, RunReport } from "./messages.js";

/** docs/deploy.md states these. */
export const MOST_BYTES = {
  /** Of what a person or a model is shown. */
  shown: 30_000,
  /** Of a run in the history, and of all but its `data` under `--json`. */
  report: 1_000_000,
  /** Of what one call of a cell was given, and of all the calls of a run. */
  call: 2_000_000,
  calls: 4_000_000,
  history: 100_000_000,
} as const;

/** No step's changes get less room, however many steps there are. */
const LEAST_FOR_CHANGES = 400;

/** The same report where it fits. Else its `leftOut` says what was cut. */
export function abridgedReport(report: RunReport, bytes: number): RunReport {
  if (sizeOf({ ...report, blame: undefined }, bytes) <= bytes) return report;
  const leftOut = new Set(report.leftOut);
  const noting = <Value>(what: string, whole: Value, short: Value): Value => {
    if (short !== whole) leftOut.add(what);
    return short;
  };
  const { data, error, waiting } = report;
  const rest = {
    data: noting("parts of the data", data, abridged(data, bytes * 0.6)),
    error: noting("parts of the failure", error, error && abridgedFailure(error, bytes * 0.15)),
    waiting: waiting?.map((wait) => {
      const reason = abridged(wait.reason, (bytes * 0.1) / waiting.length);
      return { ...wait, reason: noting("parts of a halt's reason", wait.reason, reason) };
    }),
  };
  const room = bytes * 0.95 - sizeOf(rest, bytes);
  const { trace, cut, dropped } = abridgedTrace(report.trace, room);
  if (cut.length > 0) leftOut.add(`parts of the trace at ${listed(cut, 5)}`);
  if (dropped > 0) leftOut.add(counted(dropped, "earlier step"));
  return { ...report, ...rest, trace, leftOut: [...leftOut] };
}

export function abridgedFailure(failure: ReportedFailure, bytes: number): ReportedFailure {
  if (sizeOf(failure, bytes) <= bytes) return failure;
  const short = <Value>(value: Value): Value => abridged(value, bytes / 6);
  const { message, keys, input, output, cause, stack } = failure;
  // The cause of an error edge is a failure too, and blame needs its place.
  const isChained = failure.kind === "error-edge" && cause !== undefined;
  return {
    ...failure,
    message: abridged(message, Math.max(bytes / 6, LEAST_FOR_CHANGES)),
    keys: short(keys),
    input: short(input),
    output: short(output),
    cause: isChained ? abridgedFailure(cause as ReportedFailure, bytes / 6) : short(cause),
    stack: short(stack),
  };
}

/** The latest steps that fit. `cut` names those whose values were cut. */
function abridgedTrace(
  whole: ReportedStep[],
  bytes: number,
): { trace: ReportedStep[]; cut: string[]; dropped: number } {
  if (sizeOf(whole, bytes) <= bytes) return { trace: whole, cut: [], dropped: 0 };
  const fewer = whole.map(withFewerItems);
  const share = Math.max(LEAST_FOR_CHANGES, bytes / 2 / countOf(fewer));
  const cut = new Set<string>();
  let room = bytes;
  const latestOf = (all: readonly ReportedStep[]): ReportedStep[] => {
    const kept: ReportedStep[] = [];
    for (const { steps, ...step } of all.toReversed()) {
      const changes = abridged(step.changes, share);
      const error = step.error && abridgedFailure(step.error, share);
      const short = { ...step, changes, error };
      room -= sizeOf(short, bytes) + ',"steps":[],'.length;
      if (room < 0) break;
      if (changes !== step.changes || error !== step.error) cut.add(step.cell);
      kept.push(steps ? { ...short, steps: latestOf(steps) } : short);
    }
    return kept.reverse();
  };
  const trace = latestOf(fewer);
  return { trace, cut: [...cut].reverse(), dropped: countOf(whole) - countOf(trace) };
}

function countOf(trace: readonly ReportedStep[]): number {
  return trace.reduce((count, { steps = [] }) => count + 1 + countOf(steps), 0);
}

/** A cell must not be replayed on half a value, so each key of its input is kept whole or not at all. */
export function callWithin(call: RecordedCall, bytes: number): RecordedCall {
  const sized = Object.entries(call.input).map(([key, value]) => {
    return { key, size: sizeOf([key, value], bytes) };
  });
  let room = bytes;
  const tooLarge = sized
    .sort((a, b) => a.size - b.size)
    .flatMap(({ key, size }) => ((room -= size) < 0 ? key : []));
  if (tooLarge.length === 0) return call;
  const kept = Object.entries(call.input).filter(([key]) => !tooLarge.includes(key));
  return {
    ...call,
    input: Object.fromEntries(kept),
    leftOut: [...(call.leftOut ?? []), ...tooLarge],
  };
}

/** The latest calls get their room first, since that is where a run fails. */
export function callsWithin(calls: readonly RecordedCall[], bytes: number): RecordedCall[] {
  let room = bytes;
  const steps = new Set<string>();
  const kept = calls.toReversed().flatMap((whole) => {
    // Once the room is gone, a step keeps only the latest of its items.
    const step = keyOf(whole.path.filter((name) => !isIndex(name)));
    if (steps.has(step) && sizeOf(whole, bytes) > room) return [];
    steps.add(step);
    const error = whole.error && abridgedFailure(whole.error, MOST_BYTES.shown);
    const call = callWithin({ ...whole, error }, Math.max(room, LEAST_FOR_CHANGES));
    room -= sizeOf(call, bytes);
    return call;
  });
  return kept.reverse();
}
