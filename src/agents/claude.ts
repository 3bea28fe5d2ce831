import * as z from "zod";
import type { Usage } from "../journal/events.js";
import type { Program } from "../system/processes/supervise.js";
import {
  OUT_OF_MONEY,
  OUT_OF_TURNS,
  type Agent,
  type Assignment,
  type Follower,
  type Turn,
} from "./agent.js";
import { environmentForClaude, settingsArguments } from "./claude-settings.js";
import { CONTEXT_FULL, followEvents, fromFolder, isContextFull, programOf } from "./program.js";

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

/** Left to itself, Claude Code retries a refused key for three minutes. */
const RETRIES = "4";
/** The model of a reply that Claude Code made up itself, to word an error. */
const NO_MODEL = "<synthetic>";

const EARLY_ENDINGS = new Map([
  ["error_max_turns", OUT_OF_TURNS],
  ["error_max_budget_usd", OUT_OF_MONEY],
]);

/** Claude Code without its interface, on the user's own sign-in or key. */
export function claudeAgent(program: string, model: string | undefined): Agent {
  return {
    name: "claude",
    model,
    reports: ["turns", "costUsd"],
    work(assignment) {
      const args = [...headlessArguments(assignment), ...settingsArguments(assignment, model)];
      return followClaude(programOf(assignment, program, args), assignment);
    },
  };
}

export async function followClaude(run: Program, follower: Follower): Promise<Turn> {
  const { say, meter } = follower;
  const env = { CLAUDE_CODE_MAX_RETRIES: RETRIES, ...environmentForClaude(run) };
  const replies = new Set<string>();
  let result: Result | undefined;
  const lastWords = await followEvents({ ...run, env }, eventSchema, (event) => {
    if (event.type === "result") {
      result = event;
      meter(usageOf(event));
    } else if (event.message.model !== NO_MODEL) {
      meter({ turns: replies.add(event.message.id).size });
      for (const block of event.message.content) say(describeBlock(block, follower));
    }
  });
  if (result) return turnOf(result);
  return { unavailable: `Claude Code ended without a result: ${lastWords}` };
}

function headlessArguments({ allowance: { turns, costUsd } }: Assignment): string[] {
  return [
    ...["-p", "--output-format", "stream-json", "--verbose"],
    ...["--permission-mode", "dontAsk", "--tools", "Read,Write,Edit,Bash"],
    ...(turns === undefined ? [] : [`--max-turns=${turns}`]),
    ...(costUsd === undefined ? [] : [`--max-budget-usd=${costUsd}`]),
  ];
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

function turnOf({ is_error, subtype, result = "" }: Result): Turn {
  if (!is_error) return {};
  if (subtype !== "success") {
    return { remark: EARLY_ENDINGS.get(subtype) ?? `The agent stopped early (${subtype}).` };
  }
  // A refused key, a rate limit and an overload all end as an error whose subtype is "success".
  if (isContextFull(result)) return { remark: CONTEXT_FULL };
  return { unavailable: `Claude Code could not reach its model: ${result}` };
}
