// What the agents that are programs have in common: how they are found, started and followed.
import { sep } from "node:path";
import which from "which";
import { LONGEST_TIMER_MS } from "../runtime/local/timer.js";
import { tryParseJson } from "../syntax/json/try-parse.js";
import { shippedFile } from "../system/installation.js";
import { pathVariableIn } from "../system/processes/environment.js";
import { supervise, type Program } from "../system/processes/supervise.js";
import {
  CONTEXT_FULL,
  isContextFull,
  type AgentKind,
  type AgentProgram,
  type Assignment,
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
      const takeTurn = async (
        start: Start,
        args: readonly string[],
        follower: Follower,
      ): Promise<Turn> =>
        turnOf(program, await runAgent(program, { ...start, command, args, model }, follower));
      return {
        model,
        reports: program.reports,
        work(assignment) {
          const { args, env: added } = program.asWorker(assignment);
          const start = { ...startOf(assignment), env: { ...assignment.env, ...added } };
          return takeTurn(start, args, assignment);
        },
        design: ({ inFolder, allowance }) =>
          inFolder((start, follower) => takeTurn(start, program.asDesigner(allowance), follower)),
      };
    },
  };
}

export function findProgram({ file }: AgentProgram, env: NodeJS.ProcessEnv): string | undefined {
  return which.sync(file, { path: env[pathVariableIn(env)], nothrow: true }) ?? undefined;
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

/** Runs an agent's program to its end, for a worker, the designer or an agent cell. */
export async function runAgent(
  program: AgentProgram,
  { args = [], model, env, ...rest }: Program & { readonly model?: string },
  follower: Follower,
): Promise<ProgramEnding> {
  const read = program.reader(follower);
  let result: ProgramResult | undefined;
  let complaints: string[] = [];
  const { status } = await supervise({
    ...rest,
    args: [...args, ...modelArguments(model)],
    env: program.environment?.(env) ?? env,
    onLine(line, stream) {
      if (stream === "stdout") {
        result = read(tryParseJson(line)) ?? result;
      } else if (line.trim() !== "" && !/^\s+at /.test(line)) {
        complaints = [...complaints, line.trim()].slice(-KEPT_COMPLAINTS);
      }
    },
  });
  return { result, lastWords: complaints.join(" ") || `exit status ${status ?? "none"}` };
}

function turnOf({ title }: AgentProgram, { result, lastWords }: ProgramEnding): Turn {
  if (!result) return { unavailable: `${title} ended without a result: ${lastWords}` };
  const { error, remark } = result;
  if (remark !== undefined) return { remark };
  if (error === undefined) return {};
  if (isContextFull(error)) return { remark: CONTEXT_FULL };
  return { unavailable: `${title} could not reach its model: ${error}` };
}

/** A file's name as the brief gives it. */
export function fromFolder({ folder }: Follower, path: string): string {
  return path.replace(folder + sep, "");
}

/** The name that a user would give the conductor's server, which a worker's thereby replaces. */
export const SERVER_NAME = "mycelium";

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
