export const DEFAULT_MODEL = "claude-sonnet-5-6";

/** In dollars for a million tokens. */
interface Price {
  readonly input: number;
  readonly output: number;
  readonly cacheRead: number;
  /** What a request costs instead, where its prompt has more tokens than this. */
  readonly above?: readonly [tokens: number, price: Price];
}

/** The Anthropic API's list prices in December 2026. It reports tokens, and never a cost. */
const PRICES = new Map<string, Price>([
  ["claude-fable-5-1", { input: 10, output: 50, cacheRead: 0.25 }],
  ["claude-fable-5", { input: 10, output: 50, cacheRead: 1 }],
  ["claude-opus-5-6", { input: 4, output: 20, cacheRead: 0.2 }],
  ["claude-opus-5-5", { input: 4, output: 20, cacheRead: 0.2 }],
  ["claude-opus-5", { input: 5, output: 25, cacheRead: 0.5 }],
  ["claude-opus-4-6", { input: 5, output: 25, cacheRead: 0.5 }],
  ["claude-opus-4-5", { input: 5, output: 25, cacheRead: 0.5 }],
  ["claude-sonnet-5-6", { input: 2, output: 10, cacheRead: 0.1 }],
  ["claude-sonnet-5-5", { input: 2, output: 10, cacheRead: 0.1 }],
  ["claude-sonnet-5", { input: 2, output: 10, cacheRead: 0.2 }],
  ["claude-sonnet-4-6", { input: 3, output: 15, cacheRead: 0.3 }],
  [
    "claude-haiku-5-5",
    {
      input: 0.1,
      output: 0.5,
      cacheRead: 0.01,
      above: [100_000, { input: 0.5, output: 2.5, cacheRead: 0.05 }],
    },
  ],
  ["claude-haiku-4-5", { input: 1, output: 5, cacheRead: 0.1 }],
]);

const highest = (kind: "input" | "output" | "cacheRead"): number =>
  Math.max(...[...PRICES.values()].map((price) => price[kind]));
const HIGHEST = {
  input: highest("input"),
  output: highest("output"),
  cacheRead: highest("cacheRead"),
};

/** Of the input price, for the cache that lasts five minutes. */
const CACHE_WRITE = 1.25;

/** The `usage` of one reply of the Messages API. */
export interface Tokens {
  readonly input_tokens: number;
  readonly output_tokens: number;
  readonly cache_creation_input_tokens?: number | null;
  readonly cache_read_input_tokens?: number | null;
}

/** What one reply used. A model that is not listed has no cost, unless a price is given for such. */
export function usageOfReply(
  model: string,
  tokens: Tokens,
  unlisted?: Price,
): { inputTokens: number; outputTokens: number; costUsd?: number } {
  const { input_tokens: fresh, output_tokens: outputTokens } = tokens;
  const written = tokens.cache_creation_input_tokens ?? 0;
  const read = tokens.cache_read_input_tokens ?? 0;
  const inputTokens = fresh + written + read;
  const listed = priceOf(model) ?? unlisted;
  if (!listed) return { inputTokens, outputTokens };
  const price = listed.above && inputTokens > listed.above[0] ? listed.above[1] : listed;
  const prompt = (fresh + written * CACHE_WRITE) * price.input + read * price.cacheRead;
  return { inputTokens, outputTokens, costUsd: (prompt + outputTokens * price.output) / 1e6 };
}

/** What one reply counts against a limit, which must hold for a model that is not listed too. */
export function chargeFor(model: string, tokens: Tokens): ReturnType<typeof usageOfReply> {
  return usageOfReply(model, tokens, HIGHEST);
}

export function priceOf(model: string): Price | undefined {
  return PRICES.get(model.replace(/-\d{8}$/, ""));
}
