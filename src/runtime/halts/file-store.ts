import { ResumeError } from "../errors.js";
import { nodeModule, workingFolder } from "../node.js";
import type { HaltedRun, RunStore } from "./store.js";

export const RUNS_FOLDER = ".mycelium/runs";

const RUN_ID = /^[\w-]{1,100}$/;

const fs = (): typeof import("node:fs/promises") => nodeModule("node:fs").promises;

/**
 * Keeps each run as `<id>.json`, in a folder that git ignores. While a resume is under way there is
 * also an `<id>.<revision>.claim`; if its process dies, deleting that file frees the run.
 */
export function fileStore(folder: string = RUNS_FOLDER): RunStore {
  const cwd = workingFolder();
  const pathOf = (file: string): string => nodeModule("node:path").resolve(cwd, folder, file);
  const fileOf = (id: string, suffix = "json"): string => {
    if (!RUN_ID.test(id)) throw new RangeError(`${JSON.stringify(id)} is not the id of a run.`);
    return pathOf(`${id}.${suffix}`);
  };
  const dropClaim = (id: string, revision: number): Promise<void> =>
    fs().rm(fileOf(id, `${revision}.claim`), { force: true });

  const store: RunStore = {
    async save(run) {
      const isNew = (await fs().mkdir(pathOf("."), { recursive: true, mode: 0o700 })) !== undefined;
      if (isNew) await fs().writeFile(pathOf(".gitignore"), "*\n");
      const draft = fileOf(run.id, `${crypto.randomUUID()}.draft`);
      await fs().writeFile(draft, `${JSON.stringify(run, null, 2)}\n`, {
        mode: 0o600,
        flush: true,
      });
      await fs().rename(draft, fileOf(run.id));
      await Promise.all([dropClaim(run.id, run.revision - 1), dropClaim(run.id, run.revision)]);
    },
    async load(id) {
      if (!RUN_ID.test(id)) return undefined;
      const text = await orIf("ENOENT", undefined, fs().readFile(fileOf(id), "utf8"));
      try {
        return text === undefined ? undefined : (JSON.parse(text) as HaltedRun);
      } catch {
        throw new ResumeError("unreadable", `The saved run ${fileOf(id)} is not JSON.`);
      }
    },
    async claim(id, revision) {
      const isLatest = async (): Promise<boolean> => (await store.load(id))?.revision === revision;
      if (!(await isLatest())) return false;
      const created = fs().writeFile(fileOf(id, `${revision}.claim`), "", { flag: "wx" });
      const isCreated = created.then(() => true);
      if (!(await orIf("EEXIST", false, isCreated))) return false;
      // An earlier claim may have come and gone since the first look.
      if (await isLatest()) return true;
      await dropClaim(id, revision);
      return false;
    },
    async remove(id) {
      const run = await store.load(id);
      await fs().rm(fileOf(id), { force: true });
      if (run) await dropClaim(id, run.revision);
    },
  };
  return store;
}

async function orIf<T, U>(code: string, fallback: U, action: Promise<T>): Promise<T | U> {
  try {
    return await action;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === code) return fallback;
    throw error;
  }
}
