import { join, sep } from "node:path";
import { parse } from "jsonc-parser";
import * as z from "zod";
import { supervise } from "../../project/processes/supervise.js";
import { type Agent, type Assignment, MOST_TURNS, type Turn } from "./agent.js";

const blockSchema = z.object({
  text: z.string().optional(),
  name: z.string().optional(),
  input: z.object({ file_path: z.string().optional(), command: z.string().optional() }).optional(),
});

const resultSchema = z.object({
  type: z.literal("result"),
  subtype: z.string(),
  is_error: z.boolean(),
  result: z.string().optional(),
  num_turns: z.int().optional(),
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

const eventSchema = z.discriminatedUnion("type", [
  z.object({ type: z.literal("assistant"), message: z.object({ content: z.array(blockSchema) }) }),
  resultSchema,
]);

/** Left to itself, Claude Code retries a refused key for three minutes. */
const RETRIES = "4";

/** Claude Code without its interface, on the user's own sign-in or key. */
export function claudeAgent(program: string, model: string | undefined): Agent {
  return {
    name: "claude",
    async work(assignment) {
      const { folder, env, brief, signal, say } = assignment;
      let result: z.output<typeof resultSchema> | undefined;
      const complaints: string[] = [];
      const { status } = await supervise({
        command: program,
        args: [...argumentsFor(assignment), ...(model === undefined ? [] : [`--model=${model}`])],
        cwd: folder,
        // With CLAUDECODE set, it would take itself to be inside the session that started us.
        env: { CLAUDE_CODE_MAX_RETRIES: RETRIES, ...env, CLAUDECODE: undefined },
        input: brief,
        signal,
        onLine(line, stream) {
          if (stream === "stderr") complaints.push(line);
          const event = stream === "stdout" ? eventSchema.safeParse(parse(line)).data : undefined;
          if (event?.type === "result") result = event;
          if (event?.type !== "assistant") return;
          for (const block of event.message.content) say(describeBlock(block, folder));
        },
      });
      if (result) return turnOf(result);
      const said = complaints.slice(-5).join(" ") || `exit status ${status ?? "none"}`;
      return { unavailable: `Claude Code ended without a result: ${said}` };
    },
  };
}

/** These permissions only steer it early. The gate's diff is what proves which files it changed. */
function argumentsFor({ folder, cell }: Assignment): string[] {
  const edits = [cell.files.source, cell.files.test].map(
    (file) => `Edit(${ruleFor(join(folder, file))})`,
  );
  const settings = { permissions: { allow: [...edits, "Bash(mycelium test:*)"] } };
  return [
    ...["-p", "--output-format", "stream-json", "--verbose"],
    ...["--permission-mode", "dontAsk", "--tools", "Read,Write,Edit,Bash"],
    ...["--max-turns", String(MOST_TURNS), "--settings", JSON.stringify(settings)],
  ];
}

/** A rule's path is a gitignore pattern. It starts with two slashes, and a drive is `/c`. */
function ruleFor(path: string): string {
  const posixPath = path
    .replaceAll(sep, "/")
    .replace(/^([a-z]):/i, (_, drive: string) => `/${drive.toLowerCase()}`);
  return `/${posixPath.replace(/[[\]()\\]/g, "?")}`;
}

function describeBlock(
  { text, name, input }: z.output<typeof blockSchema>,
  folder: string,
): string {
  const subject = input?.file_path?.replace(folder + sep, "") ?? input?.command ?? "";
  return name === undefined ? (text ?? "") : `${name} ${subject}`;
}

function turnOf(result: z.output<typeof resultSchema>): Turn {
  const tokens = result.usage;
  const usage = {
    turns: result.num_turns,
    costUsd: result.total_cost_usd,
    inputTokens:
      tokens &&
      tokens.input_tokens + tokens.cache_creation_input_tokens + tokens.cache_read_input_tokens,
    outputTokens: tokens?.output_tokens,
  };
  if (!result.is_error) return { usage };
  // A refused key, a rate limit and an overload all end as an error whose subtype is "success".
  if (result.subtype === "success") {
    return { usage, unavailable: `Claude Code could not reach its model: ${result.result ?? ""}` };
  }
  return { usage, remark: `The agent stopped early (${result.subtype}).` };
}
