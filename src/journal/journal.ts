import { appendFileSync, mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import * as z from "zod";
import { recordsFolderOf, type Repository } from "../git/repository.js";
import { tryParseJson } from "../syntax/json/try-parse.js";
import { watchFolder } from "../system/folder-watch.js";
import { refuseNewerVersion } from "../system/format-version.js";
import { withoutKeys } from "../system/keys.js";
import { stateFolderOf } from "../system/state-folder.js";
import { readBytes } from "../system/text-file.js";
import { eventSchema, JOURNAL_VERSION, type JournalEvent } from "./events.js";
import { Ledger } from "./ledger.js";

/** A process that dies writes nothing, so those who wait look this often anyway. */
const LOOK_MS = 500;
const timed = z.object({ at: z.string() });

interface Waiter {
  look(ledger: Ledger): void;
  fail(error: unknown): void;
}

/** A project's journal is shared by all of its worktrees. Without git it is kept aside. */
export function journalOf(root: string, repository: Repository | undefined): Journal {
  if (!repository) return new Journal(join(stateFolderOf(root), "journal.jsonl"));
  return new Journal(join(recordsFolderOf(repository), "journal.jsonl"));
}

/**
 * An append-only file of events, one JSON object a line. Processes need no lock for it:
 * the system keeps each append whole, and the file's order is the order of events.
 */
export class Journal {
  private readonly ledger = new Ledger();
  private readonly waiters = new Set<Waiter>();
  private unwatch?: () => void;
  private waking?: NodeJS.Immediate;
  private offset = 0;

  constructor(
    readonly file: string,
    /** Hears each event once, with its time in milliseconds since 1970. */
    private readonly listener?: (event: JournalEvent, at: number) => void,
  ) {}

  /** The state as of now, with whatever other processes have added. */
  read(): Ledger {
    const fresh = readBytes(this.file, this.offset);
    const end = fresh.lastIndexOf("\n") + 1;
    const events = fresh
      .toString("utf8", 0, end)
      .split("\n")
      .flatMap((line) => this.parse(line));
    for (const { event, written } of events) {
      this.ledger.apply(event);
      this.listener?.(event, Date.parse(timed.safeParse(written).data?.at ?? "") || 0);
    }
    this.offset += end;
    return this.ledger;
  }

  append(event: JournalEvent): void {
    this.read();
    const written = { version: JOURNAL_VERSION, at: new Date(), ...event };
    const line = withoutKeys(JSON.stringify(written), process.env);
    mkdirSync(dirname(this.file), { recursive: true });
    // The leading newline closes any line that a dying process left torn.
    appendFileSync(this.file, `\n${line}\n`);
    this.ring();
  }

  /** Sleeps until the condition holds. All who wait share one watch, and one reading of each event. */
  async until(holds: (ledger: Ledger) => boolean, signal: AbortSignal): Promise<void> {
    signal.throwIfAborted();
    if (holds(this.read())) return;
    mkdirSync(dirname(this.file), { recursive: true });
    this.unwatch ??= watchFolder(dirname(this.file), () => this.ring(), LOOK_MS);
    await new Promise<void>((resolve, reject) => {
      const leave = (): void => {
        signal.removeEventListener("abort", onAbort);
        this.waiters.delete(waiter);
        if (this.waiters.size > 0) return;
        this.unwatch?.();
        this.unwatch = undefined;
      };
      const waiter: Waiter = {
        look(ledger) {
          if (!holds(ledger)) return;
          leave();
          resolve();
        },
        fail(error) {
          leave();
          reject(error instanceof Error ? error : new Error(String(error)));
        },
      };
      const onAbort = (): void => waiter.fail(signal.reason);
      this.waiters.add(waiter);
      signal.addEventListener("abort", onAbort);
      // For whatever came before the watch began.
      if (signal.aborted) onAbort();
      else this.ring();
    });
  }

  /** Shows `look` each change, and the journal as it is twice a second. Gives what ends that. */
  watch(look: (ledger: Ledger) => void): () => void {
    const over = new AbortController();
    const lookOn = (ledger: Ledger): boolean => {
      look(ledger);
      return false;
    };
    // A journal that cannot be read fails the work itself, at its next step.
    this.until(lookOn, over.signal).catch(() => undefined);
    return () => over.abort();
  }

  private ring(): void {
    if (this.waiters.size === 0) return;
    this.waking ??= setImmediate(() => {
      this.waking = undefined;
      let ledger: Ledger | undefined;
      for (const waiter of this.waiters) {
        try {
          waiter.look((ledger ??= this.read()));
        } catch (error) {
          waiter.fail(error);
        }
      }
    });
  }

  /** A torn line, or an event of a kind that a later release added, is passed over. */
  private parse(line: string): { event: JournalEvent; written: unknown }[] {
    if (line === "") return [];
    const written = tryParseJson(line);
    refuseNewerVersion(this.file, written, JOURNAL_VERSION);
    const event = eventSchema.safeParse(written).data;
    return event ? [{ event, written }] : [];
  }
}
