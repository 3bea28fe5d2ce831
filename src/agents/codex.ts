import * as z from "zod";
import { isPlainObject } from "../schema/json-equality.js";
import { isKeyVariable } from "../system/keys.js";
import type { Assignment, Duty, Follower, Launch, ProgramResult, Surroundings } from "./agent.js";
import { codexHome, configIn, keyFor, serversTurnedOff, whyReadOnly } from "./codex-config.js";
import { CALL_LIMIT_MS, fromFolder, programAgent, SERVER_NAME, toolServerOf } from "./program.js";

/** A rule of the user's that allows a command would run it outside the sandbox. */
const HEADLESS = ["exec", "--json", "--sandbox=workspace-write", "--ignore-rules"];
/** Its own ten are few on a machine that is busy with other workers. */
const STARTUP_SECONDS = 60;

export const codex = programAgent({
  title: "Codex",
  file: "codex",
  settingsFolder: ".codex",
  reports: ["turns"],
  whyUnfit: (env) => whyReadOnly(configIn(codexHome(env)), process.platform),
  launch,
  reader,
});

function launch(duty: Duty, { cwd, env }: Surroundings): Launch {
  const isWorker = duty.as === "worker";
  const own = isWorker ? { [SERVER_NAME]: serverOf(duty.assignment) } : {};
  // Servers, apps and plugins all work outside the sandbox.
  const settings = {
    mcp_servers: { ...serversTurnedOff(cwd, env), ...own },
    "features.apps": false,
    "features.plugins": false,
    // A login shell would set its own PATH, which has no `mycelium` on it.
    ...(isWorker && { allow_login_shell: false }),
  };
  const overrides = Object.entries(settings).map(([key, value]) => `${key}=${inlineToml(value)}`);
  return {
    args: [
      ...HEADLESS,
      ...overrides.flatMap((override) => ["-c", override]),
      isWorker ? "-" : "--skip-git-repo-check",
    ],
    env: { ...env, ...keyFor(env) },
  };
}

/** TOML reads JSON's strings, numbers and lists as they are, but spells a table its own way. */
function inlineToml(value: unknown): string {
  if (!isPlainObject(value)) return JSON.stringify(value);
  const pairs = Object.entries(value).map(
    ([key, one]) => `${JSON.stringify(key)}=${inlineToml(one)}`,
  );
  return `{${pairs.join(",")}}`;
}

function serverOf(assignment: Assignment): object {
  return {
    ...toolServerOf(assignment),
    // Codex gives a server only the variables that are named, and a cell's tests may need any.
    env_vars: Object.keys(assignment.env).filter((name) => !isKeyVariable(name)),
    enabled: true,
    startup_timeout_sec: STARTUP_SECONDS,
    tool_timeout_sec: Math.floor(CALL_LIMIT_MS / 1000),
    default_tools_approval_mode: "approve",
  };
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
