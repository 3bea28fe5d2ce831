import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import { logFileOf } from "../../build/cell-log.js";
import { launchersIn } from "../../build/run.js";
import { roleAt } from "../../journal/cycle.js";
import { JobHistory, type JobStory } from "../../journal/job-history.js";
import { Journal } from "../../journal/journal.js";
import { Meter } from "../../journal/metrics.js";
import { REASONS } from "../../status/reasons.js";
import type { CellStatus, Status } from "../../status/status-shape.js";
import type {
  ConductorView,
  ControlCommand,
  FailedIntegration,
  JobView,
  ProjectView,
} from "./messages.js";

const TAIL_BYTES = 4096;
const LONGEST_LINE = 300;

export type Work = Omit<ProjectView, "root" | "name" | "chat">;

/** Follows one project's journal, and sorts its jobs by what `status` says of their cells. */
export class Activity {
  private readonly jobHistory = new JobHistory();
  private readonly meter = new Meter();
  private readonly journal: Journal;

  constructor(readonly file: string) {
    this.journal = new Journal(file, (event, at) => {
      this.jobHistory.apply(event, at);
      this.meter.apply(event, at);
    });
  }

  lastAgentOf(cell: string): string | undefined {
    return this.journal.read().attemptsAt(cell).at(-1)?.agent;
  }

  hasLauncher(): boolean {
    return launchersIn(this.journal.read()).length > 0;
  }

  failedIntegrations(): FailedIntegration[] {
    this.journal.read();
    return [...this.jobHistory.integrations.values()].flatMap(
      ({ workflow, top, failure, culprit }) =>
        failure ? { workflow, ...(top && { top }), failure, culprit } : [],
    );
  }

  read(status: Status, mostRuns: number): Work {
    const ledger = this.journal.read();
    const { latest, runs } = this.jobHistory;
    const isLive = (job: JobStory): boolean => !job.end && ledger.holds(job.start.ticket);
    const cellsOf = new Map(
      status.workflows.map(({ id, cells }) => [id, new Map(cells.map((cell) => [cell.id, cell]))]),
    );

    const groups = { needsPerson: [], atWork: [], toLand: [] } as Pick<Work, Group>;
    for (const job of latest.values()) {
      const cell = cellsOf.get(job.start.workflow)?.get(job.start.cell);
      const place = isLive(job) ? placeOfLive(job) : placeOfEnded(job, cell);
      if (!place) continue;
      const view = isLive(job) ? this.liveView(job) : endedView(job);
      groups[place.group].push({ ...view, commands: place.commands });
    }

    const past = [...runs]
      .map(([id, jobs]) => ({ id, jobs: jobs.filter((job) => !isLive(job)) }))
      .filter(({ jobs }) => jobs.length > 0)
      .reverse();
    const cells = status.workflows.flatMap(({ cells }) => cells);
    const count = (isCounted: (cell: CellStatus) => boolean): number =>
      new Set(cells.filter(isCounted).map(({ id }) => id)).size;
    return {
      ...groups,
      inbox: status.inbox,
      isPaused: launchersIn(ledger).some(({ run }) => ledger.isPaused(run)),
      unbuilt: count((cell) => needsWorker(cell) && !isUntested(cell)),
      untested: count(isUntested),
      landable: [...new Set(groups.toLand.map(({ workflow }) => workflow))],
      integrations: this.failedIntegrations().filter(({ workflow }) => cellsOf.has(workflow)),
      conductors: conductorsAtWork(status, [...latest.values()]),
      history: past.slice(0, mostRuns).map(({ id, jobs }) => ({ id, jobs: jobs.map(endedView) })),
      hasOlderRuns: past.length > mostRuns,
      metrics: this.meter.read(),
    };
  }

  private liveView(job: JobStory): JobView {
    // Until its first attempt begins, the log ends with the words of an earlier job.
    const line = job.attempts.length > 0 ? lastLineOf(logFileOf(this.journal, job.start.cell)) : "";
    const isAsking = this.journal.read().mail.openQuestionsOf(job.start.cell).length > 0;
    if (isAsking) return { ...endedView(job), state: "asking", line: "", endedAt: undefined };
    const { cycle } = this.journal.read().jobOf(job.start.cell) ?? {};
    const role = cycle && roleAt(cycle.next);
    return { ...endedView(job), state: job.phase, role, line, endedAt: undefined };
  }
}

/** The trees that were launched, and whose work is not all landed. */
function conductorsAtWork({ workflows }: Status, jobs: readonly JobStory[]): ConductorView[] {
  const launched = new Set(jobs.map(({ start }) => start.workflow));
  return workflows
    .filter(({ id }) => launched.has(id))
    .filter(({ cells }) =>
      cells.some((it) => it.state !== "passing" || it.awaitsLanding || it.awaitsFolding),
    )
    .flatMap(({ conductors = [] }) => conductors)
    .map(({ workflow, branch, state, reason }) => {
      return { workflow, branch, depth: branch.split(".").length - 1, state, reason };
    });
}

type Group = "needsPerson" | "atWork" | "toLand";

interface Place {
  group: Group;
  /** The likeliest first. */
  commands: ControlCommand[];
}

function placeOfLive({ phase }: JobStory): Place {
  return phase === "waiting"
    ? { group: "needsPerson", commands: ["done", "openCode", "changes", "stop"] }
    : { group: "atWork", commands: ["showTerminal", "changes", "stop"] };
}

/** Undefined where nothing is left to do about it. */
function placeOfEnded({ end }: JobStory, cell: CellStatus | undefined): Place | undefined {
  if (cell?.awaitsApproval) {
    return { group: "needsPerson", commands: ["approve", "retry", "changes", "logs"] };
  }
  if (cell?.awaitsLanding) return { group: "toLand", commands: ["changes", "logs"] };
  if (!cell || cell.state === "passing" || end?.result === "merged") return undefined;
  const redesign: ControlCommand[] = end?.result === "impasse" ? ["design"] : [];
  return { group: "needsPerson", commands: ["retry", ...redesign, "changes", "logs"] };
}

function isUntested({ state, reason }: CellStatus): boolean {
  return state === "pending" && reason === REASONS.unverified;
}

function needsWorker({ state, awaitsApproval }: CellStatus): boolean {
  return state === "failing" || (state === "pending" && !awaitsApproval);
}

function endedView({ start, end, attempt, attempts, startedAt, lastAt }: JobStory): JobView {
  const { agent = start.agent, model } = attempts.findLast((one) => one.agent) ?? {};
  return {
    id: start.ticket,
    cell: start.cell,
    workflow: start.workflow,
    state: start.baseline && end?.result === "merged" ? "verified" : (end?.result ?? "interrupted"),
    line: end?.message ?? "Its launcher ended with no word. Its edits are kept.",
    agent: [agent, model].filter(Boolean).join(" "),
    attempt,
    mostAttempts: start.attempts,
    attempts,
    startedAt,
    endedAt: lastAt,
    commands: [],
  };
}

/** A log may be long, so only its end is read. */
function lastLineOf(file: string): string {
  let handle: number;
  try {
    handle = openSync(file, "r");
  } catch {
    return "";
  }
  try {
    const tail = Buffer.alloc(TAIL_BYTES);
    const from = Math.max(0, fstatSync(handle).size - TAIL_BYTES);
    const text = tail.toString("utf8", 0, readSync(handle, tail, 0, TAIL_BYTES, from));
    return (text.trimEnd().split("\n").at(-1) ?? "").replace(/^│ /, "").slice(0, LONGEST_LINE);
  } finally {
    closeSync(handle);
  }
}
