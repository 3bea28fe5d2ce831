import type { VerificationState } from "../gate/verification.js";
import { owesCrossCheck } from "../journal/jobs.js";
import { PERSON } from "../journal/roles.js";
import { CELL_QUEUE, claimCell, inTurn, type StepAside } from "../journal/turns.js";
import type { BuildContext } from "../project/build-context.js";
import { helpersBehind, type ProjectCell } from "../project/cells.js";
import { contractChangeOf } from "../project/contract/change.js";
import { messageOf } from "../syntax/words.js";
import { withoutKeys } from "../system/keys.js";
import { whyCannotStart } from "./admit.js";
import { disputeMessage } from "./cross-check/question.js";
import { Lapsed } from "./in-place/reservation.js";
import type { LaunchSettings } from "./launch-settings.js";
import { heldMessage, runJob, type JobEnd } from "./life-cycle.js";
import type { CellReport } from "./report-shape.js";
import type { BuildTarget, Claim, Workspace } from "./target.js";

type Progress = Pick<CellReport, "state" | "message"> &
  Partial<Pick<CellReport, "attempts" | "usage" | "awaitsApproval" | "warnings">>;

const STATE_AFTER = {
  merged: "passing",
  held: "pending",
  impasse: "failing",
  blocked: "failing",
  stopped: "pending",
} as const;
export const WITH_ANOTHER = "Another launcher is at work on it.";
const STOPPED = "Stopped. Its edits are kept, and the next work carries on from them.";

/** Gets one cell to pass at one target. Without launch settings, it only finds out whether it does. */
export async function buildCell(
  launcher: BuildContext,
  target: BuildTarget,
  cell: ProjectCell,
  launch: LaunchSettings | undefined,
): Promise<CellReport> {
  const report = {
    id: cell.id,
    workflow: target.lineage[0],
    branch: target.branchOf(cell.id),
    attempts: 0,
  };
  const place = claimCell(launcher.journal, cell.id);
  if (!place) return { ...report, state: "working", message: WITH_ANOTHER };
  const { ticket } = place;
  const context = { ...launcher, signal: launch?.run.signalFor(ticket) ?? launcher.signal };
  const build = (within: BuildContext): Promise<Progress> =>
    buildIfNeeded({ context: within, cell, ticket }, target, launch);
  try {
    const progress = await (launch
      ? target.keepApart({ context, cell, ticket }, build)
      : build(context));
    return { ...report, ...progress };
  } catch (error) {
    const { result, message } = endOf(context, error);
    return { ...report, state: STATE_AFTER[result], message };
  } finally {
    place.leave();
  }
}

/** True while a launcher holds the cell, or a helper that it waits for. */
export function isWithAnother({ journal }: BuildContext, cell: ProjectCell): boolean {
  const ledger = journal.read();
  return [cell, ...helpersBehind(cell)].some(({ id }) => ledger.queue(CELL_QUEUE + id).length > 0);
}

/** What has become of a cell that another launcher has let go of. */
export function afterAnother(
  { journal }: BuildContext,
  cell: ProjectCell,
  passes: boolean,
): Progress {
  if (passes) return { state: "passing", message: "It passes, after another launcher's work." };
  const job = journal.read().jobOf(cell.id);
  const end = job?.contract === cell.digest ? job.end : undefined;
  if (!end || end.result === "merged") return { state: "pending", message: "It needs a worker." };
  const awaitsApproval = end.result === "held" || undefined;
  return { state: STATE_AFTER[end.result], message: end.message, awaitsApproval };
}

async function buildIfNeeded(
  claim: Claim,
  target: BuildTarget,
  launch: LaunchSettings | undefined,
): Promise<Progress> {
  const { context, cell } = claim;
  context.signal.throwIfAborted();
  const dispute = context.journal.read().mail.disputeOn(cell.id, cell.digest);
  if (dispute) return { state: "pending", message: disputeMessage(dispute) };
  const last = context.journal.read().jobOf(cell.id);
  const verification = await target.assess(context, cell);
  const unfinished =
    context.journal.read().jobOf(cell.id)?.end?.result === "merged" ? undefined : last;
  const goesOn =
    launch?.mode ?? (unfinished?.contract === cell.digest && owesCrossCheck(unfinished));
  const change = launch?.change ?? (launch && goesOn ? unfinished?.start.change : undefined);
  const isHeld = unfinished?.isHeld && unfinished.start.contract === cell.digest;
  if (verification.kind === "passing" && change === undefined) {
    return { state: "passing", message: "It passes already.", warnings: verification.warnings };
  }
  if (isHeld && launch?.mode !== "approve") {
    const { warnings } = unfinished;
    return { state: "pending", awaitsApproval: true, message: heldMessage(cell.id), warnings };
  }
  if (!launch || !(isHeld || launch.agentFor(cell.id, 1))) {
    return { state: "pending", message: "It needs a worker." };
  }
  return startJob(claim, { target, launch, verification, change });
}

interface JobRequest {
  readonly target: BuildTarget;
  readonly launch: LaunchSettings;
  readonly verification: VerificationState;
  readonly change?: string;
}

async function startJob(
  claim: Claim,
  { target, launch, verification, change }: JobRequest,
): Promise<Progress> {
  const { context, cell, ticket } = claim;
  const { journal, signal } = context;
  const [workflow, ...under] = target.lineage;
  const workspace = await target.open(claim);
  const { worktree } = workspace;
  const contractChange =
    verification.kind === "stale" ? contractChangeOf(cell, verification.earlier) : undefined;
  const isStale = verification.kind === "stale";
  const job = { ...claim, ...workspace, launch, change, isStale, contractChange };
  const agent = launch.agentFor(cell.id, 1);
  // An approval starts no worker: the cell is still the work of the last one, under its limit.
  const last = agent ? undefined : journal.read().jobOf(cell.id)?.start;
  journal.append({
    type: "started",
    cell: cell.id,
    ticket,
    workflow,
    under: under.length > 0 ? under : undefined,
    contract: cell.digest,
    agent: agent?.name ?? last?.agent ?? PERSON,
    attempts: last?.attempts ?? launch.attempts,
    folder: worktree.folder,
    briefFile: worktree.briefFile,
    run: launch.run.id,
    baseline: workspace.inPlace?.baseline,
    change,
    review: launch.wantsReview(cell.id) || undefined,
    crossCheck: launch.crossCheckOf(cell.id),
    tdd: launch.isTestFirst(cell.id) || undefined,
  });
  const record = journal.read().jobOf(cell.id);
  const failure =
    record?.failure ?? (verification.kind === "failing" ? verification.failure : undefined);
  // Work in place may have been committed, and brought here, before its cross-check was over.
  const isHandedIn = verification.kind === "unchecked" && record?.history.length === 0;
  const start = {
    "awaits-gate": isHandedIn || (record?.awaitsGate ?? false),
    ...(failure && { failure }),
  };
  const run = async (stepAside?: StepAside): Promise<JobEnd> => {
    const message = agent && !start["awaits-gate"] ? whyCannotStart(job, agent) : undefined;
    return message === undefined
      ? runJob({ ...job, stepAside }, start)
      : { result: "stopped", message };
  };

  // A person takes as long as they take, and must not keep agents waiting.
  const running =
    !agent || agent.isPerson
      ? run()
      : inTurn(journal, { queue: "jobs", width: launch.jobs, signal }, run);
  const end = await running.catch((error: unknown) => endOf(context, error, worktree));
  // Once its reservation has expired, the cell may be another launcher's.
  if (journal.read().jobOf(cell.id) === record)
    journal.append({ type: "ended", cell: cell.id, ...end });
  const made = journal
    .read()
    .attemptsAt(cell.id)
    .filter(({ start }) => start.ticket === ticket);
  return {
    state: STATE_AFTER[end.result],
    message: withoutKeys(end.message, context.env),
    attempts: made.filter(
      ({ failure, isExtra }) =>
        !isExtra && (failure ?? record?.crossCheck ?? end.result !== "stopped"),
    ).length,
    usage: made.flatMap(({ usage }) => usage ?? []),
    awaitsApproval: end.result === "held" || undefined,
    warnings: end.result === "held" || end.result === "merged" ? record?.warnings : undefined,
  };
}

function endOf({ signal }: BuildContext, error: unknown, worktree?: Workspace["worktree"]): JobEnd {
  const cut: unknown = signal.aborted ? signal.reason : error;
  if (cut instanceof Lapsed) return { result: "stopped", message: cut.message };
  if (signal.aborted) return { result: "stopped", message: STOPPED };
  const cause = messageOf(error);
  const kept = worktree?.exists() ? `\nIts edits are kept in ${worktree.folder}` : "";
  return { result: "blocked", message: cause + kept };
}
