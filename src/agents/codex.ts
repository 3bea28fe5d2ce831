import * as z from "zod";
import { isKeyVariable } from "../system/keys.js";
import type { Assignment, Follower, ProgramResult } from "./agent.js";
import { CALL_LIMIT_MS, fromFolder, programAgent, SERVER_NAME, toolServerOf } from "./program.js";

const HEADLESS = ["exec", "--json", "--sandbox=workspace-write"];
const IN_ANY_FOLDER = [...HEADLESS, "--skip-git-repo-check"];
/** Its own ten are few on a machine that is busy with other workers. */
const STARTUP_SECONDS = 60;

export const codex = programAgent({
  title: "Codex",
  file: "codex",
  settingsFolder: ".codex",
  reports: ["turns"],
  // A login shell would set its own PATH, which has no `mycelium` on it.
  asWorker: (assignment) => ({
    args: [...HEADLESS, "-c", "allow_login_shell=false", ...toolArguments(assignment), "-"],
  }),
  asDesigner: () => IN_ANY_FOLDER,
  asAgentCell: IN_ANY_FOLDER,
  reader,
});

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

/** Codex does not say where one reply ends, so each of its tool calls counts as a turn. */
function reader(follower: Follower): (json: unknown) => ProgramResult | undefined {
  const { say, meter } = follower;
  let [turns, text] = [0, ""];
  return (json) => {
    const event = eventSchema.safeParse(json).data;
    if (event?.type === "turn.failed") return { text, error: event.error.message };
    if (event?.type === "turn.completed") {
      meter({ inputTokens: event.usage.input_tokens, outputTokens: event.usage.output_tokens });
      return { text };
    }
    if (event) {
      say(describeItem(event.item, follower));
      if (event.item.type === "agent_message") text = event.item.text;
      else meter({ turns: ++turns });
    }
    return undefined;
  };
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
