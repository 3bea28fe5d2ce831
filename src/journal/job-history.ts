import type { CheckRecord, EventOf, Failure, JournalEvent, Phase, Usage } from "./events.js";
import { lineageOfJob } from "./jobs.js";
import { SECOND, type WorkerRole } from "./roles.js";

/** One worker's turn at a cell, and what the gate made of it. */
export interface AttemptStory {
  readonly number: number;
  /** Absent where no worker had a turn, and only the gate ran again. */
  readonly agent?: string;
  readonly model?: string;
  readonly role?: WorkerRole;
  usage?: Usage;
  checks?: CheckRecord[];
  warnings?: string[];
  failure?: Failure;
}

/** The work on one cell, from one launch. Times are in milliseconds since 1970. */
export interface JobStory {
  readonly start: EventOf<"started">;
  readonly startedAt: number;
  /** When it was last heard of. */
  lastAt: number;
  phase: Phase;
  attempt: number;
  readonly attempts: AttemptStory[];
  end?: EventOf<"ended">;
}

/** What happened, and when. The ledger, by contrast, keeps only what the next step depends on. */
export class JobHistory {
  /** By the run's id, oldest first. */
  readonly runs = new Map<string, JobStory[]>();
  /** By the cell's id. */
  readonly latest = new Map<string, JobStory>();
  /** By the workflow's id: its last integration test, unless one of its cells was merged since. */
  readonly integrations = new Map<string, EventOf<"integrated">>();

  readonly apply = (event: JournalEvent, at: number): void => {
    if (event.type === "integrated") this.integrations.set(event.workflow, event);
    else if (event.type === "started") this.begin(event, at);
    else if (event.type === "discarded") this.latest.delete(event.cell);
    else if ("cell" in event && event.type !== "verdict" && event.type !== "message") {
      const job = this.latest.get(event.cell);
      if (!job || job.end) return;
      job.lastAt = at;
      advance(job, event);
      if (event.type === "ended" && event.result === "merged") {
        for (const id of lineageOfJob(job)) this.integrations.delete(id);
      }
    }
  };

  private begin(start: EventOf<"started">, at: number): void {
    const times = { startedAt: at, lastAt: at };
    const job: JobStory = { start, ...times, phase: "queued", attempt: 0, attempts: [] };
    const id = start.run ?? start.ticket;
    const run = this.runs.get(id) ?? [];
    run.push(job);
    this.runs.set(id, run);
    this.latest.set(start.cell, job);
  }
}

function advance(job: JobStory, event: JournalEvent): void {
  switch (event.type) {
    case "phase":
      job.phase = event.phase;
      job.attempt = event.attempt;
      return;
    case "assigned": {
      const { attempt: number, agent, model, role } = event;
      job.attempts.push({ number, agent, model, role });
      return;
    }
    case "usage":
      attemptOf(job, event.attempt).usage = event.usage;
      return;
    case "judged": {
      const { checks, warnings, failure } = event;
      // In test-first mode, the gate on the finished cell is nobody's turn.
      if (job.attempts.at(-1)?.checks) job.attempts.push({ number: job.attempt });
      Object.assign(attemptOf(job, job.attempt), { checks, warnings, failure });
      return;
    }
    case "refused":
      attemptOf(job, event.attempt, ({ role }) => role !== SECOND).failure = event.failure;
      return;
    case "ended":
      job.end = event;
  }
}

function attemptOf(
  { attempts }: JobStory,
  number: number,
  isWanted: (attempt: AttemptStory) => boolean = () => true,
): AttemptStory {
  const known = attempts.findLast((attempt) => attempt.number === number && isWanted(attempt));
  if (known) return known;
  const fresh = { number };
  attempts.push(fresh);
  return fresh;
}
