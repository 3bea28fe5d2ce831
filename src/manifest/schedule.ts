import { Cron } from "croner";
import type { ScheduleTrigger } from "./workflow.js";

type Schedule = Pick<ScheduleTrigger, "cron" | "timezone">;

/** The first time after this one at which a schedule is due, in milliseconds since 1970. */
export function nextTime(schedule: Schedule, after: number): number {
  return cronOf(schedule).nextRun(new Date(after))?.getTime() ?? Infinity;
}

/** Why this is no pattern that a run can be started by, if it is not. */
export function faultOfCron(cron: string): string | undefined {
  const advice = `Give minute, hour, day, month and weekday, such as "30 7 * * MON-FRI".`;
  // The library would take this for a date, and run once.
  if (cron.includes(":")) return `This is not a cron pattern. ${advice}`;
  try {
    const isEverDue = nextTime({ cron, timezone: "UTC" }, 0) < Infinity;
    return isEverDue ? undefined : "No date has this day and month, so it would never run.";
  } catch (error) {
    const why = error instanceof Error ? error.message.replace(/^CronPattern: |\.$/g, "") : "";
    return `This is not a cron pattern: ${why}.\n${advice}`;
  }
}

export function isTimeZone(timeZone: string): boolean {
  try {
    new Intl.DateTimeFormat("en", { timeZone });
    return true;
  } catch {
    return false;
  }
}

/** Given no function, it sets no timer. A list of hours counts as fixed times, as in Vixie cron. */
function cronOf({ cron, timezone }: Schedule): Cron {
  return new Cron(cron, { timezone, mode: "5-or-6-parts", fixedTimeRule: "no-wildcard" });
}
