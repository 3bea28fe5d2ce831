import { writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import type { Usage } from "../../journal/events.js";
import type { Agent, AgentRequest, Reply, VerifyRequest } from "../../runtime/prompts/types.js";
import { isKeyVariable, withoutKeys } from "../../system/keys.js";
import { supervise, type Program } from "../../system/processes/supervise.js";
import { withScratchFolder } from "../../system/scratch-folder.js";
import type { AgentProgram } from "../agent.js";
import { findProgram, runAgent } from "../program.js";
import { PROGRAMS } from "../programs.js";
import type { CodingAgentOptions } from "./options.js";
import { paidFor } from "./paid-for.js";

type Enclosure = Pick<Program, "sandbox" | "guard">;
type Place = Enclosure & Pick<Program, "cwd" | "env">;

const KEPT_OUTPUT = 64_000;

/** `around` is for the agent's process, and for that of the command that verifies its work. */
export function openAgent(
  options: Omit<CodingAgentOptions, "agent"> & { readonly agent?: string },
  around: Readonly<Record<"work" | "verify", Enclosure>>,
): Agent {
  const shared = { cwd: resolve(options.folder ?? "."), env: options.env ?? process.env };
  const place = { ...shared, ...around.work };
  const verify: Agent["verify"] = (request) => verifyIn({ ...shared, ...around.verify }, request);
  const { command } = options;
  if (command !== undefined) {
    return { verify, work: (request) => workByCommand(command, place, request) };
  }
  const found = requireProgram(options.agent, place.env);
  return {
    verify,
    work: ({ model = options.model, ...request }) =>
      workByProgram(found, place, { ...request, model }),
  };
}

interface Found {
  readonly program: AgentProgram;
  readonly command: string;
}

function requireProgram(wanted: string | undefined, env: NodeJS.ProcessEnv): Found {
  const programs = PROGRAMS.filter(({ file }) => (wanted ?? file) === file);
  if (programs.length === 0) {
    throw new Error(`its agent must be one of ${PROGRAMS.map(({ file }) => file).join(", ")}.`);
  }
  for (const program of programs) {
    const command = findProgram(program, env);
    if (command !== undefined) return { program, command };
  }
  const titles = programs.map(({ title }) => title).join(" or ");
  throw new Error(`no coding agent is on the PATH. Install ${titles}.`);
}

async function workByProgram(
  { program, command }: Found,
  place: Place,
  { prompt, model, signal, onUsage }: AgentRequest,
): Promise<Reply> {
  let usage: Usage = {};
  // These programs take a prompt that starts with a slash for a command of their own.
  const input = `Your task:\n\n${prompt}`;
  const running = runAgent(
    program,
    { ...place, command, duty: { as: "agent-cell" }, root: place.cwd, model, input, signal },
    { folder: place.cwd, say: () => undefined, meter: (more) => (usage = { ...usage, ...more }) },
  );
  const { result, lastWords } = await paidFor(running, signal, () => {
    const { inputTokens, outputTokens, costUsd } = usage;
    onUsage({ inputTokens, outputTokens, costUsd });
  });
  if (result && (result.error ?? result.remark) === undefined) return { text: result.text };
  const why = result?.error ?? lastWords;
  throw new Error(withoutKeys(`${program.title} could not work: ${why}`, place.env));
}

async function workByCommand(
  command: string,
  { env, ...place }: Place,
  { cell, prompt, signal, onUsage }: AgentRequest,
): Promise<Reply> {
  const output = { stdout: "", stderr: "" };
  const running = supervise({
    command,
    ...place,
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
function verifyIn(
  { env, ...place }: Place,
  { cell, command, input, output: result, signal }: VerifyRequest,
): ReturnType<Agent["verify"]> {
  return withScratchFolder(async (folder) => {
    const files = {
      MYCELIUM_INPUT_FILE: join(folder, "input.json"),
      MYCELIUM_OUTPUT_FILE: join(folder, "output.json"),
    };
    await writeFile(files.MYCELIUM_INPUT_FILE, JSON.stringify(input));
    await writeFile(files.MYCELIUM_OUTPUT_FILE, JSON.stringify(result));
    const harmless = Object.entries(env).filter(([name]) => !isKeyVariable(name));
    const { status, output } = await supervise({
      command,
      ...place,
      env: { ...Object.fromEntries(harmless), ...files, MYCELIUM_CELL: cell, NO_COLOR: "1" },
      signal,
    });
    return { passed: status === 0, output: withoutKeys(output, env) };
  });
}
