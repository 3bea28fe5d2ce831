// What a job's workers were asked to change, and how they answered. The `request` check reads both.
import type { Attempt } from "../gate/check.js";
import { digestFor } from "../gate/checks/request.js";
import { readCommitted } from "../git/committed-files.js";
import type { EventOf } from "../journal/events.js";
import type { JobRecord } from "../journal/jobs.js";
import { FEEDBACK_SENDER } from "../journal/message-events.js";
import { isUnwritten } from "../scaffold/marks.js";
import type { Job } from "./job.js";

/** Notes the code as the first worker will find it at `start`, where that code is to change. */
export async function noteRequest(job: Job, start: string): Promise<void> {
  const { context, cell } = job;
  const record = context.journal.read().jobOf(cell.id);
  const cause = record && !record.request && !record.awaitsGate && causeOf(job, record);
  if (!cause) return;
  const read = await readCommitted(context.repository, start, [cell.files.source, cell.files.test]);
  if (isUnwritten(cell, read(cell.files.source))) return;
  const code = digestFor(cause, cell, read);
  context.journal.append({ type: "requested", cell: cell.id, cause, code });
}

function causeOf(
  { context, cell, isStale }: Job,
  { isSentBack, isOutdated, history }: JobRecord,
): EventOf<"requested">["cause"] | undefined {
  if (isSentBack) return "review";
  // The code is by now the work of this contract's own workers.
  if (history.length > 0) return undefined;
  if (isStale || isOutdated) return "contract";
  const open = context.journal.read().mail.open();
  const hasFeedback = open.some((note) => note.from === FEEDBACK_SENDER && note.cell === cell.id);
  return hasFeedback ? "feedback" : undefined;
}

export function requestOf({ context, cell }: Job): Pick<Attempt, "request" | "ending"> {
  const { request, history = [], cycle } = context.journal.read().jobOf(cell.id) ?? {};
  if (!cycle) return { request, ending: history.at(-1)?.ending };
  // Each role's turn was judged by itself. It is the architect who decides that nothing is to change.
  const planner = history.findLast(({ role }) => role === "architect");
  return { request, ending: planner?.ending };
}
