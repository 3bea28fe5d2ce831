// The built-in agent as the designer. It has no tool that reaches past the draft.
import type Anthropic from "@anthropic-ai/sdk";
import type { Usage } from "../../journal/events.js";
import { sumOf } from "../../journal/usage.js";
import {
  CONTEXT_FULL,
  isContextFull,
  OUT_OF_MONEY,
  OUT_OF_TURNS,
  type DesignRound,
  type Turn,
} from "../agent.js";
import { inputSchemaOf, MOST_TOKENS_A_REPLY, retryingMidReply, type Api } from "./api.js";
import { chargeFor, type Tokens } from "./prices.js";

/** After a remark there is another round. Where the model is unavailable, there is none. */
const ENDINGS = new Map<string | null, Turn>([
  ["end_turn", {}],
  ["stop_sequence", {}],
  ["max_tokens", { remark: "The reply was cut off at its length limit." }],
  ["refusal", { unavailable: "The model declined the request: word it another way." }],
  ["model_context_window_exceeded", { remark: CONTEXT_FULL }],
  [null, { remark: "The reply broke off." }],
]);

export function design(round: DesignRound, { client, sdk }: Api, model: string): Promise<Turn> {
  return converse(round, { client, sdk }, model).catch((error: unknown) => {
    round.signal.throwIfAborted();
    if (error instanceof sdk.AnthropicError) return turnOfError(error, sdk, model);
    throw error;
  });
}

async function converse(round: DesignRound, { client, sdk }: Api, model: string): Promise<Turn> {
  const { brief, callTool, allowance, signal, write, meter } = round;
  const tools = round.tools.map(({ name, description, input }) => {
    return { name, description, input_schema: inputSchemaOf(input) };
  });
  const cache_control = { type: "ephemeral" } as const;
  const system = [{ type: "text" as const, text: brief.system, cache_control }];
  const messages: Anthropic.MessageParam[] = [{ role: "user", content: brief.task }];
  const replies: Usage[] = [];

  for (let turn = 0; turn < (allowance.turns ?? Infinity); turn++) {
    const left = (allowance.costUsd ?? Infinity) - (sumOf(replies).costUsd ?? 0);
    if (left <= 0) return { remark: OUT_OF_MONEY };
    const affordable = Math.ceil(
      left / (chargeFor(model, { input_tokens: 0, output_tokens: 1 }).costUsd ?? 0),
    );
    const max_tokens = Math.min(MOST_TOKENS_A_REPLY, affordable);
    const { content, stop_reason } = await retryingMidReply(sdk, signal, () => {
      const reply = replies.length;
      const count = (tokens: Tokens): void => {
        replies[reply] = chargeFor(model, tokens);
        meter({ ...sumOf(replies), turns: turn + 1 });
      };
      return (
        client.messages
          .stream({ model, system, messages, tools, max_tokens, cache_control }, { signal })
          .on("text", (piece) => write(piece))
          // Counted as it comes, so that a reply that is cancelled still shows what is known of it.
          .on("streamEvent", ({ type }, { usage }) => type.startsWith("message_") && count(usage))
          .finalMessage()
      );
    });

    const calls = content.filter((block) => block.type === "tool_use");
    // The last call of a reply that was cut off may look whole, so none of its calls is made.
    if (stop_reason !== "tool_use" || calls.length === 0) {
      const unknown = { remark: `The model stopped early (${stop_reason ?? ""}).` };
      return ENDINGS.get(stop_reason) ?? unknown;
    }
    const results = calls.map(({ id, name, input }): Anthropic.ToolResultBlockParam => {
      const { text, isError } = callTool(name, input);
      return { type: "tool_result", tool_use_id: id, content: text, is_error: isError };
    });
    messages.push({ role: "assistant", content }, { role: "user", content: results });
  }
  return { remark: OUT_OF_TURNS };
}

function turnOfError(error: Error, sdk: Api["sdk"], model: string): Turn {
  const stop = (cause: string): Turn => ({ unavailable: `The Anthropic API ${cause}` });
  if (error instanceof sdk.AuthenticationError) return stop("refused the key: set another.");
  if (error instanceof sdk.NotFoundError) return stop(`has no model "${model}".`);
  if (error instanceof sdk.RateLimitError) return stop("is at its rate limit: go on later.");
  if (error instanceof sdk.APIConnectionError) return stop("cannot be reached.");
  if (isContextFull(error.message)) return { remark: CONTEXT_FULL };
  if (error instanceof sdk.APIError) return stop(`said: ${error.message}`);
  return { remark: `The reply broke off, or was malformed: ${error.message}` };
}
