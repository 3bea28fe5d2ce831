import { ResumeError } from "../errors.js";
import { nodeModule, workingFolder } from "../node.js";
import { holderShape, isAlive, ownHolder } from "./holder.js";
import type { HaltedRun, RunStore } from "./store.js";

export const RUNS_FOLDER = ".mycelium/runs";

const RUN_ID = /^[\w-]{1,100}$/;
const DURABLY = { mode: 0o600, flush: true };

const fs = (): typeof import("node:fs/promises") => nodeModule("node:fs").promises;

/**
 * Keeps each run as `<id>.json`, in a folder that git ignores. What is appended to it lies in
 * `<id>.<revision>.notes`, and a claim is a file that names its process.
 */
export function fileStore(folder: string = RUNS_FOLDER): RunStore {
  const cwd = workingFolder();
  const pathOf = (file: string): string => nodeModule("node:path").resolve(cwd, folder, file);
  const fileOf = (id: string, suffix = "json"): string => {
    if (!RUN_ID.test(id)) throw new RangeError(`${JSON.stringify(id)} is not the id of a run.`);
    return pathOf(`${id}.${suffix}`);
  };
  const claimOf = (id: string, revision: number): string => fileOf(id, `${revision}.claim`);
  const notesOf = (id: string, revision: number): string => fileOf(id, `${revision}.notes`);
  /** Two, since a process may have been killed before it came to this. */
  const dropBefore = (id: string, revision: number): Promise<unknown> =>
    Promise.all(
      [revision - 1, revision - 2].flatMap((old) => [
        fs().rm(notesOf(id, old), { force: true }),
        dropClaim(claimOf(id, old)),
      ]),
    );
  const read = async (id: string): Promise<HaltedRun | undefined> => {
    if (!RUN_ID.test(id)) return undefined;
    const text = await orIf("ENOENT", undefined, fs().readFile(fileOf(id), "utf8"));
    try {
      return text === undefined ? undefined : (JSON.parse(text) as HaltedRun);
    } catch {
      throw new ResumeError("unreadable", `The saved run ${fileOf(id)} is not JSON.`);
    }
  };

  return {
    async save(run) {
      const isNew = (await fs().mkdir(pathOf("."), { recursive: true, mode: 0o700 })) !== undefined;
      if (isNew) await fs().writeFile(pathOf(".gitignore"), "*\n");
      const draft = fileOf(run.id, "draft");
      await fs().writeFile(draft, `${JSON.stringify(run, null, 2)}\n`, DURABLY);
      // First, or a claim that follows the rename at once would be lifted.
      await dropClaim(claimOf(run.id, run.revision));
      await fs().rename(draft, fileOf(run.id));
      await dropBefore(run.id, run.revision);
    },
    async append(id, revision, items) {
      await fs().appendFile(notesOf(id, revision), `\n${JSON.stringify(items)}`, DURABLY);
    },
    async load(id) {
      const run = await read(id);
      const notes =
        run && (await orIf("ENOENT", "", fs().readFile(notesOf(id, run.revision), "utf8")));
      if (!notes) return run;
      const appended = notes.split("\n").flatMap((line) => unlessTorn(line) ?? []);
      return { ...run, appended: [...(run.appended ?? []), ...appended] };
    },
    async claim(id, revision) {
      const isLatest = async (): Promise<boolean> => (await read(id))?.revision === revision;
      if (!(await isLatest()) || !(await takeClaim(claimOf(id, revision)))) return false;
      // An earlier claim may have come and gone since the first look.
      if (await isLatest()) return true;
      await dropClaim(claimOf(id, revision));
      return false;
    },
    async remove(id) {
      const run = await read(id);
      await fs().rm(fileOf(id), { force: true });
      await Promise.all([
        fs().rm(fileOf(id, "draft"), { force: true }),
        run && dropBefore(id, run.revision + 1),
      ]);
    },
  };
}

/** Two who found a claim dead could not both replace it safely, so they race for its successor. */
const successorOf = (claim: string): string => `${claim}+`;

async function takeClaim(file: string): Promise<boolean> {
  const { readFileSync, statSync, writeFileSync } = nodeModule("node:fs");
  // At one go, so that a kill can hardly fall between the file and its text.
  const create = (): boolean => {
    writeFileSync(file, JSON.stringify(ownHolder()), { flag: "wx" });
    return true;
  };
  const isDead = (): boolean => {
    const holder = holderShape.safeParse(unlessTorn(readFileSync(file, "utf8"))).data;
    return !isAlive(holder ?? { seenAt: statSync(file).mtimeMs });
  };
  if (await orIf("EEXIST", false, Promise.resolve().then(create))) return true;
  const isFree = await orIf("ENOENT", false, Promise.resolve().then(isDead));
  return isFree && takeClaim(successorOf(file));
}

async function dropClaim(file: string): Promise<void> {
  if ((await orIf("ENOENT", "absent", fs().unlink(file))) !== "absent") {
    await dropClaim(successorOf(file));
  }
}

/** Undefined for text that a kill has cut short. */
function unlessTorn(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    return undefined;
  }
}

async function orIf<T, U>(code: string, fallback: U, action: Promise<T>): Promise<T | U> {
  try {
    return await action;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === code) return fallback;
    throw error;
  }
}
