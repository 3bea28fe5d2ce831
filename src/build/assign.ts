import { delimiter, join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { labelOf, OUT_OF_TURNS, type Agent, type Assignment, type Turn } from "../agents/agent.js";
import { Mailbox } from "../agents/mailbox.js";
import { MAILBOX_VARIABLE } from "../agents/worker-tools.js";
import { briefOf } from "../brief/brief.js";
import type { Task } from "../brief/role-sections.js";
import { watchingPackages } from "../gate/checks/packages.js";
import { runChecks } from "../gate/gate.js";
import { packageGuardOf } from "../gate/runners/confinement.js";
import { checksPassed, describeVerdict } from "../gate/verdict.js";
import { stageOfWorker } from "../gate/verify.js";
import { CROSS_CHECK } from "../journal/cross-check.js";
import { ROLE_AT } from "../journal/cycle.js";
import type { Allowance, Failure, Usage } from "../journal/events.js";
import { FEEDBACK_SENDER, type Message } from "../journal/message-events.js";
import { SECOND } from "../journal/roles.js";
import { outsideFolder } from "../project/build-context.js";
import { filesOfWorker, planFileOf } from "../project/cell-files.js";
import { withoutKeys } from "../system/keys.js";
import { quoted, section } from "../system/markdown.js";
import { environmentForAgent, pathVariableIn } from "../system/processes/environment.js";
import { markerOf } from "../system/processes/tree.js";
import { writeShim } from "../system/shim.js";
import { readText, replaceText } from "../system/text-file.js";
import { admit } from "./admit.js";
import { loggerOf } from "./cell-log.js";
import type { AgentResult, ClosingWords, WorkerJob } from "./job.js";
import { noteWords } from "./reflection.js";
import { withInbox, type WorkerInbox } from "./worker-inbox.js";

/** A person who ends a turn needs no other reason to leave the code as it is. */
const VOUCHED = "You were there, and said that it is done.";

/** Writes the brief, and lets a fresh worker have the worktree until it stops or its time is up. */
export async function assign(
  job: WorkerJob,
  attempt: number,
  failure: Failure | undefined,
  task?: Task,
): Promise<AgentResult> {
  const agent = job.launch.agentFor(job.cell.id, attempt, task && ROLE_AT[task.step]);
  if (!agent) return { stopped: `It needs a worker. ${failure?.summary ?? ""}`.trim() };
  return withInbox(job, agent, (inbox) => giveTurn(job, agent, { attempt, failure, task, inbox }));
}

/** The same for the second worker of a cross-check, whose job has its own folder. */
export function assignSecond(
  job: WorkerJob,
  agent: Agent,
  attempt: number,
  failure?: Failure,
): Promise<AgentResult> {
  return withInbox(job, agent, (inbox) => giveTurn(job, agent, { attempt, failure, inbox }));
}

interface TurnRequest {
  readonly attempt: number;
  readonly failure?: Failure;
  readonly task?: Task;
  readonly inbox: WorkerInbox;
}

async function giveTurn(
  job: WorkerJob,
  agent: Agent,
  { attempt, failure, task, inbox }: TurnRequest,
): Promise<AgentResult> {
  const { context, cell, worktree, launch } = job;
  const brief = withoutKeys(briefFor(job, agent, failure, task), context.env);
  replaceText(worktree.briefFile, brief);
  const allowance = await admit(job, agent, attempt);
  if (typeof allowance === "string") return { stopped: allowance };
  const say = loggerOf(context, cell.id, "launcher");
  const as = agent.role ? `${agent.role}, ` : "";
  say(`${as}attempt ${attempt} of ${launch.attempts}, by ${labelOf(agent)}, on ${worktree.branch}`);

  const closing: ClosingWords = { lessons: [] };
  const files = filesOfWorker(cell, agent.role).map((file) => join(worktree.folder, file));
  const found = files.map((file) => readText(file));
  const told = context.journal.read().mail.about(cell.id).length;
  const turn = await runWithinLimits(job, agent, {
    attempt,
    task,
    inbox,
    brief,
    allowance,
    closing,
  });
  if (!worktree.exists()) return { stopped: "Its worktree was deleted." };
  if (turn.setUpFault !== undefined && files.every((file, at) => readText(file) === found[at]))
    return { stopped: turn.setUpFault };
  if (turn.unavailable === undefined) {
    const { remark } = turn;
    const note = context.journal.read().mail.about(cell.id).slice(told).findLast(isWorkersNote);
    const whyUnchanged = agent.isAttended ? VOUCHED : (closing.whyUnchanged ?? note?.text);
    context.journal.append({ type: "finished", cell: cell.id, remark, whyUnchanged });
    return { remark, closing };
  }
  // The second may have a command of its own, whose outage says nothing of the first's.
  if (agent.role === SECOND) return { stopped: withoutKeys(turn.unavailable, context.env) };
  // The first launcher to meet an outage words it for all.
  const message = launch.run.outageOf(agent) ?? withoutKeys(turn.unavailable, context.env);
  context.journal.append({ type: "outage", agent: labelOf(agent), message });
  return { stopped: message };
}

function isWorkersNote({ kind, from }: Message): boolean {
  return kind === "note" && from !== FEEDBACK_SENDER;
}

/** The two workers of a cross-check share what the user has answered, and none of each other's notes. */
function isFor(isSecond: boolean, { kind, from, answer }: Message): boolean {
  if (from === CROSS_CHECK) return answer?.result === "answered";
  return kind === "question" || (from === SECOND) === isSecond;
}

function briefFor(
  { context, cell, contractChange, change, inPlace }: WorkerJob,
  agent: Agent,
  failure: Failure | undefined,
  task: Task | undefined,
): string {
  const isSecond = agent.role === SECOND;
  const history = (!isSecond && context.journal.read().jobOf(cell.id)?.history) || [];
  // A role learns only from the reverts that led up to its turn.
  const failed = task ? history.slice(history.findLastIndex((one) => !one.failure) + 1) : history;
  const brief = briefOf(cell, context.around, {
    program: "mycelium",
    failure,
    isSecond,
    contractChange: isSecond ? undefined : contractChange,
    change,
    mustChange: context.journal.read().jobOf(cell.id)?.request !== undefined,
    messages: context.journal
      .read()
      .mail.about(cell.id)
      .filter((one) => isFor(isSecond, one)),
    mayAsk: !agent.isPerson,
    sharedFolder: isSecond ? undefined : inPlace?.section(),
    task,
    reflections: failure && failed.flatMap(({ reflection }) => reflection ?? []),
  });
  const notes = context.journal.read().jobOf(cell.id)?.notes ?? [];
  if (notes.length === 0) return brief;
  const lead = "The user has seen the work on this cell, and asks this of you:";
  return `${brief}\n${section("Notes from the user", lead, ...notes.map(quoted))}\n`;
}

interface Briefing extends TurnRequest {
  readonly brief: string;
  readonly allowance: Allowance;
  /** Filled in as the worker speaks. */
  readonly closing: ClosingWords;
}

/** Runs the agent, and ends it at a limit or at a person's word. What it wrote is still judged. */
async function runWithinLimits(
  job: WorkerJob,
  agent: Agent,
  { attempt, task, inbox, brief, allowance, closing }: Briefing,
): Promise<Turn> {
  const { context, cell, worktree } = job;
  const { journal } = context;
  const cut = new AbortController();
  let ending: Turn = {};
  const end = (remark?: string): void => {
    ending = { remark };
    cut.abort();
  };
  const minutes = context.project.settings.attemptMinutes;
  const deadline = agent.isAttended ? Infinity : inbox.now() + minutes * 60_000;
  const unwatch = journal.watch((ledger) => {
    if (!worktree.exists() || ledger.jobOf(cell.id)?.saidDone || inbox.dismissesAgent) end();
    else if (inbox.now() > deadline) end(`The agent was stopped after ${minutes} minutes.`);
  });
  const mailbox = new Mailbox(inbox.receive);

  let usage: Usage = {};
  const say = loggerOf(context, cell.id, "agent");
  const { folder, briefFile } = worktree;
  const signal = AbortSignal.any([context.signal, cut.signal]);
  // The agents that we know keep to their folder by their own means, which a sandbox could break.
  const wantsGuard = agent.isScript && !context.project.settings.sandbox.agent;
  const guard = wantsGuard ? packageGuardOf(context.project, context.env) : undefined;
  const assignment: Assignment = {
    ...{ cell: cell.id, brief, allowance, folder, briefFile, signal },
    ...{ usersPath: context.env.PATH, waitsFor: context.waitsFor },
    sandbox: context.project.settings.sandbox.agent ?? guard,
    root: context.project.root,
    files: filesOfWorker(cell, agent.role),
    env: { ...environmentOf(job, agent, attempt, task), [MAILBOX_VARIABLE]: mailbox.folder },
    mailbox: mailbox.folder,
    whyHidden: (file) => whyHidden(job, file),
    async runTests() {
      const checkout = { around: context.around, folder, env: context.env, signal };
      const verdict = await runChecks({
        ...checkout,
        cell,
        stage: stageOfWorker(folder, task?.step),
      });
      const report = describeVerdict(verdict, checksPassed(cell, verdict.checks));
      return { summary: verdict.failure?.summary ?? "passes", report };
    },
    say(text) {
      say(text);
      if (!agent.isAttended)
        noteWords(closing, withoutKeys(stripVTControlCharacters(text), context.env));
    },
    meter(more) {
      const before = JSON.stringify(usage);
      usage = { ...usage, ...more };
      if (JSON.stringify(usage) === before) return;
      journal.append({ type: "usage", cell: cell.id, attempt, usage });
      if ((usage.turns ?? 0) > (allowance.turns ?? Infinity)) end(OUT_OF_TURNS);
    },
  };
  try {
    const work = (): Promise<Turn> => agent.work(assignment);
    return await (guard ? work() : watchingPackages(context.project, work));
  } catch (error) {
    if (!cut.signal.aborted || context.signal.aborted) throw error;
    return ending;
  } finally {
    for (const receipt of mailbox.close()) inbox.delivered(receipt);
    unwatch();
  }
}

function whyHidden({ context, cell }: WorkerJob, file: string): string | undefined {
  const isOwn = Object.values(cell.files).includes(file);
  if (!isOwn && context.cellPaths.has(context.repository.prefix + file)) {
    return "That file belongs to another cell. Your brief has all that you need.";
  }
  const { copy } = context.project.settings;
  const isPrivate = copy.some((copied) => `${file}/`.startsWith(`${copied}/`));
  return isPrivate ? "That file is private to this machine." : undefined;
}

function environmentOf(
  { context, cell, worktree, ticket }: WorkerJob,
  { role }: Agent,
  attempt: number,
  task: Task | undefined,
): NodeJS.ProcessEnv {
  const programs = outsideFolder(context, "bin");
  writeShim(programs);
  const pathName = pathVariableIn(context.env);
  return {
    ...environmentForAgent(context.env),
    [pathName]: [programs, context.env[pathName]].filter(Boolean).join(delimiter),
    // By this, a later launcher finds an agent that outlived both its launcher and the watchdog.
    [markerOf(ticket)]: "1",
    PWD: worktree.folder,
    MYCELIUM_CELL: cell.id,
    MYCELIUM_CELL_FILE: cell.files.source,
    MYCELIUM_TEST_FILE: cell.files.test,
    MYCELIUM_BRIEF_FILE: worktree.briefFile,
    MYCELIUM_ATTEMPT: String(attempt),
    MYCELIUM_ROLE: role,
    MYCELIUM_STEP: task?.step,
    MYCELIUM_BEHAVIOUR: task?.left[0]?.title,
    MYCELIUM_PLAN_FILE: task && planFileOf(cell),
  };
}
