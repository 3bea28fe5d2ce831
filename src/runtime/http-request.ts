import { parseExactJson } from "../syntax/json/exact.js";
import { messageOf, preview } from "./data.js";

/** What a workflow is given under `request`. Header names are in lower case. */
export interface RequestData {
  readonly method: string;
  /** As it was sent: percent escapes are not decoded. */
  readonly path: string;
  /** A name that repeats has the list of its values. */
  readonly query: Record<string, string | string[]>;
  readonly headers: Record<string, string>;
  /** JSON and forms are parsed, and the rest is text. Absent where it is empty. */
  readonly body?: unknown;
}

const STATUS_OF = {
  "bad-query": 400,
  "bad-body": 400,
  "body-too-large": 413,
  "unsupported-body": 415,
};

/** A request that no run is started for. */
export class HttpRefusal extends Error {
  readonly init: ResponseInit;

  constructor(
    readonly kind: keyof typeof STATUS_OF,
    message: string,
  ) {
    super(message);
    this.init = { status: STATUS_OF[kind] };
  }
}

/** Throws an HttpRefusal where the query is not text. */
export function requestDataOf({ method, url, headers }: Request, body: unknown): RequestData {
  const { pathname: path, search } = new URL(url);
  const data = {
    method,
    path,
    query: fieldsOf(search.slice("?".length), "bad-query"),
    headers: Object.fromEntries(headers),
  };
  return body === undefined ? data : { ...data, body };
}

/** Throws an HttpRefusal where the body is too large, or is not what its type says. */
export async function bodyOf(request: Request, maxBytes: number): Promise<unknown> {
  const text = await textOf(request, maxBytes);
  if (text === "") return undefined;
  const type = request.headers.get("content-type")?.split(";")[0]?.trim().toLowerCase() ?? "";
  if (type === "application/x-www-form-urlencoded") return fieldsOf(text, "unsupported-body");
  if (type !== "application/json" && !type.endsWith("+json")) return text;
  try {
    return parseExactJson(text);
  } catch (error) {
    throw new HttpRefusal("bad-body", whyNotJson(error));
  }
}

function fieldsOf(text: string, refusal: HttpRefusal["kind"]): RequestData["query"] {
  // URLSearchParams would put U+FFFD in the place of what is not UTF-8.
  const broken = text.split("&").find((field) => !hasSoundEscapes(field));
  if (broken !== undefined) {
    const name = preview(broken.split("=")[0]);
    throw new HttpRefusal(refusal, `The percent escapes in the field ${name} are not UTF-8.`);
  }
  const fields = new Map<string, string | string[]>();
  // Without the "&", a "?" that begins the first name would be dropped.
  for (const [name, value] of new URLSearchParams(`&${text}`)) {
    const earlier = fields.get(name);
    if (Array.isArray(earlier)) earlier.push(value);
    else fields.set(name, earlier === undefined ? value : [earlier, value]);
  }
  return Object.fromEntries(fields);
}

function hasSoundEscapes(field: string): boolean {
  try {
    for (const [escapes] of field.matchAll(/(?:%[\da-f]{2})+/gi)) decodeURIComponent(escapes);
    return true;
  } catch {
    return false;
  }
}

/** The parser's own words may quote the body, and a secret in it. */
export function whyNotJson(error: unknown): string {
  const [place = ""] = / at position \d+/.exec(messageOf(error)) ?? [];
  return `The body is not JSON${place}.`;
}

/** Counts as it reads, since a body need not say its length, or say it truly. */
async function textOf(request: Request, maxBytes: number): Promise<string> {
  const reader = (request.body as ReadableStream<Uint8Array> | null)?.getReader();
  if (!reader) return "";
  const tooLarge = (): Error =>
    new HttpRefusal("body-too-large", `The body is over ${maxBytes} bytes.`);
  if (Number(request.headers.get("content-length")) > maxBytes) throw tooLarge();
  const decoder = new TextDecoder("utf-8", { fatal: true });
  const decode = (chunk?: Uint8Array): string => {
    try {
      return decoder.decode(chunk, { stream: chunk !== undefined });
    } catch {
      throw new HttpRefusal("unsupported-body", "The body is not text in UTF-8.");
    }
  };
  let text = "";
  for (let bytes = 0; ;) {
    const { done, value } = await reader.read().catch((error: unknown) => {
      throw new HttpRefusal("bad-body", `The body broke off: ${messageOf(error)}`);
    });
    if (done) return text + decode();
    bytes += value.length;
    if (bytes > maxBytes) throw tooLarge();
    text += decode(value);
  }
}
