import { copyFileSync, existsSync, mkdirSync, readdirSync, statSync, symlinkSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { parseEnv } from "node:util";
import { parse } from "jsonc-parser";
import { stringify } from "smol-toml";
import * as z from "zod";
import { readText, replaceText } from "../system/text-file.js";
import type { Assignment, Duty, Follower, Launch, ProgramResult, Surroundings } from "./agent.js";
import {
  CALL_LIMIT_MS,
  fromFolder,
  homeIn,
  programAgent,
  SERVER_NAME,
  toolServerOf,
} from "./program.js";

/** It may edit files. Nobody is there to allow anything else. */
const EDITS_ONLY = ["--output-format=stream-json", "--skip-trust", "--approval-mode=auto_edit"];
const [FOLDER, SETTINGS] = [".gemini", "settings.json"];
/** What else Gemini CLI looks for in a home. */
const BESIDE = [".env", ".agents"];
/** The variables of a `.env` that are Gemini's. The rest are the application's secrets. */
const SIGN_IN =
  /^(GEMINI_(API_KEY|MODEL)|GOOGLE_(API_KEY|APPLICATION_CREDENTIALS|(CLOUD|GENAI|GEMINI|VERTEX)_\w+))$/;

/** Rules for its policy engine, at priorities above those that the user's settings get. */
const SHELL = "run_shell_command";
const NO_OTHER_TOOLS = {
  toolName: [SHELL, "web_fetch", "google_web_search"],
  decision: "deny",
  priority: 997,
};
const TEST_COMMAND = [
  { toolName: SHELL, commandPrefix: "mycelium test", decision: "allow", priority: 998 },
  // Its output may be joined, but not sent to a file. The pattern is held against JSON.
  {
    toolName: SHELL,
    commandRegex: String.raw`mycelium test[^"\\<>]* 2>&1"`,
    allowRedirection: true,
    decision: "allow",
    priority: 999,
  },
];

export const gemini = programAgent({
  title: "Gemini CLI",
  file: "gemini",
  settingsFolder: FOLDER,
  reports: ["turns"],
  launch,
  reader,
});

function launch(duty: Duty, { root, env, scratch }: Surroundings): Launch {
  const own = env.GEMINI_CLI_HOME ?? homeIn(env);
  const isWorker = duty.as === "worker";
  const policy = join(scratch, "policy.toml");
  replaceText(policy, stringify({ rule: [NO_OTHER_TOOLS, ...(isWorker ? TEST_COMMAND : [])] }));
  // To name a policy is to leave the user's out, which may forbid more.
  const policies = [policy, join(own, FOLDER, "policies")].filter((path) => existsSync(path));
  return {
    args: [
      ...EDITS_ONLY,
      ...policies.map((path) => `--policy=${path}`),
      `--allowed-mcp-server-names=${SERVER_NAME}`,
    ],
    env: {
      ...signInAround(root),
      ...env,
      ...(isWorker && { GEMINI_CLI_HOME: homeFor(duty.assignment, own, scratch) }),
    },
  };
}

/** Gemini CLI takes the nearest `.env`. The project's is not in a worktree, since git ignores it. */
function signInAround(folder: string): NodeJS.ProcessEnv {
  const text = readText(join(folder, FOLDER, ".env")) ?? readText(join(folder, ".env"));
  if (text === undefined) return folder === dirname(folder) ? {} : signInAround(dirname(folder));
  const found = Object.entries(parseEnv(text) as Record<string, string>);
  return Object.fromEntries(
    found
      .filter(([name, value]) => SIGN_IN.test(name) && value !== "")
      .map(([name, value]) => [
        name,
        name.endsWith("_CREDENTIALS") ? resolve(folder, value) : value,
      ]),
  );
}

const settingsSchema = z.looseObject({ mcpServers: z.looseObject({}).optional() }).catch({});

/**
 * A home for one turn, which is the user's with the cell's tools added. Gemini CLI takes no server
 * by a flag, heeds system settings only where root owns them, and a project's would be in the diff.
 */
function homeFor(assignment: Assignment, own: string, scratch: string): string {
  const home = join(scratch, "home");
  mkdirSync(join(home, FOLDER), { recursive: true });
  const kept = existsSync(join(own, FOLDER)) ? readdirSync(join(own, FOLDER)) : [];
  const inside = kept.filter((name) => name !== SETTINGS).map((name) => join(FOLDER, name));
  for (const file of [...inside, ...BESIDE]) link(join(own, file), join(home, file));

  const written = readText(join(own, FOLDER, SETTINGS)) ?? "{}";
  const settings = settingsSchema.parse(parse(written));
  const server = { ...toolServerOf(assignment), trust: true, timeout: CALL_LIMIT_MS };
  const mcpServers = { ...settings.mcpServers, [SERVER_NAME]: server };
  replaceText(join(home, FOLDER, SETTINGS), JSON.stringify({ ...settings, mcpServers }));
  return home;
}

/** Windows lets anyone link a folder, but not a file. */
function link(target: string, path: string): void {
  const found = statSync(target, { throwIfNoEntry: false });
  if (found?.isFile() && process.platform === "win32") copyFileSync(target, path);
  else if (found) symlinkSync(target, path, "junction");
}

const resultSchema = z.object({
  type: z.literal("result"),
  status: z.string(),
  error: z.object({ type: z.string().optional(), message: z.string() }).optional(),
  stats: z.object({ input_tokens: z.int(), output_tokens: z.int() }).optional(),
});

const eventSchema = z.discriminatedUnion("type", [
  z.object({ type: z.literal("message"), role: z.literal("assistant"), content: z.string() }),
  z.object({
    type: z.literal("tool_use"),
    tool_name: z.string(),
    parameters: z.object({ file_path: z.string(), command: z.string() }).partial().catch({}),
  }),
  z.object({ type: z.literal("tool_result") }),
  resultSchema,
]);

function reader(follower: Follower): (json: unknown) => ProgramResult | undefined {
  const { say, meter } = follower;
  let [turns, isReplying, pieces] = [0, false, ""];
  return (json) => {
    const event = eventSchema.safeParse(json).data;
    if (!event) return undefined;
    const wasReplying = isReplying;
    isReplying = event.type === "message" || event.type === "tool_use";
    if (isReplying && !wasReplying) meter({ turns: ++turns });
    // Text comes in pieces. A key that is split between two would not be blanked.
    if (event.type === "message") {
      pieces += event.content;
      return undefined;
    }
    const text = pieces;
    pieces = "";
    say(text);
    if (event.type === "tool_use") {
      const { file_path, command = "" } = event.parameters;
      say(`${event.tool_name} ${fromFolder(follower, file_path ?? command)}`);
    }
    if (event.type !== "result") return undefined;
    meter({ inputTokens: event.stats?.input_tokens, outputTokens: event.stats?.output_tokens });
    return resultOf(event, text);
  };
}

function resultOf({ status, error }: z.output<typeof resultSchema>, text: string): ProgramResult {
  if (status === "success") return { text };
  const isEarly = !error || /TurnLimited|ToolExecution/.test(error.type ?? "");
  const remark = isEarly ? `The agent stopped early. ${error?.message ?? ""}`.trim() : undefined;
  return { text, error: error?.message, remark };
}
