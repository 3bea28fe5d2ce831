import type Anthropic from "@anthropic-ai/sdk";
import { messageOf } from "../../runtime/data.js";
import type { Model, ModelRequest, Reply, ReplyUsage } from "../../runtime/prompts/types.js";
import type { ResourceDefinition } from "../../runtime/types.js";
import { apiKeyIn, connect, RETRIES, retryingMidReply } from "../builtin/api.js";
import { DEFAULT_MODEL, usageOfReply } from "../builtin/prices.js";
import { paidFor } from "./paid-for.js";

export interface AnthropicModelOptions {
  /** By default, ANTHROPIC_API_KEY. */
  readonly apiKey?: string;
  /** By default, ANTHROPIC_BASE_URL, or else Anthropic's. */
  readonly baseURL?: string;
  /** For the cells that name none. */
  readonly model?: string;
}

/** The model's thinking counts against it too. */
const DEFAULT_MAX_TOKENS = 16_000;

/** The Anthropic API, as the resource of prompt cells. The SDK is loaded when it opens. */
export function anthropicModel(options: AnthropicModelOptions = {}): ResourceDefinition<Model> {
  return {
    async open() {
      const apiKey = options.apiKey ?? apiKeyIn(process.env);
      if (!apiKey) throw new Error("it has no API key. Set ANTHROPIC_API_KEY.");
      const { client, sdk } = await connect(apiKey, options.baseURL);
      return {
        reply(request) {
          const model = request.model ?? options.model ?? DEFAULT_MODEL;
          const ask = (): Promise<Reply> => replyOf(client, model, request);
          return retryingMidReply(sdk, request.signal, ask).catch((cause: unknown) => {
            request.signal.throwIfAborted();
            throw new Error(describe(cause, sdk, model).replaceAll(apiKey, "[key]"), { cause });
          });
        },
      };
    },
  };
}

/** It streams, since the SDK refuses to wait for a long reply in one piece. */
async function replyOf(client: Anthropic, model: string, request: ModelRequest): Promise<Reply> {
  const { system, messages, maxTokens = DEFAULT_MAX_TOKENS, signal } = request;
  const body = { model, system, messages: [...messages], max_tokens: maxTokens };
  let usage: ReplyUsage | undefined;
  const stream = client.messages.stream(body, { signal }).on("streamEvent", (_, sofar) => {
    usage = usageOfReply(sofar.model, sofar.usage);
  });
  const count = (): void => usage && request.onUsage(usage);
  const message = await paidFor(stream.finalMessage(), signal, count);
  const text = message.content.map((block) => (block.type === "text" ? block.text : "")).join("");
  switch (message.stop_reason) {
    case "refusal":
      return { text: message.stop_details?.explanation ?? text, ending: "refused" };
    case "max_tokens":
      return { text, ending: "cut-off" };
    case "model_context_window_exceeded":
      throw new Error("the prompt and the reply do not fit in the model's context");
    default:
      return { text };
  }
}

function describe(error: unknown, sdk: typeof Anthropic, model: string): string {
  if (error instanceof sdk.AuthenticationError) return "the Anthropic API refused the key";
  if (error instanceof sdk.NotFoundError) return `the Anthropic API has no model "${model}"`;
  if (error instanceof sdk.RateLimitError) {
    return `the Anthropic API's rate limit was still reached after ${RETRIES} retries`;
  }
  if (!(error instanceof sdk.AnthropicError)) return messageOf(error);
  return `the Anthropic API did not answer as it should: ${error.message}`;
}
