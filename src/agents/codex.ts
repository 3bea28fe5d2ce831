import * as z from "zod";
import { isKeyVariable } from "../system/keys.js";
import type { Program } from "../system/processes/supervise.js";
import type { Agent, Assignment, Follower, Turn } from "./agent.js";
import { CONTEXT_FULL, followEvents, fromFolder, isContextFull, programOf } from "./program.js";
import { CALL_LIMIT_MS, SERVER_NAME, toolServerOf } from "./tool-server.js";

const itemSchema = z.discriminatedUnion("type", [
  z.object({ type: z.literal("agent_message"), text: z.string() }),
  z.object({ type: z.literal("command_execution"), command: z.string() }),
  z.object({ type: z.literal("file_change"), changes: z.array(z.object({ path: z.string() })) }),
  z.object({ type: z.literal("mcp_tool_call"), tool: z.string() }),
  z.object({ type: z.literal("web_search"), query: z.string() }),
]);

const eventSchema = z.discriminatedUnion("type", [
  z.object({ type: z.literal("item.completed"), item: itemSchema }),
  z.object({
    type: z.literal("turn.completed"),
    usage: z.object({ input_tokens: z.int(), output_tokens: z.int() }),
  }),
  z.object({ type: z.literal("turn.failed"), error: z.object({ message: z.string() }) }),
]);

/** A login shell would set its own PATH, which has no `mycelium` on it. */
const ARGUMENTS = ["exec", "--json", "-s", "workspace-write", "-c", "allow_login_shell=false"];

/** Its own ten are few on a machine that is busy with other workers. */
const STARTUP_SECONDS = 60;

/** Codex does not say where one reply ends, so each of its tool calls counts as a turn. */
export function codexAgent(program: string, model: string | undefined): Agent {
  const args = [...ARGUMENTS, ...(model === undefined ? [] : [`--model=${model}`])];
  return {
    name: "codex",
    model,
    reports: ["turns"],
    work(assignment) {
      const all = [...args, ...toolArguments(assignment), "-"];
      return followCodex(programOf(assignment, program, all), assignment);
    },
  };
}

/** Each value is TOML, which reads JSON's strings, numbers and lists as they are. */
function toolArguments(assignment: Assignment): string[] {
  const { env, ...program } = toolServerOf(assignment);
  const settings = {
    ...program,
    ...Object.fromEntries(Object.entries(env).map(([name, value]) => [`env.${name}`, value])),
    // Codex gives a server only the variables that are named, and a cell's tests may need any.
    env_vars: Object.keys(assignment.env).filter((name) => !isKeyVariable(name)),
    enabled: true,
    startup_timeout_sec: STARTUP_SECONDS,
    tool_timeout_sec: Math.floor(CALL_LIMIT_MS / 1000),
    default_tools_approval_mode: "approve",
  };
  return Object.entries(settings).flatMap(([key, value]) => [
    "-c",
    `mcp_servers.${SERVER_NAME}.${key}=${JSON.stringify(value)}`,
  ]);
}

export async function followCodex(run: Program, follower: Follower): Promise<Turn> {
  const { say, meter } = follower;
  let turns = 0;
  let turn: Turn | undefined;
  const lastWords = await followEvents(run, eventSchema, (event) => {
    if (event.type === "item.completed") {
      say(describeItem(event.item, follower));
      if (event.item.type !== "agent_message") meter({ turns: ++turns });
    } else if (event.type === "turn.completed") {
      meter({ inputTokens: event.usage.input_tokens, outputTokens: event.usage.output_tokens });
      turn = {};
    } else {
      turn = isContextFull(event.error.message)
        ? { remark: CONTEXT_FULL }
        : { unavailable: `Codex could not reach its model: ${event.error.message}` };
    }
  });
  return turn ?? { unavailable: `Codex ended without a result: ${lastWords}` };
}

function describeItem(item: z.output<typeof itemSchema>, follower: Follower): string {
  switch (item.type) {
    case "agent_message":
      return item.text;
    case "command_execution":
      return `Run ${item.command}`;
    case "file_change":
      return `Write ${item.changes.map(({ path }) => fromFolder(follower, path)).join(", ")}`;
    case "mcp_tool_call":
      return `Call ${item.tool}`;
    case "web_search":
      return `Search ${item.query}`;
  }
}
