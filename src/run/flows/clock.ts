import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import * as z from "zod";
import { nextTime } from "../../manifest/schedule.js";
import type { ScheduleTrigger } from "../../manifest/workflow.js";
import { stemOf } from "../../system/slug.js";
import { readRecord, replaceText } from "../../system/text-file.js";

export interface Clock {
  now(): number;
  /** Ends early, without an error, when the signal aborts. */
  sleep(ms: number, signal: AbortSignal): Promise<void>;
}

/** `missedSince` is the first of the times that passed with no run. */
export interface Tick {
  readonly isDue: boolean;
  readonly missedSince?: number;
}

const WALL_CLOCK: Clock = {
  now: Date.now,
  sleep: (ms, signal) => delay(ms, undefined, { signal }).catch(() => undefined),
};

/** A run that starts later than this is not the one that was due. */
const LATE_MS = 60_000;
/** A timer stands still while the machine sleeps, so the clock is read this often. */
const LONGEST_NAP_MS = 10_000;

/** Up to when a schedule was followed. It says nothing of any other pattern. */
const mark = z.object({ cron: z.string(), timezone: z.string(), at: z.number() });

/** Each time that a schedule comes due, until the signal aborts. No time is given twice. */
export async function* ticksOf(
  trigger: ScheduleTrigger,
  flowFolder: string,
  signal: AbortSignal,
  clock = WALL_CLOCK,
): AsyncGenerator<Tick> {
  const { name, cron, timezone, catchesUp } = trigger;
  const file = join(flowFolder, "schedules", `${stemOf(name)}.json`);
  const remember = (at: number): number => {
    replaceText(file, JSON.stringify({ cron, timezone, at }));
    return at;
  };
  const known = readRecord(file, mark);
  let last = known?.cron === cron && known.timezone === timezone ? known.at : remember(clock.now());

  while (!signal.aborted) {
    const [due, now] = [nextTime(trigger, last), clock.now()];
    if (now < due) {
      await clock.sleep(Math.min(due - now, LONGEST_NAP_MS), signal);
      continue;
    }
    const isOnTime = nextTime(trigger, Math.max(last, now - LATE_MS)) <= now;
    last = remember(now);
    yield { isDue: isOnTime || catchesUp, missedSince: due <= now - LATE_MS ? due : undefined };
  }
}
