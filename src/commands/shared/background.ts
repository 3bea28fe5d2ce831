import { setTimeout as delay } from "node:timers/promises";
import * as z from "zod";
import { findRepository } from "../../git/repository.js";
import { journalOf, type Journal } from "../../journal/journal.js";
import type { Ledger } from "../../journal/ledger.js";
import { startTask } from "../../journal/tasks/start.js";
import { tasksOf, type Need, type Task } from "../../journal/tasks/task.js";
import { projectRootOf } from "../../project/root.js";
import { adviceOnDone, adviceOnMessages } from "../../status/advice.js";
import { Refusal, type NextStep } from "../../system/refusal.js";
import type { Command, Result, Shell, TaskState } from "../command.js";
import { parseInput, resultOfError } from "../execute.js";

const POLL_MS = 50;
const LINES_IN_A_RESULT = 20;
/** How long a launch may take to refuse, or to show that it is under way. */
const START_SECONDS = 10;

interface Patience {
  /** Without this, until the task ends. */
  readonly seconds?: number;
  /** Stop waiting at the first line of progress too. */
  readonly untilUnderWay?: boolean;
  /** The cursor of an earlier answer. */
  readonly after?: number;
}

/**
 * Runs a command as a task. The answer is its own result if it ends within `seconds`, and else its
 * id. Without `seconds`, that comes as soon as the command is under way, so a refusal is not missed.
 */
export async function executeAsTask(
  command: Command,
  input: unknown,
  shell: Shell,
  seconds?: number,
): Promise<Result> {
  try {
    parseInput(command, input);
    const { cwd, env, hasLittleRoom } = shell;
    const root = rootAround(cwd);
    const task = await startTask(command.name, input, { root, cwd, env, hasLittleRoom });
    const patience = { seconds: seconds ?? START_SECONDS, untilUnderWay: seconds === undefined };
    const { task: state, ...result } = await follow(task, patience, shell);
    if (state?.status === "running") {
      // Whoever gave up on this call has no id to cancel it by.
      if (shell.signal.aborted) task.cancel();
      return { ...result, task: state };
    }
    task.forget();
    return result;
  } catch (error) {
    return resultOfError(error, command);
  }
}

/** Outside a project, the folder itself has the tasks. */
function rootAround(cwd: string): string {
  return projectRootOf(cwd) ?? cwd;
}

export function tasksAround(cwd: string): ReturnType<typeof tasksOf> {
  return tasksOf(rootAround(cwd));
}

export function taskNamed(id: string | undefined, cwd: string): Task {
  const tasks = tasksAround(cwd).map(({ task }) => task);
  const task =
    id === undefined
      ? (tasks.find((one) => one.isRunning()) ?? tasks[0])
      : tasks.find((one) => one.id === id);
  if (task) return task;
  throw new Refusal(
    "unknown-name",
    `This project has no task${id === undefined ? "" : ` ${id}`}.`,
    [{ command: "mycelium tasks", why: "lists the commands that were run in the background" }],
  );
}

export async function follow(
  task: Task,
  patience: Patience,
  { cwd, signal, report }: Shell,
): Promise<Result> {
  const journal = await journalAround(cwd);
  const deadline = performance.now() + (patience.seconds ?? Infinity) * 1000;
  const command = task.record()?.command ?? "";
  let cursor = patience.after ?? 0;
  let progress: string[] = [];
  for (;;) {
    // Asked first, so that the lines that came before an end or a need are not missed.
    const isRunning = task.isRunning();
    const needs = task.needs();
    const fresh = task.progressAfter(cursor);
    for (const line of fresh.lines) report(line);
    cursor = fresh.cursor;
    progress = [...progress, ...fresh.lines].slice(-LINES_IN_A_RESULT);

    const state = { id: task.id, command, progress, cursor };
    if (!isRunning) return { ...resultOf(task, progress), task: { ...state, status: "ended" } };
    const isUnderWay = patience.untilUnderWay && progress.length > 0;
    // Where the work waits for the caller, the caller must not go on waiting for it.
    const ledger = journal?.read();
    const questions = ledger?.mail.open().filter(({ kind }) => kind === "question") ?? [];
    const unseen = needs.filter((need) => need.cursor > (patience.after ?? 0));
    const hasAsked = questions.some(({ id }) => isAmong(unseen, { kind: "answer", id }));
    const yours = ledger && cellLeftToPerson(ledger, needs);
    const isStuck = hasAsked || (yours !== undefined && patience.seconds === undefined);
    if (isUnderWay || isStuck || signal.aborted || performance.now() >= deadline) {
      const first = [...adviceOnMessages(questions), ...(yours ? [adviceOnDone(yours)] : [])];
      return stillRunning({ ...state, status: "running" }, first);
    }
    await delay(POLL_MS);
  }
}

function resultOf(task: Task, progress: readonly string[]): Result {
  const result = task.result() as Result | undefined;
  if (result) return result;
  const message = [`The process of ${task.id} ended without a result.`, ...progress].join("\n");
  return resultOfError(new Error(message));
}

async function journalAround(cwd: string): Promise<Journal | undefined> {
  const root = projectRootOf(cwd);
  return root === undefined ? undefined : journalOf(root, await findRepository(root));
}

/** A cell that a person is to write, once no other work can go on without them. */
function cellLeftToPerson(ledger: Ledger, needs: readonly Need[]): string | undefined {
  const live = ledger.allJobs().filter((job) => ledger.isLive(job));
  if (live.some(({ phase, saidDone }) => phase !== "waiting" || saidDone)) return undefined;
  return live.map(({ start }) => start.cell).find((id) => isAmong(needs, { kind: "cell", id }));
}

function isAmong(needs: readonly Need[], { kind, id }: Need): boolean {
  return needs.some((need) => need.kind === kind && need.id === id);
}

function stillRunning(task: TaskState, first: readonly NextStep[]): Result {
  const next = [
    ...first,
    { command: `mycelium wait ${task.id} --after ${task.cursor}`, why: "gives its result" },
    { command: `mycelium cancel ${task.id}`, why: "stops it, and keeps all edits" },
  ];
  return { ok: true, data: {}, findings: [], next, task };
}

/** The data of whichever command the task ran. */
export const anyData = z.looseObject({});
