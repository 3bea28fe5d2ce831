import { randomUUID } from "node:crypto";
import { ownIdentity } from "../system/processes/identity.js";
import type { Journal } from "./journal.js";

/** A place in a queue that all processes share. A process that dies gives up its places at once. */
export interface Place {
  readonly ticket: string;
  leave(): void;
}

/** The first place in a queue, or undefined where someone else has it. */
export function claim(journal: Journal, queue: string): Place | undefined {
  if (journal.read().queue(queue).length > 0) return undefined;
  const place = join(journal, queue);
  if (journal.read().queue(queue)[0] === place.ticket) return place;
  place.leave();
  return undefined;
}

export const CELL_QUEUE = "cell ";
/** Followed by a path from the project's root. Its first place may have that file written. */
export const FILE_QUEUE = "file ";

/** Whoever holds this may touch the cell's worktree and branch. */
export function claimCell(journal: Journal, cell: string): Place | undefined {
  return claim(journal, CELL_QUEUE + cell);
}

export interface Turn {
  readonly queue: string;
  /** How many may have their turn at once. */
  readonly width?: number;
  readonly signal: AbortSignal;
}

/** Lets another have the turn while `wait` lasts, and then is the next to get one. */
export type StepAside = (wait: () => Promise<void>) => Promise<void>;

/** Waits for a turn, first come first served, and keeps it while `work` runs. */
export async function inTurn<T>(
  journal: Journal,
  turn: Turn,
  work: (stepAside: StepAside) => Promise<T>,
): Promise<T> {
  const { queue, width = 1, signal } = turn;
  let place = join(journal, queue);
  let isOver = false;
  const reachFront = (): Promise<void> =>
    journal.until(
      (ledger) => ledger.queue(queue, width).includes(place.ticket) || !ledger.holds(place.ticket),
      signal,
    );
  try {
    await reachFront();
    return await work(async (wait) => {
      place.leave();
      await wait();
      if (isOver) return;
      place = join(journal, queue, journal.read().queue(queue)[width]);
      await reachFront();
    });
  } finally {
    isOver = true;
    place.leave();
  }
}

/** Gives `work` the lowest number, from 1, that nobody else is using under this name. */
export async function withSlot<T>(
  journal: Journal,
  name: string,
  work: (slot: number) => Promise<T>,
): Promise<T> {
  for (let slot = 1; ; slot++) {
    const place = claim(journal, `${name} ${slot}`);
    if (!place) continue;
    try {
      return await work(slot);
    } finally {
      place.leave();
    }
  }
}

/** A place in a queue, at once: at its end, or else before that ticket. */
export function join(journal: Journal, queue: string, before?: string): Place {
  const ticket = randomUUID();
  journal.append({ type: "queued", ticket, queue, before, process: ownIdentity() });
  return { ticket, leave: () => journal.append({ type: "left", ticket }) };
}
