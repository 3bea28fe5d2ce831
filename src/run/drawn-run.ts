import type { Run } from "../graph/visits.js";
import { blameOf } from "../runtime/blame.js";
import { inputsOfRun, latestReportOf } from "./history.js";
import type { RunReport } from "./messages.js";

/** A run as the graph shows it: with what it was given, and with the cell that `run` blames. */
export function drawnRun(root: string, report: RunReport): Run {
  const blame = report.status === "failed" ? blameOf(report) : undefined;
  return { ...report, inputs: inputsOfRun(root, report.id), blame };
}

export function latestDrawnRun(root: string, workflow: string): Run | undefined {
  const report = latestReportOf(root, workflow);
  return report && drawnRun(root, report);
}
