import { CROSS_CHECK, NEW_CROSS_CHECK, type CrossCheck } from "./cross-check.js";
import { FRESH_COUNTS, NEW_CYCLE, type Cycle } from "./cycle.js";
import type { EventOf, Failure, Phase, Usage } from "./events.js";
import { SECOND } from "./roles.js";

/** One worker's turn at a cell. */
export interface AttemptRecord extends Omit<EventOf<"assigned">, "type"> {
  /** The job that it was part of. */
  readonly start: EventOf<"started">;
  usage?: Usage;
  failure?: Failure;
  reflection?: string;
  ending?: EventOf<"finished">;
  /** True for a turn that the cross-check brought about, which is not one of the cell's attempts. */
  readonly isExtra: boolean;
}

/**
 * The latest run of workers on one cell. Until the cell is merged or its contract changes,
 * everything from `awaitsGate` on carries over to the next job.
 */
export interface JobRecord {
  readonly start: EventOf<"started">;
  /** The digest of its contract. It follows an example that the cross-check's answer adds. */
  contract: string;
  phase: Phase;
  attempt: number;
  /** The latest worker's, who may be the second. */
  turn?: AttemptRecord;
  /** True from a person's word until the next phase. */
  saidDone: boolean;
  end?: EventOf<"ended">;
  /** True from the end of an agent's turn until its work is refused or merged. */
  awaitsGate: boolean;
  /** True where its work may be merged only once the user approves it. */
  readonly needsReview: boolean;
  /** True from when its work has passed the gate until it is approved or sent back. */
  isHeld: boolean;
  /** True once the user has rejected its work, or has asked for more in a note. */
  isSentBack: boolean;
  /** True where the work that is kept was begun under another contract. */
  readonly isOutdated: boolean;
  /** What its workers must either change, or give a reason for. */
  request?: EventOf<"requested">;
  /** What the gate warned of, when it last judged the work. */
  warnings?: string[];
  /** The last refusal. */
  failure?: Failure;
  /** What the user has to say to its workers. */
  readonly notes: string[];
  /** Oldest first, and without the second worker's. */
  readonly history: AttemptRecord[];
  /** Where it stands in test-first mode. */
  cycle?: Cycle;
  /** Present from when a second worker is first called until the cross-check is over. */
  crossCheck?: CrossCheck;
}

/** True where its work has reached a cross-check that is not over, or is on its way to one. */
export function owesCrossCheck({ start, end, isHeld, awaitsGate, crossCheck }: JobRecord): boolean {
  if (start.crossCheck === undefined || isHeld || end?.result === "merged") return false;
  return awaitsGate || crossCheck !== undefined;
}

/** The workflows from the top of its tree down to the one that the job was started for. */
export function lineageOfJob({ start }: Pick<JobRecord, "start">): [string, ...string[]] {
  return [start.workflow, ...(start.under ?? [])];
}

export function nextJob(start: EventOf<"started">, last: JobRecord | undefined): JobRecord {
  const isUnfinished = last?.start.workflow === start.workflow && last.end?.result !== "merged";
  // Work in the user's checkout and work in a worktree know nothing of each other.
  const isSamePlace = (last?.start.baseline === undefined) === (start.baseline === undefined);
  const isKept = isUnfinished && isSamePlace;
  const carried = isKept && last.contract === start.contract ? last : undefined;
  return {
    start,
    contract: start.contract,
    phase: "queued",
    attempt: 0,
    saidDone: false,
    awaitsGate: carried?.awaitsGate ?? false,
    // Work that was to be reviewed is still in the worktree, whatever its contract has become.
    needsReview: start.review === true || (isUnfinished && last.needsReview),
    isHeld: carried?.isHeld ?? false,
    isSentBack: carried?.isSentBack ?? false,
    isOutdated: carried?.isOutdated ?? isKept,
    request: carried?.request,
    warnings: carried?.warnings,
    failure: carried?.failure,
    notes: carried?.notes ?? [],
    history: carried?.history ?? [],
    cycle: start.tdd && start.change === carried?.start.change ? carried?.cycle : undefined,
    crossCheck: start.change === carried?.start.change ? carried?.crossCheck : undefined,
  };
}

type Step = EventOf<
  | "phase"
  | "assigned"
  | "cycle"
  | "judged"
  | "requested"
  | "cross-check"
  | "cross-checked"
  | "finished"
  | "done"
  | "usage"
  | "refused"
  | "retry"
  | "ended"
>;

export function advance(job: JobRecord, event: Step): void {
  const latest = job.history.at(-1);
  const isSecond = job.turn?.role === SECOND;
  switch (event.type) {
    case "phase":
      job.phase = event.phase;
      job.attempt = event.attempt;
      job.saidDone = false;
      if (event.phase === "gate") job.awaitsGate = true;
      if (!isSecond && (event.phase === "agent" || event.phase === "waiting"))
        job.awaitsGate = false;
      return;
    case "assigned": {
      const isExtra = event.role === SECOND || job.failure?.check === CROSS_CHECK;
      job.turn = { ...event, start: job.start, isExtra };
      if (event.role !== SECOND) job.history.push(job.turn);
      return;
    }
    case "cross-check":
      moveCrossCheck(job, event);
      return;
    case "cross-checked":
      job.crossCheck = undefined;
      if (event.warning !== undefined) job.warnings = [...(job.warnings ?? []), event.warning];
      return;
    case "cycle":
      job.cycle = { ...NEW_CYCLE, ...job.cycle, ...event.changes };
      return;
    case "judged":
      if (!isSecond) job.warnings = event.warnings.length > 0 ? event.warnings : undefined;
      return;
    case "requested":
      job.request = event;
      return;
    case "finished":
      if (job.turn) job.turn.ending = event;
      return;
    case "done":
      job.saidDone = true;
      return;
    case "usage":
      if (job.turn) job.turn.usage = event.usage;
      return;
    case "refused":
      job.failure = event.failure;
      job.awaitsGate = job.isHeld = false;
      // What is built test-first is no one worker's.
      if (!latest || job.cycle?.next === "gate") return;
      Object.assign(latest, { failure: event.failure, reflection: event.reflection });
      return;
    case "retry":
      if (event.note !== undefined) job.notes.push(event.note);
      if (event.note === undefined && !job.isHeld) return;
      job.awaitsGate = job.isHeld = false;
      job.isSentBack = true;
      job.request = undefined;
      // What the user asks of a finished cell, or in place of a proposal, is for the architect.
      if (job.cycle?.next === "gate") job.cycle.next = "plan";
      if (job.cycle?.next === "decide") job.cycle.next = "rethink";
      return;
    case "ended":
      job.end = event;
      if (event.result === "merged") job.isHeld = false;
      if (event.result === "impasse") job.cycle &&= { ...job.cycle, ...FRESH_COUNTS };
      if (event.result !== "held") return;
      job.isHeld = true;
      job.failure = undefined;
  }
}

function moveCrossCheck(
  job: JobRecord,
  { changes, failure, contract }: EventOf<"cross-check">,
): void {
  job.crossCheck = { ...NEW_CROSS_CHECK, ...job.crossCheck, ...changes };
  job.contract = contract ?? job.contract;
  // The work has passed the gate, so it has met whatever was asked of it.
  job.request = undefined;
  job.isSentBack = false;
  job.failure = failure;
  if (!failure) return;
  job.awaitsGate = false;
  if (job.cycle) job.cycle.next = "plan";
}
