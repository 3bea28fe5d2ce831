import type Anthropic from "@anthropic-ai/sdk";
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

export function inputSchemaOf(input: z.ZodObject): Anthropic.Tool.InputSchema {
  return { ...z.toJSONSchema(input), type: "object" };
}
