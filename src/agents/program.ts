// What the agents that are programs have in common: how they are found, started and followed.
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, sep } from "node:path";
import which from "which";
import { LONGEST_TIMER_MS } from "../runtime/local/timer.js";
import { tryParseJson } from "../syntax/json/try-parse.js";
import { shippedFile } from "../system/installation.js";
import { withoutKeys } from "../system/keys.js";
import { pathVariableIn } from "../system/processes/environment.js";
import { supervise } from "../system/processes/supervise.js";
import { withScratchFolder } from "../system/scratch-folder.js";
import {
  remarkOn,
  type AgentKind,
  type AgentProgram,
  type Assignment,
  type Duty,
  type Follower,
  type Missing,
  type ProgramResult,
  type Start,
  type Turn,
} from "./agent.js";
import { MAILBOX_VARIABLE } from "./worker-tools.js";

const KEPT_COMPLAINTS = 5;

/** The registry's entry for a program, which has the program's name. */
export function programAgent<Name extends string>(
  program: AgentProgram & { readonly file: Name },
): AgentKind<Name> {
  return {
    name: program.file,
    title: program.title,
    description: `The \`${program.file}\` program on the PATH.`,
    program,
    find({ env, model }) {
      const command = findProgram(program, env);
      if (command === undefined) return notInstalled(program);
      const advice = program.whyUnfit?.(env);
      if (advice !== undefined) return { code: "no-agent", advice };
      const takeTurn = async (run: Omit<Run, "command">, follower: Follower): Promise<Turn> =>
        turnOf(program, await runAgent(program, { ...run, command, model }, follower));
      return {
        model,
        reports: program.reports,
        work(assignment) {
          const duty = { as: "worker", assignment } as const;
          return takeTurn({ ...startOf(assignment), duty, root: assignment.root }, assignment);
        },
        design: ({ inFolder, allowance, root }) =>
          inFolder((start, follower) =>
            takeTurn({ ...start, duty: { as: "designer", allowance }, root }, follower),
          ),
      };
    },
  };
}

export function findProgram({ file }: AgentProgram, env: NodeJS.ProcessEnv): string | undefined {
  return which.sync(file, { path: env[pathVariableIn(env)], nothrow: true }) ?? undefined;
}

export function homeIn(env: NodeJS.ProcessEnv): string {
  return (process.platform === "win32" ? env.USERPROFILE : env.HOME) ?? homedir();
}

/** From the repository's top down to this folder. A program looks for its files in each. */
export function foldersFromTop(folder: string): string[] {
  const isTop = existsSync(join(folder, ".git")) || folder === dirname(folder);
  return [...(isTop ? [] : foldersFromTop(dirname(folder))), folder];
}

export function notInstalled({ title }: AgentProgram): Missing {
  return { code: "no-agent", advice: `${title} is not on the PATH: install it` };
}

export function startOf({ folder, env, brief, signal, sandbox }: Assignment): Start {
  return { cwd: folder, env, input: brief, signal, sandbox };
}

export function modelArguments(model: string | undefined): string[] {
  return model === undefined ? [] : [`--model=${model}`];
}

interface ProgramEnding {
  readonly result?: ProgramResult;
  /** The end of stderr, which explains an end that no event does. */
  readonly lastWords: string;
}

interface Run extends Start {
  readonly command: string;
  readonly duty: Duty;
  readonly root: string;
  readonly model?: string;
}

/** Runs an agent's program to its end, for a worker, the designer or an agent cell. */
export function runAgent(
  program: AgentProgram,
  { duty, root, model, ...start }: Run,
  follower: Follower,
): Promise<ProgramEnding> {
  return withScratchFolder(async (scratch) => {
    const { args, env } = program.launch(duty, { cwd: start.cwd, env: start.env, root, scratch });
    // It may have been given a key from a file, which nobody else knows to blank.
    const blanked = (text: string): string => withoutKeys(text, env);
    const read = program.reader({ ...follower, say: (text) => follower.say(blanked(text)) });
    let result: ProgramResult | undefined;
    let complaints: string[] = [];
    const { status } = await supervise({
      ...start,
      args: [...args, ...modelArguments(model)],
      env,
      onLine(line, stream) {
        if (stream === "stdout") result = read(tryParseJson(blanked(line))) ?? result;
        else complaints = withComplaint(complaints, blanked(line));
      },
    });
    return { result, lastWords: lastWordsOf(complaints, status) };
  });
}

/** Keeps the last few lines of stderr, without a stack's. */
export function withComplaint(complaints: readonly string[], line: string): string[] {
  const fresh = line.trim() === "" || /^\s+at /.test(line) ? [] : [line.trim()];
  return [...complaints, ...fresh].slice(-KEPT_COMPLAINTS);
}

export function lastWordsOf(complaints: readonly string[], status: number | null): string {
  return complaints.join(" ") || `exit status ${status ?? "none"}`;
}

function turnOf({ title }: AgentProgram, { result, lastWords }: ProgramEnding): Turn {
  if (!result) return { unavailable: `${title} ended without a result: ${lastWords}` };
  const { error, remark = remarkOn(error ?? "") } = result;
  if (remark !== undefined) return { remark };
  if (error === undefined) return {};
  return { unavailable: `${title} could not reach its model: ${error}` };
}

/** A file's name as the brief gives it. */
export function fromFolder({ folder }: Follower, path: string): string {
  return path.replace(folder + sep, "");
}

/** A user would name the conductor's server "mycelium", and two of one name may be merged. */
export const SERVER_NAME = "mycelium-cell";

/** Left alone, an agent gives up on a call within minutes. It is the launcher that ends a wait. */
export const CALL_LIMIT_MS = LONGEST_TIMER_MS;

/** How an agent's program starts the MCP server of its cell's tools. */
export function toolServerOf({ cell, mailbox, env }: Assignment): {
  command: string;
  args: string[];
  env: Record<string, string>;
} {
  // Claude Code and Gemini CLI would put a variable's value in the place of `${NAME}`.
  const id = cell.replace(/[$%]/g, encodeURIComponent);
  return {
    command: process.execPath,
    args: [shippedFile("dist/cli.js"), "mcp", `--cell=${id}`],
    env: {
      ELECTRON_RUN_AS_NODE: "1",
      [MAILBOX_VARIABLE]: mailbox,
      MYCELIUM_STEP: env.MYCELIUM_STEP ?? "",
    },
  };
}
