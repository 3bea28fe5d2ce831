// Reads what `gh api --include` prints: a status line, headers, a blank line and the body.
import * as z from "zod";
import { tryParseJson } from "../syntax/json/try-parse.js";

export interface Response {
  readonly status: number;
  /** Their names are in lower case. */
  readonly headers: ReadonlyMap<string, string>;
  readonly text: string;
  /** Undefined where the body is not JSON. */
  readonly json: unknown;
}

const MINUTE_MS = 60_000;

export function parseResponse(output: string): Response | undefined {
  const [head = "", status, lines = ""] =
    /^HTTP\/\S+ (\d{3})[^\n]*\n((?:[^\r\n]+\r?\n)*)/.exec(output) ?? [];
  if (status === undefined) return undefined;
  const headers = [...lines.matchAll(/^([^:]+): *(.*)\r?\n/gm)].map(
    ([, name = "", value = ""]) => [name.toLowerCase(), value] as const,
  );
  const text = output.slice(head.length).replace(/^\r?\n/, "");
  return { status: Number(status), headers: new Map(headers), text, json: tryParseJson(text) };
}

/** The query of the next page's address, with its question mark. */
export function nextPageOf({ headers }: Response): string | undefined {
  return /<[^>?]*(\?[^>]*)>; *rel="next"/.exec(headers.get("link") ?? "")?.[1];
}

const complaintSchema = z.object({
  message: z.string(),
  errors: z
    .array(z.union([z.string(), z.record(z.string(), z.unknown())]))
    .catch([])
    .default([]),
});

export function complaintIn({ json }: Response): string {
  const { message = "it gave no reason", errors = [] } = complaintSchema.safeParse(json).data ?? {};
  const details = errors.map((error) =>
    typeof error === "string" ? error : (error.message ?? [error.field, error.code].join(" is ")),
  );
  return details.length > 0 ? `${message} (${details.map(String).join("; ")})` : message;
}

/** How long GitHub wants no request, in milliseconds. Undefined where no rate limit is the cause. */
export function rateLimitWait(response: Response, retries: number): number | undefined {
  const { status, headers } = response;
  if (status !== 403 && status !== 429) return undefined;
  const [seconds, reset] = ["retry-after", "x-ratelimit-reset"].map((name) =>
    Number(headers.get(name)),
  );
  if (seconds !== undefined && seconds >= 0) return seconds * 1000;
  if (headers.get("x-ratelimit-remaining") === "0" && reset) {
    return Math.max(1000, reset * 1000 - Date.now());
  }
  const isLimit = status === 429 || /rate limit/i.test(complaintIn(response));
  return isLimit ? MINUTE_MS * 2 ** retries : undefined;
}
