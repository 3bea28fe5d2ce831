import { condition, workflowInfo } from "@temporalio/workflow";
import { TurnedAway } from "../../steps/call.js";
import type { Reason } from "../../steps/interruption.js";

/** The server terminates an execution at 51,200 events or 50 MB. We fail it, with its trace, first. */
const MOST_EVENTS = 48_000;
const MOST_HISTORY_BYTES = 42_000_000;
/** All that one workflow task schedules travels in one message, which holds 4 MB. */
const MOST_TASK_BYTES = 3_000_000;
const BYTES_AROUND_A_CALL = 1000;
/** The server takes 2,000. */
const MOST_PENDING = 1900;

/** Why the history has no room for this much more, if it has none. */
export function overflowBy(bytes: number): Reason | undefined {
  const { historyLength, historySize } = workflowInfo();
  if (historyLength < MOST_EVENTS && historySize + bytes < MOST_HISTORY_BYTES) return undefined;
  // A run moves to a new history only between its outermost steps, and their items.
  const message =
    `would overfill Temporal's history, which has ${historyLength} events and ${historySize} bytes: ` +
    "move a loop or a list to the outermost workflow, or pass ids in the place of large values";
  return { kind: "step-limit", message };
}

/** Holds activities back where the server would refuse so many, or so much, at once. */
export class Pacer {
  private pending = 0;
  /** A workflow task is known by the length of the history before it. */
  private task = { historyLength: 0, bytes: 0 };
  private nextTask: Promise<void> | undefined;

  async inTurn<T>(callBytes: number, activity: () => Promise<T>): Promise<T> {
    const bytes = callBytes + BYTES_AROUND_A_CALL;
    for (;;) {
      if (this.pending >= MOST_PENDING) await condition(() => this.pending < MOST_PENDING);
      else if (this.hasRoomFor(bytes)) break;
      else await this.untilNextTask();
    }
    const overflow = overflowBy(this.task.bytes + bytes);
    if (overflow) throw new TurnedAway(overflow);
    this.task.bytes += bytes;
    this.pending++;
    try {
      return await activity();
    } finally {
      this.pending--;
    }
  }

  private hasRoomFor(bytes: number): boolean {
    const { historyLength } = workflowInfo();
    if (historyLength !== this.task.historyLength) this.task = { historyLength, bytes: 0 };
    return this.task.bytes === 0 || this.task.bytes + bytes <= MOST_TASK_BYTES;
  }

  private untilNextTask(): Promise<void> {
    return (this.nextTask ??= new Promise((resolve) => {
      setTimeout(() => {
        this.nextTask = undefined;
        resolve();
      }, 1);
    }));
  }
}
