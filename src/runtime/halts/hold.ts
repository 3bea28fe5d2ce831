import { ResumeError } from "../errors.js";
import { claim } from "./claim.js";
import { readHaltedRun, storedFormOf, type SavedRun } from "./halted-run.js";
import { isAlive, ownHolder, SILENCE_MS } from "./holder.js";
import { settled, type Note, type Unfinished } from "./notes.js";
import type { Notebook } from "./progress.js";
import type { RunStore } from "./store.js";

const BEATS_WITHIN_SILENCE = 6;
const SETTLING_MS = 1000;

/** The tokens of holds that this process gave up while the store was down. */
const abandoned = new Set<string>();

export function isHeld({ holder }: SavedRun): boolean {
  return holder !== undefined && !abandoned.has(holder.token) && isAlive(holder);
}

/** A run that no living process holds. Otherwise a ResumeError. */
export async function loadFreeRun(store: RunStore, id: string): Promise<SavedRun> {
  const run = readHaltedRun(id, await store.load(id));
  if (!run.holder) return run;
  if (isHeld(run)) throw alreadyResumed(id);
  // Its holder may have written more before it died.
  const latest = readHaltedRun(id, await store.load(id));
  if (latest.holder?.token !== run.holder.token) throw alreadyResumed(id);
  return latest;
}

function alreadyResumed(id: string): ResumeError {
  return new ResumeError("already-resumed", `The run ${id} has been resumed by another caller.`);
}

/**
 * One resume's sole right to a saved run. A store's claim ends with the next save, so it only
 * settles who takes hold. From then on the run itself names its holder, and others keep off.
 */
export class Hold implements Notebook {
  private readonly holder = { ...ownHolder(), token: crypto.randomUUID() };
  private readonly notes: Note[];
  private revision: number;
  private writing: Promise<unknown> = Promise.resolve();
  private heartbeat: ReturnType<typeof setTimeout> | undefined;
  private isOver = false;

  private constructor(
    private readonly store: RunStore,
    private readonly run: SavedRun,
    /** As the resume began. */
    readonly unfinished: Unfinished,
  ) {
    this.revision = run.revision;
    this.notes = [...unfinished.notes];
  }

  static async take(store: RunStore, run: SavedRun, unfinished: Unfinished): Promise<Hold> {
    const hold = new Hold(store, run, unfinished);
    const claimed = await claim(store, run);
    // A claim that took so long may have been lifted by now.
    if (claimed === "lost" || hold.hasBeenSilent) throw alreadyResumed(run.id);
    try {
      await hold.saveNotes();
    } catch (error) {
      abandoned.add(hold.holder.token);
      // Lifts the claim, if the store is back.
      await store.save(storedFormOf(run)).catch(() => undefined);
      throw error;
    }
    if (claimed === "lifted") {
      // Two may have lifted it at once. The one that saved last has the run.
      await new Promise((resolve) => setTimeout(resolve, SETTLING_MS));
      if (!(await hold.isStored())) throw alreadyResumed(run.id);
    }
    hold.keepBeating();
    return hold;
  }

  write(...notes: Note[]): Promise<void> {
    this.notes.push(...notes);
    return this.inTurn(async () => {
      const { store, run, revision } = this;
      if (!store.append) return this.saveNotes();
      await store.append(run.id, revision, [...notes, { kind: "alive", at: Date.now() }]);
    });
  }

  /** What would be left of the resume, were it to stop now. */
  get remains(): Unfinished {
    return settled({ ...this.unfinished, notes: this.notes });
  }

  /** Saves the run at its next halt. */
  halt(halted: Pick<SavedRun, "digest" | "position">): Promise<void> {
    return this.endWith(() => this.save(halted));
  }

  remove(): Promise<void> {
    return this.endWith(() => this.store.remove(this.run.id));
  }

  /** Leaves the run for the next resume. If the store is down, the notes that it has will do. */
  async letGo(): Promise<void> {
    const save = (): Promise<void> => this.save({ unfinished: this.remains });
    await this.endWith(save).catch(() => abandoned.add(this.holder.token));
    this.end();
  }

  private keepBeating(): void {
    this.heartbeat = setTimeout(() => {
      this.keepBeating();
      // A step's own note finds out that the store is down.
      this.write().catch(() => undefined);
    }, SILENCE_MS / BEATS_WITHIN_SILENCE);
    // Only Node has this.
    (this.heartbeat as Partial<NodeJS.Timeout>).unref?.();
  }

  private endWith(write: () => Promise<void>): Promise<void> {
    return this.inTurn(async () => {
      await write();
      this.end();
    });
  }

  private end(): void {
    this.isOver = true;
    clearTimeout(this.heartbeat);
  }

  private inTurn(write: () => Promise<void>): Promise<void> {
    const turn = this.writing.then(async () => {
      await this.confirm();
      const now = Date.now();
      await write();
      this.holder.seenAt = now;
    });
    this.writing = turn.catch(() => undefined);
    return turn;
  }

  /** After a long silence, another machine may have taken this process for dead. */
  private async confirm(): Promise<void> {
    if (!this.isOver && this.hasBeenSilent && !(await this.isStored())) this.end();
    if (this.isOver) throw new Error("another resume has taken it over");
  }

  private get hasBeenSilent(): boolean {
    return Date.now() - this.holder.seenAt > SILENCE_MS / 2;
  }

  private async isStored(): Promise<boolean> {
    const stored = await this.store.load(this.run.id);
    return !!stored && readHaltedRun(this.run.id, stored).holder?.token === this.holder.token;
  }

  private saveNotes(): Promise<void> {
    const holder = { ...this.holder, seenAt: Date.now() };
    return this.save({ unfinished: { ...this.unfinished, notes: [...this.notes] }, holder });
  }

  /** Each save is a new revision, so that one who loaded the run before it cannot claim. */
  private async save(news: Partial<SavedRun>): Promise<void> {
    const { id, workflow, digest, position } = this.run;
    const revision = this.revision + 1;
    await this.store.save(storedFormOf({ id, workflow, digest, position, revision, ...news }));
    this.revision = revision;
  }
}
