import { copyFileSync, existsSync, mkdirSync, readdirSync, statSync, symlinkSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { parse } from "jsonc-parser";
import * as z from "zod";
import { readText, replaceText } from "../system/text-file.js";
import type { Assignment, Follower, ProgramResult } from "./agent.js";
import { CALL_LIMIT_MS, fromFolder, programAgent, SERVER_NAME, toolServerOf } from "./program.js";

/** It may edit files. Nobody is there to allow anything else. */
const EDITS_ONLY = ["--output-format=stream-json", "--skip-trust", "--approval-mode=auto_edit"];
const [FOLDER, SETTINGS] = [".gemini", "settings.json"];
/** What else Gemini CLI looks for in a home. */
const BESIDE = [".env", ".agents"];

export const gemini = programAgent({
  title: "Gemini CLI",
  file: "gemini",
  settingsFolder: FOLDER,
  reports: ["turns"],
  asWorker: (assignment) => ({
    args: [...EDITS_ONLY, "--allowed-tools=run_shell_command(mycelium test)"],
    env: { GEMINI_CLI_HOME: homeFor(assignment) },
  }),
  asDesigner: () => EDITS_ONLY,
  asAgentCell: EDITS_ONLY,
  reader,
});

const settingsSchema = z.looseObject({ mcpServers: z.looseObject({}).optional() }).catch({});

/**
 * A home for one turn, which is the user's with the cell's tools added. Gemini CLI takes no server
 * by a flag, heeds system settings only where root owns them, and a project's would be in the diff.
 */
function homeFor(assignment: Assignment): string {
  const { env, mailbox } = assignment;
  const [own, home] = [env.GEMINI_CLI_HOME ?? env.HOME ?? homedir(), join(mailbox, "gemini")];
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
