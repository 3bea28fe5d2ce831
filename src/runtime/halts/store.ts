/** A halted run: plain JSON, for a store to keep as it is. */
export interface HaltedRun {
  readonly version: number;
  readonly id: string;
  /** The workflow's id. */
  readonly workflow: string;
  /** How often the run has halted. */
  readonly revision: number;
  /** Of the manifests under which it halted. */
  readonly digest: string;
  /** The runtime's own. */
  readonly position: unknown;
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
}

/** Runs are lost with the process. */
export function memoryStore(): RunStore {
  const runs = new Map<string, { json: string; revision: number; isClaimed: boolean }>();
  return {
    save(run) {
      runs.set(run.id, { json: JSON.stringify(run), revision: run.revision, isClaimed: false });
      return Promise.resolve();
    },
    load(id) {
      const json = runs.get(id)?.json;
      return Promise.resolve(json === undefined ? undefined : (JSON.parse(json) as HaltedRun));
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
