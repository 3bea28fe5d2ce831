import { appendFileSync, existsSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { tryParseJson } from "../../syntax/json/try-parse.js";
import { withoutKeys } from "../../system/keys.js";
import { processIdentity } from "../../runtime/processes/identity-shape.js";
import { isRunning } from "../../system/processes/identity.js";
import { stateFolderOf } from "../../system/state-folder.js";
import { readBytes, readText, replaceText } from "../../system/text-file.js";

const recordSchema = z.object({
  command: z.string(),
  startedAt: z.iso.datetime(),
  process: processIdentity,
});
export type TaskRecord = z.output<typeof recordSchema>;

/** What work cannot go on without: the answer to a question, or a cell that a person writes. */
const needSchema = z.object({ kind: z.enum(["answer", "cell"]), id: z.string() });
export type Need = z.output<typeof needSchema>;
/** `cursor` is how far the progress had come when it arose. */
const notedNeedSchema = needSchema.extend({ cursor: z.int() });
export type NotedNeed = z.output<typeof notedNeedSchema>;

/** A reader that has fallen far behind gets only the end of the progress. */
const MOST_BYTES_READ = 64_000;
const ENDED_TASKS_KEPT = 50;

/**
 * A command that runs in a process of its own, and outlives whoever started it.
 * Its folder is all that is known of it, so any process can follow it or cancel it.
 */
export class Task {
  readonly folder: string;
  readonly progressFile: string;

  constructor(
    readonly id: string,
    root: string,
  ) {
    this.folder = join(tasksFolderOf(root), id);
    this.progressFile = join(this.folder, "progress.log");
  }

  record(): TaskRecord | undefined {
    return recordSchema.safeParse(this.readJson("task.json")).data;
  }

  begin(record: TaskRecord): void {
    replaceText(join(this.folder, "task.json"), JSON.stringify(record));
  }

  /** Undefined while it runs, and where its process was killed. */
  result(): unknown {
    return this.readJson("result.json");
  }

  end(result: object): void {
    replaceText(join(this.folder, "result.json"), withoutKeys(JSON.stringify(result), process.env));
  }

  isRunning(): boolean {
    const record = this.record();
    return !!record && !existsSync(join(this.folder, "result.json")) && isRunning(record.process);
  }

  report(line: string): void {
    appendFileSync(this.progressFile, `${withoutKeys(line, process.env)}\n`);
  }

  /** The whole lines that were reported past this cursor, and the cursor past them. */
  progressAfter(cursor: number): { lines: string[]; cursor: number } {
    const size = this.progressSize();
    if (size <= cursor) return { lines: [], cursor };
    const from = Math.max(cursor, size - MOST_BYTES_READ);
    const bytes = readBytes(this.progressFile, from);
    const end = bytes.lastIndexOf("\n") + 1;
    const lines = bytes.toString("utf8", 0, end).split("\n").slice(0, -1);
    return { lines: from > cursor ? lines.slice(1) : lines, cursor: from + end };
  }

  waitForCaller(need: Need): void {
    const needs = [...this.needs(), { ...need, cursor: this.progressSize() }];
    replaceText(join(this.folder, "needs.json"), JSON.stringify(needs));
  }

  /** All that it has waited for. The journal tells which of them are met. */
  needs(): NotedNeed[] {
    return z.array(notedNeedSchema).safeParse(this.readJson("needs.json")).data ?? [];
  }

  /** A file and not a signal, which Windows cannot catch and a reused process id would misdirect. */
  cancel(): void {
    writeFileSync(join(this.folder, "cancelled"), "");
  }

  isCancelled(): boolean {
    return existsSync(join(this.folder, "cancelled"));
  }

  forget(): void {
    rmSync(this.folder, { recursive: true, force: true });
  }

  private progressSize(): number {
    return statSync(this.progressFile, { throwIfNoEntry: false })?.size ?? 0;
  }

  private readJson(name: string): unknown {
    return tryParseJson(readText(join(this.folder, name)) ?? "");
  }
}

/** The tasks of the project at this root, the latest first. */
export function tasksOf(root: string): (TaskRecord & { task: Task })[] {
  const folder = tasksFolderOf(root);
  return (existsSync(folder) ? readdirSync(folder) : [])
    .map((id) => new Task(id, root))
    .flatMap((task) => {
      const record = task.record();
      return record ? { ...record, task } : [];
    })
    .sort((a, b) => b.startedAt.localeCompare(a.startedAt));
}

export function forgetOldTasks(root: string): void {
  const ended = tasksOf(root).filter(({ task }) => !task.isRunning());
  for (const { task } of ended.slice(ENDED_TASKS_KEPT)) task.forget();
}

function tasksFolderOf(root: string): string {
  return join(stateFolderOf(root), "tasks");
}
