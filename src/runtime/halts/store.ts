/** A halted run: plain JSON, for a store to keep as it is. */
export interface HaltedRun {
  readonly version: number;
  readonly id: string;
  /** The workflow's id. */
  readonly workflow: string;
  /** Grows as the run is saved anew. */
  readonly revision: number;
  /** Of the manifests under which it halted. */
  readonly digest: string;
  /** The runtime's own. */
  readonly position: unknown;
  /** From a store that has `append`: the items of this revision, oldest first. */
  readonly appended?: readonly unknown[];
}

/** Keeps halted runs until they are resumed. */
export interface RunStore {
  /** Replaces what is kept under the run's id, and lifts any claim on it. */
  save(run: HaltedRun): Promise<void>;
  /** Undefined where there is no such run. A claimed run is still given. */
  load(id: string): Promise<HaltedRun | undefined>;
  /** True for just one of all who claim this revision, and only while it is the latest. */
  claim(id: string, revision: number): Promise<boolean>;
  remove(id: string): Promise<void>;
  /** Adds to a saved revision, until the next save. Without it, each step saves the run whole. */
  append?(id: string, revision: number, items: readonly unknown[]): Promise<void>;
}

/** Runs are lost with the process. */
export function memoryStore(): RunStore {
  const runs = new Map<
    string,
    { json: string; revision: number; appended: string[]; isClaimed: boolean }
  >();
  return {
    save(run) {
      const { id, revision } = run;
      runs.set(id, { json: JSON.stringify(run), revision, appended: [], isClaimed: false });
      return Promise.resolve();
    },
    append(id, revision, items) {
      const run = runs.get(id);
      if (run?.revision === revision) run.appended.push(JSON.stringify(items));
      return Promise.resolve();
    },
    load(id) {
      const kept = runs.get(id);
      const run = kept && (JSON.parse(kept.json) as HaltedRun);
      if (!run || kept.appended.length === 0) return Promise.resolve(run);
      const items = kept.appended.flatMap((json) => JSON.parse(json) as unknown[]);
      return Promise.resolve({ ...run, appended: [...(run.appended ?? []), ...items] });
    },
    claim(id, revision) {
      const run = runs.get(id);
      if (run?.revision !== revision || run.isClaimed) return Promise.resolve(false);
      run.isClaimed = true;
      return Promise.resolve(true);
    },
    remove(id) {
      runs.delete(id);
      return Promise.resolve();
    },
  };
}
