import { EventEmitter, once } from "node:events";
import { appendFileSync, mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import * as z from "zod";
import { recordsFolderOf, type Repository } from "../git/repository.js";
import { tryParseJson } from "../syntax/json/try-parse.js";
import { whenFound } from "../system/folder-watch.js";
import { refuseNewerVersion } from "../system/format-version.js";
import { withoutKeys } from "../system/keys.js";
import { stateFolderOf } from "../system/state-folder.js";
import { readBytes } from "../system/text-file.js";
import { eventSchema, JOURNAL_VERSION, type JournalEvent } from "./events.js";
import { Ledger } from "./ledger.js";

const POLL_MS = 100;
const timed = z.object({ at: z.string() });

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
  private readonly changes = new EventEmitter().setMaxListeners(0);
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
    this.changes.emit("change");
  }

  /** Resolves once the condition holds. It polls, since a process that dies writes nothing. */
  async until(holds: (ledger: Ledger) => boolean, signal: AbortSignal): Promise<void> {
    signal.throwIfAborted();
    while (!holds(this.read())) {
      const timer = setTimeout(() => this.changes.emit("change"), POLL_MS);
      try {
        await once(this.changes, "change", { signal });
      } finally {
        clearTimeout(timer);
      }
    }
  }

  /** Sleeps until `find` finds something. The system wakes it when any process writes an event. */
  whenWritten<T>(find: (ledger: Ledger) => T | undefined, signal: AbortSignal): Promise<T> {
    mkdirSync(dirname(this.file), { recursive: true });
    return whenFound(dirname(this.file), () => find(this.read()), signal);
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
