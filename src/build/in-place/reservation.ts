import type { Journal } from "../../journal/journal.js";
import { FILE_QUEUE, join, type Place } from "../../journal/turns.js";

const LEASE_MS = 120_000;
/** A lease with less than this left is not renewed: someone may take it over before that is written. */
const MARGIN = 0.05;
const LOOKS_A_LEASE = 20;

export class Lapsed extends Error {
  constructor() {
    super("Its reservation expired while its launcher was suspended. Its edits are kept.");
  }
}

/**
 * A hold on files, and on the claim of their cell, that lasts only while it is renewed. A launcher
 * that dies gives up its places anyway. This also frees those of one that is suspended or hangs.
 */
export class Reservation {
  private readonly places: Place[] = [];
  private readonly lapse = new AbortController();
  private readonly timer: NodeJS.Timeout;
  private until = 0;

  constructor(
    private readonly journal: Journal,
    private readonly claim: string,
    private readonly leaseMs = LEASE_MS,
  ) {
    this.renew();
    this.timer = setInterval(() => {
      if (this.isHeld() && this.until - Date.now() < leaseMs * 0.75) this.renew();
    }, leaseMs / LOOKS_A_LEASE);
  }

  /** Aborted, with `Lapsed`, once the reservation is found to have expired. */
  get signal(): AbortSignal {
    return this.lapse.signal;
  }

  /** Waits for each file in turn. All take them in one order, so no two wait for each other. */
  async take(files: readonly string[], signal: AbortSignal): Promise<void> {
    for (const file of [...new Set(files)].sort()) {
      const queue = FILE_QUEUE + file;
      const place = join(this.journal, queue);
      this.places.push(place);
      this.renew();
      await this.journal.until(
        (ledger) => !this.isHeld() || ledger.queue(queue)[0] === place.ticket,
        signal,
      );
      this.signal.throwIfAborted();
    }
  }

  isHeld(): boolean {
    const isDue = Date.now() > this.until - this.leaseMs * MARGIN;
    if (isDue || !this.journal.read().holds(this.claim)) this.lapse.abort(new Lapsed());
    return !this.signal.aborted;
  }

  release(): void {
    clearInterval(this.timer);
    for (const place of this.places) place.leave();
  }

  private renew(): void {
    this.until = Date.now() + this.leaseMs;
    const tickets = [this.claim, ...this.places.map(({ ticket }) => ticket)];
    this.journal.append({ type: "leased", tickets, until: this.until });
  }
}
