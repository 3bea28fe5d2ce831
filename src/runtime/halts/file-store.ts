import { randomUUID } from "node:crypto";
import { mkdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { ResumeError } from "../errors.js";
import type { HaltedRun, RunStore } from "./store.js";

export const RUNS_FOLDER = ".mycelium/runs";

const RUN_ID = /^[\w-]{1,100}$/;

/**
 * Keeps each run as `<id>.json`, in a folder that git ignores. While a resume is under way there is
 * also an `<id>.<revision>.claim`; if its process dies, deleting that file frees the run.
 */
export function fileStore(folder: string = RUNS_FOLDER): RunStore {
  const root = resolve(folder);
  const fileOf = (id: string, suffix = "json"): string => {
    if (!RUN_ID.test(id)) throw new RangeError(`${JSON.stringify(id)} is not the id of a run.`);
    return join(root, `${id}.${suffix}`);
  };
  const dropClaim = (id: string, revision: number): Promise<void> =>
    rm(fileOf(id, `${revision}.claim`), { force: true });

  const store: RunStore = {
    async save(run) {
      const isNew = (await mkdir(root, { recursive: true, mode: 0o700 })) !== undefined;
      if (isNew) await writeFile(join(root, ".gitignore"), "*\n");
      const draft = fileOf(run.id, `${randomUUID()}.draft`);
      await writeFile(draft, `${JSON.stringify(run, null, 2)}\n`, { mode: 0o600, flush: true });
      await rename(draft, fileOf(run.id));
      await Promise.all([dropClaim(run.id, run.revision - 1), dropClaim(run.id, run.revision)]);
    },
    async load(id) {
      if (!RUN_ID.test(id)) return undefined;
      const text = await orIf("ENOENT", undefined, readFile(fileOf(id), "utf8"));
      try {
        return text === undefined ? undefined : (JSON.parse(text) as HaltedRun);
      } catch {
        throw new ResumeError("unreadable", `The saved run ${fileOf(id)} is not JSON.`);
      }
    },
    async claim(id, revision) {
      const isLatest = async (): Promise<boolean> => (await store.load(id))?.revision === revision;
      if (!(await isLatest())) return false;
      const created = writeFile(fileOf(id, `${revision}.claim`), "", { flag: "wx" });
      if (
        !(await orIf(
          "EEXIST",
          false,
          created.then(() => true),
        ))
      )
        return false;
      // An earlier claim may have come and gone since the first look.
      if (await isLatest()) return true;
      await dropClaim(id, revision);
      return false;
    },
    async remove(id) {
      const run = await store.load(id);
      await rm(fileOf(id), { force: true });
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
