import Anthropic from "@anthropic-ai/sdk";
import type { BetaMessage, BetaStopReason } from "@anthropic-ai/sdk/resources/beta";
import type { Usage } from "../journal/events.js";
import { sumOf } from "../journal/usage.js";
import { OUT_OF_MONEY, OUT_OF_TURNS, type Agent, type Assignment, type Turn } from "./agent.js";
import { toolsFor } from "./builtin-tools.js";
import { DEFAULT_MODEL, priceOfToken, usageOfReply } from "./models/prices.js";
import { CONTEXT_FULL, isContextFull } from "./program.js";

const MOST_TOKENS_A_REPLY = 32_000;
/** The SDK waits between them for as long as the API asks, and else longer each time. */
const RETRIES = 4;

const SYSTEM = `You work on one cell of an application from its brief, with the tools that you are given.
Read the cell's files, write those that are yours, and call run_tests in place of the brief's test command.
Mend what it reports until it passes, then stop with the closing words that the brief asks for.`;

/** What it means where a conversation's last reply stopped for this reason. */
const ENDINGS: Record<BetaStopReason, Turn> = {
  end_turn: {},
  stop_sequence: {},
  // The runner goes on after these three, for as long as it has turns.
  tool_use: { remark: OUT_OF_TURNS },
  pause_turn: { remark: OUT_OF_TURNS },
  compaction: { remark: OUT_OF_TURNS },
  max_tokens: { remark: "The agent's reply was cut off at its length limit." },
  schema_enforcement_failed: { remark: "The model's call of a tool was malformed." },
  refusal: { remark: "The model declined the task." },
  model_context_window_exceeded: { remark: CONTEXT_FULL },
  server_timeout: { unavailable: "The Anthropic API timed out in mid-reply: launch again later." },
};

/** An agent on the Anthropic API that can only read, write its two files and run its tests. */
export function builtinAgent(apiKey: string, model = DEFAULT_MODEL): Agent {
  return {
    name: "builtin",
    model,
    reports: priceOfToken(model) === undefined ? ["turns"] : ["turns", "costUsd"],
    work: (assignment) => converse(assignment, apiKey, model),
  };
}

async function converse(assignment: Assignment, apiKey: string, model: string): Promise<Turn> {
  const { brief, env, allowance, signal, say, meter } = assignment;
  const baseURL = env.ANTHROPIC_BASE_URL;
  const client = new Anthropic({ apiKey, authToken: null, baseURL, maxRetries: RETRIES });
  const runner = client.beta.messages.toolRunner(
    {
      model,
      system: SYSTEM,
      messages: [{ role: "user", content: brief }],
      tools: toolsFor(assignment),
      max_tokens: MOST_TOKENS_A_REPLY,
      max_iterations: allowance.turns,
      cache_control: { type: "ephemeral" },
      stream: true,
      // The conversation holds the user's code, so it is not stored on the server.
      thread: false,
    },
    { signal },
  );

  const replies: Usage[] = [];
  let last: BetaMessage | undefined;
  try {
    for await (const stream of runner) {
      stream.on("contentBlock", (block) => block.type === "text" && say(block.text));
      const turn = replies.length;
      stream.on("streamEvent", (_, { usage }) => {
        replies[turn] = { turns: 1, ...usageOfReply(model, usage) };
      });
      // A reply that breaks off is paid for too.
      last = await stream.finalMessage().finally(() => replies[turn] && meter(sumOf(replies)));
      const used = sumOf(replies);
      if (
        last.stop_reason === "tool_use" &&
        (used.costUsd ?? 0) >= (allowance.costUsd ?? Infinity)
      ) {
        await runner.generateToolResponse();
        return { remark: OUT_OF_MONEY };
      }
    }
  } catch (error) {
    signal.throwIfAborted();
    if (!(error instanceof Anthropic.AnthropicError)) throw error;
    if (isContextFull(error.message)) return { remark: CONTEXT_FULL };
    return { unavailable: describeApiError(error, model) };
  }
  // The API may add a reason that this release does not know.
  const reason = last?.stop_reason ?? "end_turn";
  return reason in ENDINGS ? ENDINGS[reason] : { remark: `The model stopped early (${reason}).` };
}

function describeApiError(error: Error, model: string): string {
  if (error instanceof Anthropic.AuthenticationError) {
    return "The Anthropic API refused the key: set a valid one, and launch again.";
  }
  if (error instanceof Anthropic.NotFoundError) {
    return `The Anthropic API has no model "${model}": choose another in the model setting.`;
  }
  if (error instanceof Anthropic.RateLimitError) {
    return "The Anthropic API's rate limit was reached: launch again later, or with fewer jobs.";
  }
  return `The Anthropic API did not answer as it should: ${error.message}`;
}
