import { delimiter } from "node:path";
import { briefOf } from "../authoring/brief/brief.js";
import { quoted, section } from "../authoring/brief/markdown.js";
import type { Allowance, Failure, Usage } from "../project/journal/events.js";
import { environmentForAgent, pathVariableIn } from "../project/processes/environment.js";
import { withoutKeys } from "../project/processes/keys.js";
import { LONGEST_TIMER_MS } from "../project/processes/supervise.js";
import { markerOf } from "../project/processes/tree.js";
import { writeShim } from "../project/shim.js";
import { replaceText } from "../project/text-file.js";
import { admit } from "./admit.js";
import { type Agent, type Assignment, labelOf, OUT_OF_TURNS, type Turn } from "./agents/agent.js";
import type { Shift } from "./build-steps.js";
import { voiceOf } from "./cell-log.js";
import type { Job } from "./job.js";
import { outsideFolder } from "./workshop.js";

const WATCH_MS = 200;

/** Writes the brief, and lets a fresh worker have the worktree until it stops or its time is up. */
export async function assign(
  job: Job,
  attempt: number,
  failure: Failure | undefined,
): Promise<Shift> {
  const { workshop, cell, worktree, crew } = job;
  const agent = crew.agentFor(cell.id, attempt);
  if (!agent) return { stopped: `It needs a worker. ${failure?.summary ?? ""}`.trim() };
  const brief = withoutKeys(briefFor(job, failure), workshop.env);
  replaceText(worktree.briefFile, brief);
  const allowance = await admit(job, agent, attempt);
  if (typeof allowance === "string") return { stopped: allowance };
  const say = voiceOf(workshop, cell.id, "launcher");
  say(`attempt ${attempt} of ${crew.attempts}, by ${labelOf(agent)}, on ${worktree.branch}`);

  const turn = await oversee(job, agent, { attempt, brief, allowance });
  if (!worktree.exists()) return { stopped: "Its worktree was deleted." };
  if (turn.unavailable === undefined) return { remark: turn.remark };
  // The first launcher to meet an outage words it for all.
  const message = crew.run.outageOf(agent) ?? withoutKeys(turn.unavailable, workshop.env);
  workshop.journal.append({ type: "outage", agent: labelOf(agent), message });
  return { stopped: message };
}

function briefFor(
  { workshop, cell, contractChange, change }: Job,
  failure: Failure | undefined,
): string {
  const brief = briefOf(cell, workshop.around, {
    program: "mycelium",
    failure,
    contractChange,
    change,
  });
  const notes = workshop.journal.read().jobOf(cell.id)?.notes ?? [];
  if (notes.length === 0) return brief;
  const lead = "The user has seen the work in your two files, and asks this of you:";
  return `${brief}\n${section("Notes from the user", lead, ...notes.map(quoted))}\n`;
}

/** Runs the agent, and ends it at a limit or at a person's word. What it wrote is still judged. */
async function oversee(
  job: Job,
  agent: Agent,
  { attempt, brief, allowance }: { attempt: number; brief: string; allowance: Allowance },
): Promise<Turn> {
  const { workshop, cell, worktree } = job;
  const { journal } = workshop;
  const cut = new AbortController();
  let ending: Turn = {};
  const end = (remark?: string): void => {
    ending = { remark };
    cut.abort();
  };
  const minutes = workshop.project.settings.attemptMinutes;
  const timer = setTimeout(
    () => agent.isAttended ?? end(`The agent was stopped after ${minutes} minutes.`),
    Math.min(minutes * 60_000, LONGEST_TIMER_MS),
  );
  const watch = setInterval(() => {
    if (!worktree.exists() || journal.read().jobOf(cell.id)?.saidDone) end();
  }, WATCH_MS);

  let usage: Usage = {};
  const assignment: Assignment = {
    ...{ workshop, cell, brief, allowance, folder: worktree.folder, briefFile: worktree.briefFile },
    env: environmentOf(job, attempt),
    signal: AbortSignal.any([workshop.signal, cut.signal]),
    say: voiceOf(workshop, cell.id, "agent"),
    meter(more) {
      const before = JSON.stringify(usage);
      usage = { ...usage, ...more };
      if (JSON.stringify(usage) === before) return;
      journal.append({ type: "usage", cell: cell.id, attempt, usage });
      if ((usage.turns ?? 0) > (allowance.turns ?? Infinity)) end(OUT_OF_TURNS);
    },
  };
  try {
    return await agent.work(assignment);
  } catch (error) {
    if (!cut.signal.aborted || workshop.signal.aborted) throw error;
    return ending;
  } finally {
    clearTimeout(timer);
    clearInterval(watch);
  }
}

function environmentOf(
  { workshop, cell, worktree, ticket }: Job,
  attempt: number,
): NodeJS.ProcessEnv {
  const programs = outsideFolder(workshop, "bin");
  writeShim(programs);
  const pathName = pathVariableIn(workshop.env);
  return {
    ...environmentForAgent(workshop.env),
    [pathName]: [programs, workshop.env[pathName]].filter(Boolean).join(delimiter),
    // By this, a later launcher finds an agent that outlived both its launcher and the watchdog.
    [markerOf(ticket)]: "1",
    PWD: worktree.folder,
    MYCELIUM_CELL: cell.id,
    MYCELIUM_CELL_FILE: cell.files.source,
    MYCELIUM_TEST_FILE: cell.files.test,
    MYCELIUM_BRIEF_FILE: worktree.briefFile,
    MYCELIUM_ATTEMPT: String(attempt),
  };
}
