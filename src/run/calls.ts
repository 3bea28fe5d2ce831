import { asJson } from "../runtime/as-json.js";
import type { Data } from "../runtime/data.js";
import { templateOf } from "../runtime/steps/items.js";
import type { CellPlan, StepPlan } from "../runtime/steps/plan.js";
import { isIndex, isWithin, keyOf } from "../runtime/steps/result.js";
import type { Failure, Place, RunResult } from "../runtime/types.js";
import { sizeOf } from "../schema/abridge.js";
import { callWithin, MOST_BYTES } from "./abridge.js";
import type { RecordedCall } from "./messages.js";

/** What the cells of one run were given: the latest call of each step, and of as many items as fit. */
export class CallLog {
  /** By path, in the order in which they were made. */
  private readonly calls = new Map<string, RecordedCall>();
  private readonly latest = new Map<StepPlan, string>();
  /** The sizes of the items' calls that are not their step's latest, oldest first. */
  private readonly spare = new Map<string, number>();
  private spareBytes = 0;

  add(step: CellPlan, input: Data, error?: Failure): void {
    const key = keyOf(step.place.path);
    const earlier = this.latest.get(templateOf(step));
    this.latest.set(templateOf(step), key);
    this.drop(key);
    this.calls.set(key, callOf(step.place, input, error));
    if (earlier === undefined || earlier === key) return;
    const bytes = sizeOf(this.calls.get(earlier), MOST_BYTES.calls);
    this.spare.set(earlier, bytes);
    this.spareBytes += bytes;
    if (this.spareBytes < MOST_BYTES.calls) return;
    // Half at a time, since a Map is slow to find its first key after many are deleted.
    for (const oldest of this.spare.keys()) {
      if (this.spareBytes > MOST_BYTES.calls / 2) this.drop(oldest);
    }
  }

  /** Those of an item that failed come last, where `replay` looks first. */
  after(result: RunResult): RecordedCall[] {
    const last = result.status === "failed" ? result.error : undefined;
    const handled = result.trace.findLast(({ error }) => error)?.error;
    const failure = [last, handled].find((it) => it?.path.some(isIndex));
    if (!failure) return [...this.calls.values()];
    const { cell, id, path, input, kind } = failure;
    if (input && kind !== "cell-input" && !failure.function && !this.calls.has(keyOf(path))) {
      this.calls.set(keyOf(path), callOf({ cell, id, path }, input));
    }
    const item = path.slice(0, path.findLastIndex(isIndex) + 1);
    const isOfItem = (call: RecordedCall): number => Number(isWithin(call.path, item));
    return [...this.calls.values()].sort((a, b) => isOfItem(a) - isOfItem(b));
  }

  private drop(key: string): void {
    this.calls.delete(key);
    this.spareBytes -= this.spare.get(key) ?? 0;
    this.spare.delete(key);
  }
}

function callOf(place: Place, input: Data, error?: Failure): RecordedCall {
  const call = { ...place, input, error } as RecordedCall;
  return asJson(callWithin(call, MOST_BYTES.call)) as RecordedCall;
}
