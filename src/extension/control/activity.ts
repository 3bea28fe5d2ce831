import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import { logFileOf } from "../../build/cell-log.js";
import { launchersIn } from "../../build/run.js";
import { JobHistory, type JobStory } from "../../journal/job-history.js";
import { Journal } from "../../journal/journal.js";
import { Meter } from "../../journal/metrics.js";
import type { WorkerRole } from "../../journal/roles.js";
import { SCENARIO_CHECK } from "../../journal/scenario-check.js";
import { situationOf } from "../../status/situation.js";
import type { CellStatus, Status } from "../../status/status-shape.js";
import type {
  ConductorView,
  FailedIntegration,
  JobState,
  JobView,
  ProjectView,
} from "./messages.js";

const TAIL_BYTES = 4096;
const LONGEST_LINE = 300;

export type Work = Omit<ProjectView, "root" | "name" | "chat">;

type Group = "needsPerson" | "atWork" | "toLand";

interface Row {
  readonly group: Group;
  readonly view: JobView;
}

/** The situations in which work has ended and waits for a person. The likeliest command is first. */
const DECISIONS: Pick<JobView, "state" | "commands">[] = [
  { state: "held", commands: ["approve", "reject", "openCode", "changes", "logs"] },
  { state: "impasse", commands: ["retry", "design", "changes", "logs"] },
  { state: "blocked", commands: ["retry", "changes", "logs"] },
  { state: "stopped", commands: ["retry", "changes", "logs"] },
  { state: "interrupted", commands: ["retry", "changes", "logs"] },
];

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
      const row = this.rowOf(job, cell, isLive(job));
      if (row) groups[row.group].push(row.view);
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
      unbuilt: count(needsWorker),
      untested: count((cell) => situationOf(cell) === "untested"),
      landable: [...new Set(groups.toLand.map(({ workflow }) => workflow))],
      integrations: this.failedIntegrations().filter((failed) => isCurrent(failed, status)),
      conductors: conductorsAtWork(status, [...latest.values()]),
      history: past.slice(0, mostRuns).map(({ id, jobs }) => ({ id, jobs: jobs.map(endedView) })),
      hasOlderRuns: past.length > mostRuns,
      metrics: this.meter.read(),
    };
  }

  /** The status says where a cell stands. The job adds only its story: attempts, times and words. */
  private rowOf(job: JobStory, cell: CellStatus | undefined, isLive: boolean): Row | undefined {
    // No status tells of a worker whose cell has left the manifest, yet it can be stopped.
    if (!cell) return isLive ? this.liveRow(job, job.phase) : undefined;
    const situation = situationOf(cell);
    if (cell.worker) {
      const { phase, role } = cell.worker;
      return this.liveRow(job, situation === "asking" ? situation : phase, role);
    }
    const decision = DECISIONS.find(({ state }) => state === situation);
    if (decision) return { group: "needsPerson", view: { ...endedView(job), ...decision } };
    if (!cell.awaitsLanding) return undefined;
    const view: JobView = { ...endedView(job), state: "merged", commands: ["changes", "logs"] };
    return { group: "toLand", view };
  }

  private liveRow(job: JobStory, state: JobState, role?: WorkerRole): Row {
    // Until its first attempt begins, the log ends with the words of an earlier job.
    const hasLine = job.attempts.length > 0 && state !== "asking";
    const line = hasLine ? lastLineOf(logFileOf(this.journal, job.start.cell)) : "";
    const view = { ...endedView(job), state, role, line, endedAt: undefined };
    return state === "waiting"
      ? {
          group: "needsPerson",
          view: { ...view, commands: ["done", "openCode", "changes", "stop"] },
        }
      : { group: "atWork", view: { ...view, commands: ["showTerminal", "changes", "stop"] } };
  }
}

/** A scenario's failure is past once the status no longer tells of one. */
function isCurrent({ workflow, failure }: FailedIntegration, { workflows }: Status): boolean {
  if (!workflows.some(({ id }) => id === workflow)) return false;
  const scenarios = workflows.flatMap(({ scenarios = [] }) => scenarios);
  return failure.check !== SCENARIO_CHECK || scenarios.some(({ state }) => state === "failing");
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

function needsWorker(cell: CellStatus): boolean {
  const isUnbuilt = cell.state === "failing" || cell.state === "pending";
  return isUnbuilt && !["held", "asking", "untested"].includes(situationOf(cell));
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
    // An approval only runs the gate again, which uses up no attempt.
    attempt: attempts.some((one) => one.agent) ? attempt : 0,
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
