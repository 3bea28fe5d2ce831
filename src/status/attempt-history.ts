import type { JobRecord } from "../journal/jobs.js";
import type { RefusedAttempt } from "./status-shape.js";

const MOST_SHOWN = 10;

/** The attempts that were refused under the cell's present contract, oldest first. */
export function historyOf(job: JobRecord | undefined): RefusedAttempt[] {
  return (job?.history ?? []).flatMap(({ agent, model, role, failure }) =>
    failure ? { agent, model, role, check: failure.check, summary: failure.summary } : [],
  );
}

/** The latest few, a line each. */
export function describeHistory(history: readonly RefusedAttempt[]): string[] {
  return history
    .map(({ agent, model, role, check, summary }, index) => {
      return `${index + 1}. ${agent}${model ? ` (${model})` : ""}${role ? ` as ${role}` : ""}, refused by ${check}: ${summary}`;
    })
    .slice(-MOST_SHOWN);
}
