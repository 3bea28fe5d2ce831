import { existsSync } from "node:fs";
import { checkScenarios, checkWorkflow } from "../analysis/check.js";
import { codeDigestOf, verificationOf, type VerificationState } from "../gate/verification.js";
import { readinessOf } from "../git/checkouts.js";
import type { FileReader } from "../git/committed-files.js";
import { findRepository } from "../git/repository.js";
import { roleAt, type Cycle } from "../journal/cycle.js";
import type { Phase } from "../journal/events.js";
import { journalOf, type Journal } from "../journal/journal.js";
import type { JobRecord, Ledger } from "../journal/ledger.js";
import { messageSchema } from "../journal/message-events.js";
import { SECOND, type Role } from "../journal/roles.js";
import { spentByAgents } from "../journal/usage.js";
import type { Workflow } from "../manifest/workflow.js";
import { lineOfCell } from "../project/cell-code.js";
import {
  cellIdsOf,
  cellsOfProject,
  helpersBehind,
  promptCellsOf,
  type ProjectCell,
} from "../project/cells.js";
import {
  collects,
  conductorOf,
  isLandableFrom,
  topsAmong,
  type Conductor,
} from "../project/conductors.js";
import type { Project } from "../project/project.js";
import { errorsIn, staleTypesIn } from "../project/selection.js";
import { coverageOf } from "../project/specifications.js";
import { historyOf } from "./attempt-history.js";
import { conductorStatuses } from "./conductor-status.js";
import { REASONS } from "./reasons.js";
import { scenarioStatuses } from "./scenario-status.js";
import type { CellState, CellStatus, Status } from "./status-shape.js";
import type { Unlanded } from "./unlanded.js";
import { viewOf, withVouching, type View } from "./vouching.js";

/** Where every cell stands, from the files, git and the journal. It runs none of the code. */
export async function readStatus(
  project: Project,
  only?: Workflow,
  opened?: Journal,
): Promise<Status> {
  const repository = await findRepository(project.root);
  const journal = opened ?? journalOf(project.root, repository);
  const view = await viewOf(project, repository, journal.read());
  const workflows = workflowsIn(view, only);
  const shown = workflows.flatMap(({ cells }) => cells);
  const inbox = view.ledger.mail
    .open()
    .filter(({ cell }) => !only || cell === undefined || shown.some(({ id }) => id === cell));
  return {
    totals: totalsOf(shown),
    workflows,
    specs: project.settings.specs.length > 0 ? coverageOf(project) : undefined,
    usage: spentOn(new Set(shown.map(({ id }) => id)), view.ledger),
    inbox: inbox.length > 0 ? inbox.map((message) => messageSchema.parse(message)) : undefined,
    checkout: repository
      ? await readinessOf(project.root, Object.values(project.folders))
      : "no-repository",
    journal: journal.file,
  };
}

/** The status of the workflows alone. It spares the `git status` that only advice needs. */
export async function readWorkflowStatuses(
  project: Project,
  only?: Workflow,
): Promise<Status["workflows"]> {
  const repository = await findRepository(project.root);
  const ledger = journalOf(project.root, repository).read();
  return workflowsIn(await viewOf(project, repository, ledger), only);
}

export function workflowsIn(view: View, only?: Workflow): Status["workflows"] {
  const { project } = view;
  const cells = cellsOfProject(project);
  const listed = only ? [only] : project.catalog.workflows();
  const tops = new Set(topsAmong(listed));
  return listed.map((workflow) => {
    const conductor = conductorOf(workflow, { ...project.settings, ...view.naming });
    const alone = cellIdsOf(workflow)
      .flatMap((id) => cells.get(id) ?? [])
      .map((cell) => withVouching(statusOf(cell, conductor, view), cell, view))
      .map((status) => withQuestion(status, view.ledger));
    const byId = new Map(alone.map((status) => [status.id, status]));
    const own = alone.map((status) => withWait(status, cells.get(status.id), byId));
    return {
      id: workflow.id,
      file: workflow.span.source.file,
      errors: [
        ...errorsIn([workflow]),
        ...staleTypesIn(project),
        ...checkScenarios(project.catalog, workflow),
      ].length,
      warnings: checkWorkflow(workflow).filter(({ severity }) => severity === "warning").length,
      cells: own,
      prompts: promptCellsOf(workflow),
      scenarios: workflow.scenarios && scenarioStatuses(workflow, view),
      isServable: workflow.triggers?.some(({ type }) => type !== "manual") ?? false,
      conductors:
        conductor.children.length > 0 ? conductorStatuses(conductor, own, view) : undefined,
      isPart: !tops.has(workflow) || undefined,
    };
  });
}

function spentOn(cells: Iterable<string>, ledger: Ledger): Status["usage"] {
  const attempts = [...cells].flatMap((id) => ledger.attemptsAt(id));
  return spentByAgents(attempts);
}

function statusOf(cell: ProjectCell, top: Conductor, view: View): CellStatus {
  const { ledger, saved } = view;
  const unlanded = view.unlanded.filter((work) => collects(work, cell));
  const shared = {
    id: cell.id,
    files: cell.files,
    ...(cell.impl && {
      line: lineOfCell(cell, saved(cell.files.source)) + 1,
    }),
    awaitsLanding: false,
    usage: spentOn([cell.id], ledger),
  };
  const job = ledger.jobOf(cell.id);
  if (job && isAtWork(job, ledger)) return { ...shared, ...workingStatus(job) };
  const isHeld = job?.isHeld && job.start.contract === cell.digest;
  if (isHeld && job.start.change !== undefined) {
    return {
      ...shared,
      state: "passing",
      reason: "a change waits for your approval",
      warnings: job.warnings,
      awaitsApproval: true,
    };
  }

  const readOf =
    (work: Unlanded | undefined): FileReader =>
    (file) =>
      work?.readerFor(cell)(file) ?? saved(file);
  const onceLanded = (work: Unlanded | undefined): VerificationState =>
    verificationOf(cell, readOf(work), ledger);
  const differs = (work: Unlanded | undefined, other?: Unlanded): boolean =>
    codeDigestOf(cell, readOf(work)) !== codeDigestOf(cell, readOf(other));
  const offers = (work: Unlanded): boolean => differs(work) && onceLanded(work).kind === "passing";
  const passing = (work: Unlanded | undefined, reason: string): CellStatus => {
    const known = onceLanded(work);
    const warnings =
      known.kind === "passing" && known.warnings?.length ? known.warnings : undefined;
    return { ...shared, state: "passing", reason, warnings };
  };
  const toFold = (work: Unlanded): CellStatus => {
    return { ...passing(work, `verified, on ${work.branch}`), awaitsFolding: true };
  };

  const own = unlanded.find(({ branch }) => branch === top.branch);
  const unfolded = unlanded.filter((work) => work.isUnfolded && offers(work));
  const below = unfolded.find((work) => work.lineage[0] === top.workflow.id && differs(work, own));
  if (below) return toFold(below);
  const verification = onceLanded(own);
  if (verification.kind === "passing" && !differs(own)) return passing(own, "verified");
  // A cell that was verified for one workflow serves every other.
  const ready = unlanded.find(
    (work) => isLandableFrom(work.lineage, top.workflow.id) && offers(work),
  );
  if (ready) return { ...passing(ready, "verified, not landed"), awaitsLanding: true };
  if (unfolded[0]) return toFold(unfolded[0]);
  // The cell may stand, and fail, on a sub-workflow's branch alone.
  const inner = unlanded.findLast((work) => work.lineage[0] === top.workflow.id && differs(work));
  return {
    ...shared,
    ...unfinishedStatus(
      inner ? onceLanded(inner) : verification,
      job?.contract === cell.digest ? job : undefined,
    ),
  };
}

function withQuestion(status: CellStatus, ledger: Ledger): CellStatus {
  const [question] = ledger.mail.openQuestionsOf(status.id);
  return question ? { ...status, reason: ASKING, question: question.id } : status;
}

/** No worker starts on a cell until its helpers pass. */
function withWait(
  status: CellStatus,
  cell: ProjectCell | undefined,
  all: ReadonlyMap<string, CellStatus>,
): CellStatus {
  const needsWorker = status.state === "pending" || status.state === "failing";
  if (!cell || !needsWorker || status.awaitsApproval || status.question) return status;
  // Where both are written, as in a fresh clone, one test verifies them and no worker waits.
  const areUntested = (it: CellStatus): boolean =>
    [status, it].every(({ reason }) => reason === REASONS.unverified);
  const helper = helpersBehind(cell)
    .map(({ id }) => all.get(id))
    .find((it) => it && it.state !== "passing" && !areUntested(it));
  if (!helper) return status;
  const reason = `waits for the helper ${helper.id} (${helper.reason})`;
  const cleared = { failure: undefined, ended: undefined };
  return { ...status, ...cleared, state: "pending", reason, waitsFor: helper.id };
}

function isAtWork(job: JobRecord, ledger: Ledger): boolean {
  const needsFolder = job.phase === "agent" || job.phase === "waiting";
  return ledger.isLive(job) && (!needsFolder || existsSync(job.start.folder));
}

type Words = Pick<
  CellStatus,
  "state" | "reason" | "worker" | "history" | "awaitsApproval" | "ended" | "failure" | "warnings"
>;

export const ASKING = "waiting for an answer";

const DOING: Record<Phase, string> = {
  queued: "waiting for a free job",
  preparing: "setting up its worktree",
  paused: "paused",
  agent: "being written",
  waiting: "waiting for you",
  gate: "at the gate",
  merging: "being merged",
};

export function workingStatus({ start, phase, attempt, turn, cycle }: JobRecord): Words {
  const { attempts } = start;
  const { agent = start.agent, model, place = start } = turn ?? {};
  const { folder, briefFile } = place;
  if (turn?.role === SECOND && (phase === "agent" || phase === "waiting")) {
    const reason = phase === "agent" ? "with a second worker" : `${DOING[phase]} (second worker)`;
    return {
      state: "working",
      reason,
      worker: { agent, model, role: SECOND, phase, attempt, folder, briefFile },
    };
  }
  const role = cycle && roleAt(cycle.next);
  const doing = cycle && role ? describeTurn(cycle, role, phase) : DOING[phase];
  const reason = doing + (attempt > 1 ? `, attempt ${attempt} of ${attempts}` : "");
  const worker = { agent, model, role, phase, attempt, folder, briefFile };
  return { state: "working", reason, worker };
}

/** Such as "with the coder, behaviour 2 of 5". */
function describeTurn({ built, left }: Cycle, role: Role, phase: Phase): string {
  const doing = phase === "agent" ? `with the ${role}` : `${DOING[phase]} (${role})`;
  if (left.length === 0) return doing;
  return `${doing}, behaviour ${built.length + 1} of ${built.length + left.length}`;
}

function unfinishedStatus(verification: VerificationState, job: JobRecord | undefined): Words {
  const [ending = ""] = job?.end?.message.split("\n") ?? [];
  if (job?.isHeld) {
    return {
      state: "pending",
      reason: "verified, waiting for your approval",
      warnings: job.warnings,
      awaitsApproval: true,
    };
  }
  const ended = job?.end?.result;
  if (job && ended === "impasse") {
    const { failure } = job;
    return { state: "failing", reason: ending, ended, history: historyOf(job), failure };
  }
  if (ended === "blocked") return { state: "failing", reason: ending, ended };
  if (job && job.contract !== job.start.contract)
    return { state: "pending", reason: "its question is answered; work carries on from its code" };
  if (ended === "stopped") return { state: "pending", reason: ending, ended };
  if (job && ended !== "merged") {
    const reason = "its worker stopped; work carries on from there";
    return { state: "pending", reason, ended: "interrupted" };
  }
  if (verification.kind === "failing") {
    const { failure } = verification;
    return { state: "failing", reason: failure.summary, failure };
  }
  return {
    state: "pending",
    reason: REASONS[verification.kind === "passing" ? "unverified" : verification.kind],
  };
}

/** A cell that stands differently in two workflows counts by the state that comes first here. */
const MOST_TELLING: readonly CellState[] = ["working", "failing", "pending", "passing"];

function totalsOf(cells: readonly CellStatus[]): Status["totals"] {
  const totals = { cells: 0, pending: 0, working: 0, passing: 0, failing: 0 };
  const counted = new Set<string>();
  for (const state of MOST_TELLING) {
    for (const { id } of cells.filter((cell) => cell.state === state)) {
      if (!counted.has(id)) totals[state]++;
      counted.add(id);
    }
  }
  const paused = new Set(cells.flatMap(({ id, worker }) => (worker?.phase === "paused" ? id : [])));
  return { ...totals, cells: counted.size, ...(paused.size > 0 && { paused: paused.size }) };
}
