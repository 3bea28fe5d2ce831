import Anthropic from "@anthropic-ai/sdk";
import type { BetaMessage } from "@anthropic-ai/sdk/resources/beta";
import { type Agent, type Assignment, MOST_TURNS, type Turn } from "./agent.js";
import { toolsFor } from "./builtin-tools.js";

const DEFAULT_MODEL = "claude-sonnet-5-6";
const MOST_TOKENS_A_REPLY = 32_000;

const SYSTEM = `You write one cell of an application from its brief, with the tools that you are given.
Read your two files, write both, and call run_tests in place of the brief's test command.
Mend what it reports until it passes, then stop with one sentence on what you did.`;

/** Why a last reply was not a plain ending. The gate judges the files all the same. */
const EARLY_ENDINGS: Partial<Record<string, string>> = {
  tool_use: `The agent used all of its ${MOST_TURNS} turns.`,
  pause_turn: `The agent used all of its ${MOST_TURNS} turns.`,
  max_tokens: "The agent's reply was cut off at its length limit.",
  refusal: "The model declined the task.",
  model_context_window_exceeded: "The agent's context was full.",
};

/** An agent on the Anthropic API that can only read, write its two files and run its tests. */
export function builtinAgent(apiKey: string, model = DEFAULT_MODEL): Agent {
  return { name: "builtin", work: (assignment) => converse(assignment, apiKey, model) };
}

async function converse(assignment: Assignment, apiKey: string, model: string): Promise<Turn> {
  const { brief, env, signal, say } = assignment;
  const client = new Anthropic({ apiKey, authToken: null, baseURL: env.ANTHROPIC_BASE_URL });
  const runner = client.beta.messages.toolRunner(
    {
      model,
      system: SYSTEM,
      messages: [{ role: "user", content: brief }],
      tools: toolsFor(assignment),
      max_tokens: MOST_TOKENS_A_REPLY,
      max_iterations: MOST_TURNS,
      cache_control: { type: "ephemeral" },
      stream: true,
      // The conversation holds the user's code, so it is not stored on the server.
      thread: false,
    },
    { signal },
  );

  const usage = { turns: 0, inputTokens: 0, outputTokens: 0 };
  let last: BetaMessage | undefined;
  try {
    for await (const stream of runner) {
      last = await stream.finalMessage();
      const { input_tokens, cache_creation_input_tokens, cache_read_input_tokens } = last.usage;
      usage.turns++;
      usage.inputTokens +=
        input_tokens + (cache_creation_input_tokens ?? 0) + (cache_read_input_tokens ?? 0);
      usage.outputTokens += last.usage.output_tokens;
      for (const block of last.content) if (block.type === "text") say(block.text);
    }
  } catch (error) {
    signal.throwIfAborted();
    if (!(error instanceof Anthropic.AnthropicError)) throw error;
    return { usage, unavailable: describeApiError(error, model) };
  }
  return { usage, remark: EARLY_ENDINGS[last?.stop_reason ?? ""] };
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
