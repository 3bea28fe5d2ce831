import { setTimeout as delay } from "node:timers/promises";
import type { Anthropic, APIError } from "@anthropic-ai/sdk";
import * as z from "zod";
import { messageOf } from "../../runtime/data.js";

export const MOST_TOKENS_A_REPLY = 32_000;
/** The SDK waits between them for as long as the API asks, and else longer each time. */
export const RETRIES = 4;

export interface Api {
  readonly client: Anthropic;
  /** For its classes of errors. */
  readonly sdk: typeof Anthropic;
}

export function apiKeyIn(env: NodeJS.ProcessEnv): string | undefined {
  return env.ANTHROPIC_API_KEY?.trim() || undefined;
}

/** The one place that loads the SDK, which an application that uses `mycelium/models` may lack. */
export async function connect(apiKey: string, baseURL: string | undefined): Promise<Api> {
  let sdk: typeof Anthropic;
  try {
    sdk = (await import("@anthropic-ai/sdk")).Anthropic;
  } catch (cause) {
    throw new Error(`install @anthropic-ai/sdk, which it needs. ${messageOf(cause)}`, { cause });
  }
  return { sdk, client: new sdk({ apiKey, authToken: null, baseURL, maxRetries: RETRIES }) };
}

/** The errors that the SDK would retry, had they come before the reply began. */
const PASSING_ERRORS = ["overloaded_error", "api_error", "rate_limit_error", "timeout_error"];
const FIRST_WAIT_MS = 500;

/**
 * Asks again for a reply that the API, or the connection, broke off. The SDK never does. Where
 * `ask` holds a whole conversation, `turn` tells its replies apart, so that each has its retries.
 */
export async function retryingMidReply<T>(
  sdk: Api["sdk"],
  signal: AbortSignal,
  ask: () => Promise<T>,
  turn = (): number => 0,
): Promise<T> {
  const failedAt: number[] = [];
  for (;;) {
    try {
      return await ask();
    } catch (error) {
      const retry = failedAt.filter((one) => one === turn()).length;
      failedAt.push(turn());
      if (retry === RETRIES || signal.aborted || !brokeOff(error, sdk)) throw error;
      const asked =
        error instanceof sdk.APIError && (error as APIError).headers?.get("retry-after-ms");
      await delay(Number(asked) || FIRST_WAIT_MS * 2 ** retry, undefined, { signal });
    }
  }
}

function brokeOff(error: unknown, sdk: Api["sdk"]): boolean {
  if (error instanceof sdk.APIError)
    return error.status === undefined && PASSING_ERRORS.includes(error.type ?? "");
  return error instanceof sdk.AnthropicError && /terminated|ended without/.test(error.message);
}

export function inputSchemaOf(input: z.ZodObject): Anthropic.Tool.InputSchema {
  return { ...z.toJSONSchema(input), type: "object" };
}
