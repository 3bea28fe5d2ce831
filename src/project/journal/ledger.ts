import { isRunning } from "../processes/identity.js";
import type { EventOf, Failure, JournalEvent, Phase, Usage } from "./events.js";

/** The latest run of workers on one cell. */
export interface JobRecord {
  readonly start: EventOf<"started">;
  phase: Phase;
  attempt: number;
  /** True from a person's word until the next phase. */
  saidDone: boolean;
  /** True from the end of an agent's turn until its work is refused or merged. */
  awaitsGate: boolean;
  /** The last refusal under this contract. Like `awaitsGate`, it carries over to the next job. */
  failure?: Failure;
  readonly usage: Usage[];
  end?: EventOf<"ended">;
}

/** What the journal's events add up to. */
export class Ledger {
  private readonly tickets = new Map<string, EventOf<"queued">>();
  private readonly jobs = new Map<string, JobRecord>();
  private readonly verdicts = new Map<string, EventOf<"verdict">[]>();

  /** The tickets in a queue whose processes still run, first come first. */
  queue(name: string): string[] {
    return [...this.tickets.values()]
      .filter(({ queue, ticket }) => queue === name && this.holds(ticket))
      .map(({ ticket }) => ticket);
  }

  jobOf(cell: string): JobRecord | undefined {
    return this.jobs.get(cell);
  }

  isLive(job: JobRecord): boolean {
    return job.end === undefined && this.holds(job.start.ticket);
  }

  /** Oldest first. */
  verdictsOf(cell: string): readonly EventOf<"verdict">[] {
    return this.verdicts.get(cell) ?? [];
  }

  apply(event: JournalEvent): void {
    switch (event.type) {
      case "queued":
        this.tickets.set(event.ticket, event);
        return;
      case "left":
        this.tickets.delete(event.ticket);
        return;
      case "verdict":
        this.verdicts.set(event.cell, [...this.verdictsOf(event.cell), event]);
        return;
      case "started":
        this.jobs.set(event.cell, nextJob(event, this.jobs.get(event.cell)));
        return;
      default: {
        const job = this.jobs.get(event.cell);
        if (job) advance(job, event);
      }
    }
  }

  private holds(ticket: string): boolean {
    const place = this.tickets.get(ticket);
    if (place && !isRunning(place.process)) this.tickets.delete(ticket);
    return this.tickets.has(ticket);
  }
}

function nextJob(start: EventOf<"started">, last: JobRecord | undefined): JobRecord {
  const carriesOn =
    last?.start.contract === start.contract &&
    last.start.workflow === start.workflow &&
    last.end?.result !== "merged";
  return {
    start,
    phase: "queued",
    attempt: 0,
    saidDone: false,
    awaitsGate: carriesOn && last.awaitsGate,
    failure: carriesOn ? last.failure : undefined,
    usage: [],
  };
}

function advance(
  job: JobRecord,
  event: EventOf<"phase" | "done" | "usage" | "refused" | "ended">,
): void {
  switch (event.type) {
    case "phase":
      job.phase = event.phase;
      job.attempt = event.attempt;
      job.saidDone = false;
      if (event.phase === "gate") job.awaitsGate = true;
      if (event.phase === "agent" || event.phase === "waiting") job.awaitsGate = false;
      return;
    case "done":
      job.saidDone = true;
      return;
    case "usage":
      job.usage.push(event.usage);
      return;
    case "refused":
      job.failure = event.failure;
      job.awaitsGate = false;
      return;
    case "ended":
      job.end = event;
  }
}
