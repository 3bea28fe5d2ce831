// The metrics as a person reads them, on the command line and in the control center.
import { counted } from "../syntax/words.js";
import type { Metrics } from "./metrics-shape.js";
import { describeSpending } from "./usage.js";

/** Rows of text, with the headings first. */
export type Grid = string[][];

/** Empty where nothing was built test-first. */
export function cycleSummaryOf({ handoffs, reverts }: Metrics): string {
  if (reverts.of === 0) return "";
  return `${counted(handoffs, "hand-off")}. Turns reverted: ${share(reverts.count, reverts.of)}.`;
}

export function phaseGridOf({ phases }: Metrics): Grid {
  const rows = phases.map(({ phase, attempts, refused, seconds, usage }) => [
    phase,
    attempts > 0 ? share(refused, attempts) : "",
    timeOf(seconds),
    describeSpending(usage) || (attempts > 0 ? "not reported" : ""),
  ]);
  return [["Phase", "Refused", "Time", "Cost"], ...rows];
}

export function agentGridOf({ agents }: Metrics): Grid {
  const rows = agents.map(({ agent, model, firstAttempts, passed }) => [
    model === undefined ? agent : `${agent} (${model})`,
    share(passed, firstAttempts),
  ]);
  return [["Agent", "Passed at the first attempt"], ...rows];
}

function share(part: number, whole: number): string {
  return `${part} of ${whole} (${Math.round((100 * part) / whole)}%)`;
}

function timeOf(seconds: number): string {
  if (seconds < 60) return `${seconds.toFixed(1)} s`;
  return seconds < 3600 ? `${(seconds / 60).toFixed(1)} min` : `${(seconds / 3600).toFixed(1)} h`;
}
