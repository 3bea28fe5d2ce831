import { contractChangeOf } from "../authoring/brief/contract-change.js";
import type { ProjectCell } from "../authoring/cells.js";
import type { Standing } from "../authoring/standing.js";
import { cellBranch } from "../project/git/branch-names.js";
import { claim, inTurn } from "../project/journal/turns.js";
import { assess } from "./assess.js";
import type { CollectingBranch } from "./collecting.js";
import { type Crew, type JobEnd, runJob } from "./job.js";
import type { CellReport } from "./report-shape.js";
import type { Workshop } from "./workshop.js";
import { Worktree } from "./worktree.js";

type Progress = Pick<CellReport, "state" | "message"> &
  Partial<Pick<CellReport, "attempts" | "usage">>;

const STATE_AFTER = {
  merged: "passing",
  impasse: "failing",
  blocked: "failing",
  stopped: "pending",
} as const;
const STOPPED = "Stopped. Its edits are kept, and the next work carries on from them.";

/** Gets one cell to pass on one collecting branch. Without a crew, it only finds out whether it does. */
export async function buildCell(
  workshop: Workshop,
  collecting: CollectingBranch,
  cell: ProjectCell,
  crew: Crew | undefined,
): Promise<CellReport> {
  const { workflowId } = collecting;
  const report = {
    id: cell.id,
    workflow: workflowId,
    branch: cellBranch(workflowId, cell.id),
    attempts: 0,
  };
  const place = claim(workshop.journal, `cell ${cell.id}`);
  if (!place) return { ...report, state: "working", message: "Another launcher is at work on it." };
  const build = async (): Promise<CellReport> => {
    const standing = await assess(workshop, collecting, cell);
    if (standing.kind === "passing" && crew?.change === undefined)
      return { ...report, state: "passing", message: "It passes already." };
    if (!crew) return { ...report, state: "pending", message: "It needs a worker." };
    return {
      ...report,
      ...(await employ(workshop, { collecting, cell, crew, standing, ticket: place.ticket })),
    };
  };
  try {
    if (!cell.language || !crew) return await build();
    // In another language cells may share a file, and then their workers take turns.
    return await inTurn(
      workshop.journal,
      { queue: `file ${cell.files.source}`, signal: workshop.signal },
      build,
    );
  } catch (error) {
    const { result, message } = endOf(workshop, error);
    return { ...report, state: STATE_AFTER[result], message };
  } finally {
    place.leave();
  }
}

interface Order {
  readonly collecting: CollectingBranch;
  readonly cell: ProjectCell;
  readonly crew: Crew;
  readonly standing: Standing;
  readonly ticket: string;
}

async function employ(
  workshop: Workshop,
  { collecting, cell, crew, standing, ticket }: Order,
): Promise<Progress> {
  const { journal, signal } = workshop;
  const worktree = new Worktree(workshop, collecting.workflowId, cell);
  const job = {
    workshop,
    crew,
    cell,
    collecting,
    worktree,
    contractChange: contractChangeOf(cell, standing),
  };
  journal.append({
    type: "started",
    cell: cell.id,
    ticket,
    workflow: collecting.workflowId,
    contract: cell.digest,
    agent: crew.agent.name,
    attempts: crew.attempts,
    folder: worktree.folder,
    briefFile: worktree.briefFile,
  });
  const record = journal.read().jobOf(cell.id);
  const failure = record?.failure ?? (standing.kind === "failing" ? standing.failure : undefined);
  const start = { "awaits-gate": record?.awaitsGate ?? false, ...(failure && { failure }) };
  const run = async (): Promise<JobEnd> =>
    crew.unavailable === undefined
      ? runJob(job, start)
      : { result: "stopped", message: crew.unavailable };

  // A person takes as long as they take, and must not keep agents waiting.
  const running =
    crew.agent.name === "me"
      ? run()
      : inTurn(journal, { queue: "jobs", width: crew.jobs, signal }, run);
  const end = await running.catch((error: unknown) => endOf(workshop, error, worktree));
  journal.append({ type: "ended", cell: cell.id, ...end });
  journal.read();
  return {
    state: STATE_AFTER[end.result],
    message: end.message,
    attempts: record?.attempt ?? 0,
    usage: record?.usage,
  };
}

function endOf({ signal }: Workshop, error: unknown, worktree?: Worktree): JobEnd {
  if (signal.aborted) return { result: "stopped", message: STOPPED };
  const cause = error instanceof Error ? error.message : String(error);
  const kept = worktree?.exists() ? `\nIts edits are kept in ${worktree.folder}` : "";
  return { result: "blocked", message: cause + kept };
}
