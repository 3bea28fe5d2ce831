import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import which from "which";
import type { Agent, AgentRequest, Reply, VerifyRequest } from "../../runtime/prompts/types.js";
import { tryParseJson } from "../../syntax/json/try-parse.js";
import { isKeyVariable, withoutKeys } from "../../system/keys.js";
import type { Program, RunProgram } from "../../system/processes/run-program.js";
import { AGENT_PROGRAMS, type Account, type AgentProgramName } from "./agent-programs.js";
import type { CodingAgentOptions } from "./options.js";
import { paidFor } from "./paid-for.js";

/** How the agent's process, and that of the command that verifies its work, are run. */
export type Runners = Readonly<Record<"work" | "verify", RunProgram>>;

type Place = Pick<Program, "cwd" | "env">;

const NAMES = Object.keys(AGENT_PROGRAMS) as AgentProgramName[];
const KEPT_OUTPUT = 64_000;

/** Throws where there is no such agent here. */
export function openAgent(options: CodingAgentOptions, runners: Runners): Agent {
  const place = { cwd: resolve(options.folder ?? "."), env: options.env ?? process.env };
  const verify: Agent["verify"] = (request) => verifyIn(place, runners.verify, request);
  const { command } = options;
  if (command !== undefined) {
    return { verify, work: (request) => workByCommand(command, place, runners.work, request) };
  }
  const found = findProgram(options.agent, place.env);
  return {
    verify,
    work: ({ model = options.model, ...request }) =>
      workByProgram(found, place, runners.work, { ...request, model }),
  };
}

interface Found {
  readonly name: AgentProgramName;
  readonly file: string;
}

function findProgram(wanted: AgentProgramName | undefined, env: NodeJS.ProcessEnv): Found {
  const names = NAMES.filter((name) => (wanted ?? name) === name);
  if (names.length === 0) throw new Error(`its agent must be one of ${NAMES.join(", ")}.`);
  for (const name of names) {
    const file = which.sync(name, { path: env.PATH ?? env.Path, nothrow: true });
    if (file) return { name, file };
  }
  const titles = names.map((name) => AGENT_PROGRAMS[name].title).join(" or ");
  throw new Error(`no coding agent is on the PATH. Install ${titles}.`);
}

async function workByProgram(
  { name, file }: Found,
  { cwd, env }: Place,
  run: RunProgram,
  { prompt, model, signal, onUsage }: AgentRequest,
): Promise<Reply> {
  const program = AGENT_PROGRAMS[name];
  const account: Account = { text: "", usage: {} };
  let complaints = "";
  const running = run({
    command: file,
    args: [...program.args, ...(model === undefined ? [] : [`--model=${model}`])],
    cwd,
    // Left to itself, Claude Code retries a refused key for three minutes.
    env: { CLAUDE_CODE_MAX_RETRIES: "4", ...env, CLAUDECODE: undefined },
    // These programs take a prompt that starts with a slash for a command of their own.
    input: `Your task:\n\n${prompt}`,
    signal,
    onLine(line, stream) {
      if (stream === "stdout") Object.assign(account, program.read(tryParseJson(line), account));
      else complaints = `${complaints} ${line.trim()}`.slice(-500);
    },
  });
  const { status } = await paidFor(running, signal, () => onUsage(account.usage));
  if (account.hasEnded && account.error === undefined) return { text: account.text };
  const why = account.error ?? (complaints.trim() || `exit status ${status ?? "none"}`);
  throw new Error(withoutKeys(`${program.title} could not work: ${why}`, env));
}

async function workByCommand(
  command: string,
  { cwd, env }: Place,
  run: RunProgram,
  { cell, prompt, signal, onUsage }: AgentRequest,
): Promise<Reply> {
  const output = { stdout: "", stderr: "" };
  const running = run({
    command,
    cwd,
    env: { ...env, MYCELIUM_CELL: cell },
    input: prompt,
    signal,
    onLine: (line, stream) => (output[stream] = `${output[stream]}${line}\n`.slice(-KEPT_OUTPUT)),
  });
  const { status } = await paidFor(running, signal, () => onUsage({}));
  if (status === 0) return { text: output.stdout };
  const message = `the agent's command ended with status ${status ?? "none"}. ${output.stderr.slice(-500)}`;
  throw new Error(withoutKeys(message.trim(), env));
}

/** The run's data is in files, and never in the command. What the agent wrote gets no key. */
async function verifyIn(
  { cwd, env }: Place,
  run: RunProgram,
  { cell, command, input, output: result, signal }: VerifyRequest,
): ReturnType<Agent["verify"]> {
  const folder = await mkdtemp(join(tmpdir(), "mycelium-verify-"));
  try {
    const files = {
      MYCELIUM_INPUT_FILE: join(folder, "input.json"),
      MYCELIUM_OUTPUT_FILE: join(folder, "output.json"),
    };
    await writeFile(files.MYCELIUM_INPUT_FILE, JSON.stringify(input));
    await writeFile(files.MYCELIUM_OUTPUT_FILE, JSON.stringify(result));
    const harmless = Object.entries(env).filter(([name]) => !isKeyVariable(name));
    let output = "";
    const { status } = await run({
      command,
      cwd,
      env: { ...Object.fromEntries(harmless), ...files, MYCELIUM_CELL: cell, NO_COLOR: "1" },
      signal,
      onLine: (line) => (output = `${output}${line}\n`.slice(-KEPT_OUTPUT)),
    });
    return { passed: status === 0, output: withoutKeys(output, env) };
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
