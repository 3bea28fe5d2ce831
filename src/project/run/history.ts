import { existsSync, mkdirSync, readdirSync, rmSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import * as z from "zod";
import { Refusal } from "../refusal.js";
import { createText, readText, replaceText } from "../text-file.js";
import { type RecordedCall, recordedCall } from "./messages.js";

const HISTORY_FOLDER = ".mycelium/history";
const HISTORY_VERSION = 1;
const MOST_RUNS = 50;
const LATEST = "last";
const BRIEF = ".brief.md";

const recordedRun = z.object({
  version: z.literal(HISTORY_VERSION),
  id: z.string(),
  workflow: z.string(),
  /** The latest call of each step, in the order in which they were made. */
  calls: z.array(recordedCall),
});

export type RecordedRun = z.output<typeof recordedRun>;

/** Keeps what each cell was given, for `replay`. The calls of a resume join those before it. */
export function record(root: string, id: string, workflow: string, calls: RecordedCall[]): void {
  const earlier = readRun(root, id)?.calls ?? [];
  const isRepeated = (call: RecordedCall): boolean =>
    calls.some(({ path }) => path.join(" ") === call.path.join(" "));
  const all = [...earlier.filter((call) => !isRepeated(call)), ...calls];
  const run: RecordedRun = { version: HISTORY_VERSION, id, workflow, calls: all };
  keep(root, `${id}.json`, JSON.stringify(run));
  for (const old of idsNewestFirst(root).slice(MOST_RUNS)) {
    for (const end of [".json", BRIEF])
      rmSync(join(root, HISTORY_FOLDER, old + end), { force: true });
  }
}

/** Gives the path of the file. */
export function keepBrief(root: string, id: string, brief: string): string {
  return keep(root, id + BRIEF, brief);
}

/** By its id, the beginning of its id, or "last". */
export function recordedRunNamed(root: string, name: string): RecordedRun {
  const ids = idsNewestFirst(root);
  const [id, another] = name === LATEST ? ids.slice(0, 1) : ids.filter((it) => it.startsWith(name));
  if (id === undefined) {
    const kept = `The last ${MOST_RUNS} of "mycelium run" are kept.`;
    throw new Refusal("unknown-name", `There is no run ${name} to replay. ${kept}`);
  }
  if (another !== undefined) {
    throw new Refusal("usage", `Give more of the run's id: "${name}" begins ${id} and ${another}.`);
  }
  const run = readRun(root, id);
  if (run) return run;
  const file = `${HISTORY_FOLDER}/${id}.json`;
  throw new Refusal("cannot-run", `${file} is damaged, or from a later release. Run it anew.`);
}

function readRun(root: string, id: string): RecordedRun | undefined {
  try {
    return recordedRun.parse(JSON.parse(readText(join(root, HISTORY_FOLDER, `${id}.json`)) ?? ""));
  } catch {
    return undefined;
  }
}

/** Runs hold real data, so they are the user's alone to read, and git never sees them. */
function keep(root: string, file: string, text: string): string {
  const folder = join(root, HISTORY_FOLDER);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  createText(join(folder, ".gitignore"), "*\n");
  replaceText(join(folder, file), text, 0o600);
  return join(folder, file);
}

function idsNewestFirst(root: string): string[] {
  const folder = join(root, HISTORY_FOLDER);
  const timeOf = (file: string): number =>
    statSync(join(folder, file), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  return (existsSync(folder) ? readdirSync(folder) : [])
    .filter((file) => file.endsWith(".json"))
    .map((file) => ({ id: basename(file, ".json"), time: timeOf(file) }))
    .sort((a, b) => b.time - a.time)
    .map(({ id }) => id);
}
