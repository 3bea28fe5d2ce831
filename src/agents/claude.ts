// Claude Code, on the user's own sign-in or key.
import { existsSync } from "node:fs";
import { dirname, join, sep } from "node:path";
import * as z from "zod";
import type { Allowance, Usage } from "../journal/events.js";
import { shippedFile } from "../system/installation.js";
import { supervise } from "../system/processes/supervise.js";
import { lendTerminal } from "../system/processes/terminal.js";
import { replaceText } from "../system/text-file.js";
import {
  DECLINED,
  OUT_OF_MONEY,
  OUT_OF_TURNS,
  type AgentKind,
  type AgentProgram,
  type Assignment,
  type Duty,
  type Follower,
  type Launch,
  type ProgramResult,
  type Surroundings,
  type Turn,
} from "./agent.js";
import { usersSettings } from "./claude-settings.js";
import {
  CALL_LIMIT_MS,
  findProgram,
  foldersFromTop,
  fromFolder,
  modelArguments,
  notInstalled,
  programAgent,
  startOf,
  toolServerOf,
} from "./program.js";

const HEADLESS = ["-p", "--output-format", "stream-json", "--verbose"];
/** It reads no settings but ours, and then no CLAUDE.md but that of a folder that is added. */
const ISOLATED = [...HEADLESS, "--setting-sources=", "--strict-mcp-config", "--add-dir=."];
/** With no shell and no server. Its own tools keep to its folder. */
const EDITS_ONLY = ["--permission-mode", "acceptEdits"];
/** In a terminal, this server takes the place of the conductor's, which has the same name. */
const SERVER_NAME = "mycelium";
/** Left to itself, Claude Code retries a refused key for three minutes. */
const RETRIES = "4";

const program = {
  title: "Claude Code",
  file: "claude" as const,
  settingsFolder: ".claude",
  reports: ["turns", "costUsd"],
  launch,
  reader,
} satisfies AgentProgram;

export const claude: AgentKind<"claude"> = {
  ...programAgent(program),
  rank: { work: 1, design: 2 },
};

export const interactiveClaude: AgentKind<"claude-interactive"> = {
  name: "claude-interactive",
  title: "Claude Code, interactive",
  description: "The same, with its own interface in the cell's terminal.",
  isAttended: true,
  withoutTerminal: claude,
  find({ env, model }) {
    const command = findProgram(program, env);
    if (command === undefined) return notInstalled(program);
    return { model, reports: [], work: (assignment) => workInTerminal(command, model, assignment) };
  },
};

function launch(duty: Duty, surroundings: Surroundings): Launch {
  const { env, scratch } = surroundings;
  const user = usersSettings(surroundings);
  const own = duty.as === "worker" ? cellSettings(duty.assignment) : undefined;
  const permissions = { ...own?.permissions, deny: user.deny };
  return {
    args: [
      ...ISOLATED,
      ...argumentsFor(duty, scratch),
      ...settingsArguments({ ...user.kept, ...own, permissions }, scratch),
      ...(user.instructions ? ["--append-system-prompt-file", user.instructions] : []),
    ],
    env: environmentFor({
      CLAUDE_CODE_MAX_RETRIES: RETRIES,
      ...env,
      ...user.env,
      CLAUDE_CODE_ADDITIONAL_DIRECTORIES_CLAUDE_MD: "1",
    }),
  };
}

function argumentsFor(duty: Duty, scratch: string): string[] {
  switch (duty.as) {
    case "worker":
      return [
        ...["--permission-mode", "dontAsk", "--tools", "Read,Write,Edit,Bash"],
        ...foldersAbove(duty.assignment.folder).map((folder) => `--add-dir=${folder}`),
        ...limitArguments(duty.assignment.allowance),
        serverArgument(duty.assignment, scratch),
      ];
    case "designer":
      return [...EDITS_ONLY, "--tools=Read,Write,Edit", ...limitArguments(duty.allowance)];
    case "agent-cell":
      return [...EDITS_ONLY, "--tools=Read,Write,Edit,Glob,Grep"];
  }
}

/** Leaving it starts the gate. */
async function workInTerminal(
  command: string,
  model: string | undefined,
  assignment: Assignment,
): Promise<Turn> {
  const folder = dirname(assignment.briefFile);
  const args = [
    serverArgument(assignment, folder),
    ...settingsArguments(cellSettings(assignment), folder),
    ...modelArguments(model),
    // In its automatic mode it would allow itself more than its cell needs, without asking.
    "--permission-mode=manual",
    ...["--append-system-prompt-file", assignment.briefFile],
    "Do the work on the cell that the brief in your system prompt describes.",
  ];
  const env = environmentFor(assignment.env);
  assignment.say("Claude Code takes the terminal. Leave it with /exit, and the gate runs.");
  const { status } = await lendTerminal(() =>
    supervise({ ...startOf(assignment), command, args, env, inTerminal: true }),
  );
  if (status === 0) return {};
  return { unavailable: `Claude Code was left with exit status ${status ?? "none"}.` };
}

/** Those of a monorepo that have instructions. A worker may edit no more for their being added. */
function foldersAbove(folder: string): string[] {
  const above = foldersFromTop(folder).slice(0, -1);
  return above.filter((one) => existsSync(join(one, "CLAUDE.md")));
}

function limitArguments({ turns, costUsd }: Allowance): string[] {
  return [
    ...(turns === undefined ? [] : [`--max-turns=${turns}`]),
    ...(costUsd === undefined ? [] : [`--max-budget-usd=${costUsd}`]),
  ];
}

/**
 * The settings that keep Claude Code to its cell. They only steer it early: hooks fail open, and
 * see no write from a shell. The gate's diff is what proves which files it changed.
 */
function cellSettings({ folder, files }: Assignment): {
  permissions: object;
  [key: string]: unknown;
} {
  const own = files.map((file) => join(folder, file));
  // With `args`, no shell reads the hook, so it does not matter which one the system has.
  const args = [shippedFile("dist/write-guard.js"), ...own];
  const hook = { type: "command", command: process.execPath, args };
  return {
    permissions: {
      allow: [
        ...own.map((path) => `Edit(${ruleFor(path)})`),
        "Bash(mycelium test:*)",
        `mcp__${SERVER_NAME}`,
      ],
    },
    hooks: { PreToolUse: [{ matcher: "Write|Edit|MultiEdit|NotebookEdit", hooks: [hook] }] },
    disableAllHooks: false,
  };
}

function settingsArguments(settings: object, folder: string): string[] {
  const file = join(folder, "claude-settings.json");
  replaceText(file, JSON.stringify(settings));
  return ["--settings", file];
}

function serverArgument(assignment: Assignment, folder: string): string {
  const file = join(folder, "claude-servers.json");
  const server = { ...toolServerOf(assignment), timeout: CALL_LIMIT_MS, alwaysLoad: true };
  replaceText(file, JSON.stringify({ mcpServers: { [SERVER_NAME]: server } }));
  return `--mcp-config=${file}`;
}

/**
 * With CLAUDECODE set, it would take itself to be inside the session that started us. And it would
 * put a long call, such as `ask`, in the background and go on without the answer.
 */
function environmentFor(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const forHook = process.versions.electron ? { ELECTRON_RUN_AS_NODE: "1" } : {};
  return { ...env, ...forHook, CLAUDECODE: undefined, CLAUDE_CODE_MCP_AUTO_BACKGROUND_MS: "0" };
}

/** A rule's path is a gitignore pattern. It starts with two slashes, and a drive is `/c`. */
function ruleFor(path: string): string {
  const posixPath = path
    .replaceAll(sep, "/")
    .replace(/^([a-z]):/i, (_, drive: string) => `/${drive.toLowerCase()}`);
  return `/${posixPath.replace(/[[\]()\\]/g, "?")}`;
}

const blockSchema = z.object({
  text: z.string().optional(),
  name: z.string().optional(),
  input: z.object({ file_path: z.string().optional(), command: z.string().optional() }).optional(),
});

const replySchema = z.object({
  type: z.literal("assistant"),
  message: z.object({ id: z.string(), model: z.string(), content: z.array(blockSchema) }),
});

const resultSchema = z.object({
  type: z.literal("result"),
  subtype: z.string(),
  is_error: z.boolean(),
  result: z.string().optional(),
  stop_reason: z.string().nullish(),
  total_cost_usd: z.number().optional(),
  usage: z
    .object({
      input_tokens: z.int(),
      cache_creation_input_tokens: z.int().default(0),
      cache_read_input_tokens: z.int().default(0),
      output_tokens: z.int(),
    })
    .optional(),
});
type Result = z.output<typeof resultSchema>;

const eventSchema = z.discriminatedUnion("type", [replySchema, resultSchema]);

/** The model of a reply that Claude Code made up itself, to word an error. */
const NO_MODEL = "<synthetic>";

const EARLY_ENDINGS = new Map([
  ["error_max_turns", OUT_OF_TURNS],
  ["error_max_budget_usd", OUT_OF_MONEY],
]);

function reader(follower: Follower): (json: unknown) => ProgramResult | undefined {
  const { say, meter } = follower;
  const replies = new Set<string>();
  return (json) => {
    const event = eventSchema.safeParse(json).data;
    if (event?.type === "result") {
      meter(usageOf(event));
      return resultOf(event);
    }
    if (event && event.message.model !== NO_MODEL) {
      meter({ turns: replies.add(event.message.id).size });
      for (const block of event.message.content) say(describeBlock(block, follower));
    }
    return undefined;
  };
}

function describeBlock(block: z.output<typeof blockSchema>, follower: Follower): string {
  const { text = "", name, input } = block;
  if (name === undefined) return text;
  return `${name} ${fromFolder(follower, input?.file_path ?? input?.command ?? "")}`;
}

function usageOf({ usage: tokens, total_cost_usd: costUsd }: Result): Usage {
  if (!tokens) return { costUsd };
  const cached = tokens.cache_creation_input_tokens + tokens.cache_read_input_tokens;
  return { costUsd, inputTokens: tokens.input_tokens + cached, outputTokens: tokens.output_tokens };
}

function resultOf({ is_error, subtype, stop_reason, result: text = "" }: Result): ProgramResult {
  if (!is_error) return { text };
  const error = text || subtype;
  if (stop_reason === "refusal") return { text, error, remark: DECLINED };
  // A refused key, a rate limit and an overload all end as an error whose subtype is "success".
  if (subtype === "success") return { text, error };
  const remark = EARLY_ENDINGS.get(subtype) ?? `The agent stopped early (${subtype}).`;
  return { text, error, remark };
}
