import { appendFileSync, mkdirSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { briefOf } from "../authoring/brief/brief.js";
import { slugOf } from "../project/cell-files.js";
import type { Failure } from "../project/journal/events.js";
import { environmentForAgent, withoutKeys } from "../project/processes/environment.js";
import { writeShim } from "../project/shim.js";
import { replaceText } from "../project/text-file.js";
import type { Turn } from "./agents/agent.js";
import type { Shift } from "./build-steps.js";
import type { Job } from "./job.js";
import { outsideFolder } from "./workshop.js";

const WORKTREE_WATCH_MS = 500;

/** Writes the brief, and lets a fresh worker have the worktree until it stops or its time is up. */
export async function assign(
  job: Job,
  attempt: number,
  failure: Failure | undefined,
): Promise<Shift> {
  const { workshop, cell, worktree, crew, contractChange } = job;
  const { agent } = crew;
  const { folder, briefFile } = worktree;
  const brief = briefOf(cell, workshop.around, {
    program: "mycelium",
    failure,
    contractChange,
    change: crew.change,
  });
  replaceText(briefFile, brief);
  workshop.journal.append({
    type: "phase",
    cell: cell.id,
    phase: agent.name === "me" ? "waiting" : "agent",
    attempt,
  });

  const minutes = workshop.project.settings.attemptMinutes;
  const cut = new AbortController();
  const timer = agent.name === "me" ? undefined : setTimeout(() => cut.abort(), minutes * 60_000);
  const watch = setInterval(() => {
    if (!worktree.exists()) cut.abort();
  }, WORKTREE_WATCH_MS);
  const signal = AbortSignal.any([workshop.signal, cut.signal]);
  const assignment = { workshop, cell, folder, brief, briefFile, signal };
  let turn: Turn;
  try {
    turn = await agent.work({ ...assignment, env: environmentOf(job, attempt), say: voiceOf(job) });
  } catch (error) {
    if (!cut.signal.aborted) throw error;
    turn = { remark: `The agent was stopped after ${minutes} minutes.` };
  } finally {
    clearTimeout(timer);
    clearInterval(watch);
  }
  if (turn.usage)
    workshop.journal.append({ type: "usage", cell: cell.id, attempt, usage: turn.usage });
  if (!worktree.exists()) return { stopped: "Its worktree was deleted." };
  if (turn.unavailable === undefined) return { remark: turn.remark };
  crew.unavailable = withoutKeys(turn.unavailable, workshop.env);
  return { stopped: crew.unavailable };
}

function environmentOf({ workshop, cell, worktree }: Job, attempt: number): NodeJS.ProcessEnv {
  const programs = outsideFolder(workshop, "bin");
  writeShim(programs);
  // Windows spells it Path.
  const pathName =
    Object.keys(workshop.env).find((name) => name.toUpperCase() === "PATH") ?? "PATH";
  return {
    ...environmentForAgent(workshop.env),
    [pathName]: [programs, workshop.env[pathName]].filter(Boolean).join(delimiter),
    PWD: worktree.folder,
    MYCELIUM_CELL: cell.id,
    MYCELIUM_CELL_FILE: cell.files.source,
    MYCELIUM_TEST_FILE: cell.files.test,
    MYCELIUM_BRIEF_FILE: worktree.briefFile,
    MYCELIUM_ATTEMPT: String(attempt),
  };
}

/** What the agent says is shown and logged, as plain text and without any key. */
function voiceOf({ workshop, cell }: Job): (text: string) => void {
  const log = join(dirname(workshop.journal.file), "logs", `${slugOf(cell.id)}.log`);
  mkdirSync(dirname(log), { recursive: true });
  return (text) => {
    const plain = withoutKeys(stripVTControlCharacters(text), workshop.env);
    for (const line of plain.split(/\r?\n/).filter((line) => line.trim() !== "")) {
      appendFileSync(log, `${line}\n`);
      workshop.report(`${cell.id} │ ${line}`);
    }
  };
}
