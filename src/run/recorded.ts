import { join } from "node:path";
import type { Workflow } from "../manifest/workflow.js";
import { messageOf } from "../runtime/data.js";
import { flowFolderOf } from "./flows/folder.js";
import { takeSlot, type Slot } from "./flows/slots.js";
import { keepRun, summaryOfRun } from "./history.js";
import { runInHost, type HostOptions } from "./launch.js";
import { hostReport, type RunReport, type RunRequest } from "./messages.js";
import type { RunSummary } from "./summary.js";

export interface Start {
  readonly root: string;
  readonly workflow: Workflow;
  readonly request: RunRequest;
  readonly trigger?: string;
}

const NO_LIMIT: Slot = { shareWith: () => undefined, leave: () => undefined };

/** Undefined where the workflow has triggers, and as many runs as it allows are under way. */
export async function slotFor(root: string, workflow: Workflow): Promise<Slot | undefined> {
  const { id, triggers = [], concurrency } = workflow;
  if (triggers.length === 0 && concurrency === undefined) return NO_LIMIT;
  return takeSlot(join(flowFolderOf(root, id), "runs"), concurrency ?? 1);
}

export function whyBusy({ id, concurrency = 1 }: Workflow): string {
  if (concurrency === 1) return `A run of ${id} is under way.`;
  return `${concurrency} runs of ${id} are under way, which is all that it allows.`;
}

/**
 * Runs or resumes in a slot, which it then leaves, and keeps what came of it in the history. Only
 * the caller gets the secrets of the declared output.
 */
export async function runRecorded(
  { root, workflow, request, trigger }: Start,
  slot: Slot,
  hostOptions: HostOptions,
): Promise<RunReport> {
  const { id, isResume } = request;
  const began = Date.now();
  const earlier = isResume ? summaryOfRun(root, id) : undefined;
  const known = earlier ?? { id, trigger, startedAt: new Date(began).toISOString() };
  const keep = (
    news: Pick<RunSummary, "status" | "exit" | "usage" | "message">,
    report?: RunReport,
  ): void => {
    const ms = news.status === "running" ? undefined : (earlier?.ms ?? 0) + Date.now() - began;
    try {
      keepRun(root, { ...known, workflow: workflow.id, ms, ...news }, report);
    } catch (error) {
      hostOptions.report(`This run is not in the history: ${messageOf(error)}`);
    }
  };
  // A resume that is refused leaves the run as it was, so its host says when it has begun.
  if (!isResume) keep({ status: "running" });
  try {
    const place = { root, file: workflow.span.source.file };
    const onStart = (pid: number): void => slot.shareWith(pid);
    const answer = await runInHost({ ...request, ...place }, hostOptions, onStart);
    const { output, ...report } = hostReport.parse(answer);
    const { status, exit, usage, error } = report;
    keep({ status, exit, usage, message: error?.message }, report);
    return { ...report, data: { ...report.data, ...output } };
  } catch (error) {
    if (!isResume) keep({ status: "failed", message: messageOf(error) });
    throw error;
  } finally {
    slot.leave();
  }
}
