import { isRunning } from "../system/processes/identity.js";
import type { EventOf, JournalEvent } from "./events.js";
import { advance, nextJob, type AttemptRecord, type JobRecord } from "./jobs.js";
import { Mail } from "./mail.js";

export type { JobRecord };

const MOST_PLAYS = 20;

/** What the journal's events add up to. */
export class Ledger {
  /** Each time that an agent could not work at all, oldest first. */
  readonly outages: EventOf<"outage">[] = [];
  readonly mail = new Mail();
  /** The latest of each branch. */
  readonly filings = new Map<string, EventOf<"filed">>();
  /** The conductor's proposals that the user accepted, oldest first. */
  readonly accepted: EventOf<"accepted">[] = [];
  /** By the branch: the last word of a sub-workflow's conductor to its parent. */
  readonly conclusions = new Map<string, EventOf<"concluded">>();
  private readonly tickets = new Map<string, EventOf<"queued">>();
  private readonly queues = new Map<string, Set<string>>();
  private readonly expiries = new Map<string, number>();
  private readonly jobs = new Map<string, JobRecord>();
  private readonly attempts = new Map<string, AttemptRecord[]>();
  private readonly verdicts = new Map<string, EventOf<"verdict">[]>();
  private readonly plays = new Map<string, EventOf<"played">[]>();
  private readonly agreements = new Map<string, Set<string>>();
  private readonly stopped = new Set<string>();
  private readonly pausedRuns = new Set<string>();

  /** The tickets in a queue whose processes still run, first come first, up to so many. */
  queue(name: string, most = Infinity): string[] {
    const found: string[] = [];
    for (const ticket of this.queues.get(name) ?? []) {
      if (found.length >= most) break;
      if (this.holds(ticket)) found.push(ticket);
    }
    return found;
  }

  /** The places, in all the queues that are wanted, whose processes still run. */
  places(isWanted: (queue: string) => boolean): EventOf<"queued">[] {
    return [...this.tickets.values()].filter(
      ({ queue, ticket }) => isWanted(queue) && this.holds(ticket),
    );
  }

  holds(ticket: string): boolean {
    const place = this.tickets.get(ticket);
    if (place && !isRunning(place.process)) this.dequeue(ticket);
    return this.tickets.has(ticket) && Date.now() < (this.expiries.get(ticket) ?? Infinity);
  }

  jobOf(cell: string): JobRecord | undefined {
    return this.jobs.get(cell);
  }

  /** The latest results of a scenario, oldest first. */
  playsOf(workflow: string, name: string): readonly EventOf<"played">[] {
    return this.plays.get(JSON.stringify([workflow, name])) ?? [];
  }

  /** The latest job of every cell that has had one. */
  allJobs(): JobRecord[] {
    return [...this.jobs.values()];
  }

  isLive(job: JobRecord): boolean {
    return job.end === undefined && this.holds(job.start.ticket);
  }

  /** Every attempt that was ever made at a cell, or at any cell. */
  attemptsAt(cell?: string): readonly AttemptRecord[] {
    if (cell === undefined) return [...this.attempts.values()].flat();
    return this.attempts.get(cell) ?? [];
  }

  /** Whether the holder of this ticket was asked to stop. */
  isStopped(ticket: string): boolean {
    return this.stopped.has(ticket);
  }

  isPaused(run: string): boolean {
    return this.pausedRuns.has(run);
  }

  /** Oldest first. */
  verdictsOf(cell: string): readonly EventOf<"verdict">[] {
    return this.verdicts.get(cell) ?? [];
  }

  /** The changes to this version of a cell's code that a second worker's version speaks against. */
  agreedChangesOf(cell: string, code: string): ReadonlySet<string> {
    return this.agreements.get(`${code} ${cell}`) ?? new Set();
  }

  apply(event: JournalEvent): void {
    switch (event.type) {
      case "queued":
        this.enqueue(event);
        return;
      case "left":
        this.dequeue(event.ticket);
        return;
      case "leased":
        for (const ticket of event.tickets) this.expiries.set(ticket, event.until);
        return;
      case "stop":
        this.stopped.add(event.ticket);
        return;
      case "pause":
        if (event.paused) this.pausedRuns.add(event.run);
        else this.pausedRuns.delete(event.run);
        return;
      case "filed":
        this.filings.set(event.branch, event);
        return;
      case "message":
      case "answer":
        this.mail.apply(event);
        return;
      case "concluded":
        this.conclusions.set(event.branch, event);
        return;
      case "outage":
        this.outages.push(event);
        return;
      case "accepted":
        this.accepted.push(event);
        return;
      case "agreed": {
        const changes = [...this.agreedChangesOf(event.cell, event.code), ...event.changes];
        this.agreements.set(`${event.code} ${event.cell}`, new Set(changes));
        break;
      }
      case "verdict":
        this.verdicts.set(event.cell, [...this.verdictsOf(event.cell), event]);
        this.followContract(event);
        return;
      case "started":
        this.mail.withdrawQuestionsOf(event.cell, event.contract);
        this.jobs.set(event.cell, nextJob(event, this.jobs.get(event.cell)));
        return;
      case "played": {
        const { workflow, name } = event.report;
        const plays = [...this.playsOf(workflow, name), event].slice(-MOST_PLAYS);
        this.plays.set(JSON.stringify([workflow, name]), plays);
        return;
      }
      case "integrated":
        return;
      case "discarded":
        this.mail.withdrawQuestionsOf(event.cell);
        this.jobs.delete(event.cell);
        return;
      default: {
        if (event.type === "cross-checked") this.release(event);
        const job = this.jobs.get(event.cell);
        if (!job) return;
        advance(job, event);
        if (event.type === "ended" && event.result === "merged") {
          this.mail.withdrawQuestionsOf(event.cell);
          this.mail.settleFeedbackOn(event.cell);
        }
        if (event.type !== "assigned" || !job.turn) return;
        this.attempts.set(event.cell, [...this.attemptsAt(event.cell), job.turn]);
      }
    }
  }

  private release({ cell, code, warning }: EventOf<"cross-checked">): void {
    const verdict = this.verdictsOf(cell).findLast(
      (one) => one.code === code && one.awaitsCrossCheck,
    );
    if (!verdict) return;
    verdict.awaitsCrossCheck = false;
    if (warning !== undefined) verdict.warnings = [...(verdict.warnings ?? []), warning];
  }

  /** Work that waits for approval is still the work on a contract that the user has added a Yes to. */
  private followContract({ cell, contract, follows }: EventOf<"verdict">): void {
    const job = this.jobs.get(cell);
    if (job && job.contract === follows) job.contract = job.start.contract = contract;
  }

  private enqueue(place: EventOf<"queued">): void {
    const queue = this.queues.get(place.queue) ?? new Set<string>();
    const all = place.before === undefined ? [] : [...queue];
    const cut = all.findIndex((ticket) => ticket === place.before);
    // A set keeps the order in which its members were added.
    for (const ticket of [place.ticket, ...(cut < 0 ? [] : all.slice(cut))]) {
      queue.delete(ticket);
      queue.add(ticket);
    }
    this.queues.set(place.queue, queue);
    this.tickets.set(place.ticket, place);
  }

  private dequeue(ticket: string): void {
    this.queues.get(this.tickets.get(ticket)?.queue ?? "")?.delete(ticket);
    this.tickets.delete(ticket);
    this.expiries.delete(ticket);
  }
}
