import { abridged } from "../schema/abridge.js";
import { isPlainObject } from "../schema/json-equality.js";
import { messageOf, preview, type Data } from "./data.js";
import { Masker } from "./secrets/masker.js";

/** As much of a value as JSON can hold. The rest, such as a bigint or a cycle, is put in words. */
export function asJson(value: unknown, holders: unknown[] = []): unknown {
  if (typeof value === "bigint" || typeof value === "symbol") return value.toString();
  if (typeof value === "function") return `[${preview(value)}]`;
  if (typeof value === "number" && !Number.isFinite(value)) return String(value);
  if (typeof value !== "object" || value === null) return value;
  if (holders.includes(value)) return "[circular]";
  holders.push(value);
  try {
    if (Array.isArray(value)) return value.map((item) => asJson(item, holders));
    if (isPlainObject(value)) {
      const entries = Object.entries(value).map(([key, item]) => [key, asJson(item, holders)]);
      return Object.fromEntries(entries);
    }
    if ("stack" in value) return { message: messageOf(value), stack: asJson(value.stack, holders) };
    // An instance may be a connection or a request, with secrets and half the process behind it.
    return hasToJson(value) ? asJson(value.toJSON(), holders) : `[${preview(value)}]`;
  } catch (error) {
    return `[unreadable: ${messageOf(error)}]`;
  } finally {
    holders.pop();
  }
}

function hasToJson(value: object): value is { toJSON(): unknown } {
  return "toJSON" in value && typeof value.toJSON === "function";
}

/** A result as JSON, with no secret in its `data` or `waiting`, nor in what an instance's `toJSON` gave. */
export function maskedJson(result: object, masker: Masker): unknown {
  const json = asJson(result) as { data?: Data; waiting?: unknown };
  const told = masker.learnFrom(json).learn(json.waiting).told(json);
  return { ...told, data: masker.value(json.data), waiting: masker.value(json.waiting) };
}

/** Several maps as JSON with no secret, together about this size. */
export function maskedInputs(
  inputs: Readonly<Record<string, Data>>,
  masker: Masker,
  bytes: number,
): Record<string, Data> {
  const entries = Object.entries(inputs);
  const short = (data: Data): Data =>
    asJson(abridged(masker.learn(data).value(data), bytes / entries.length)) as Data;
  return Object.fromEntries(entries.map(([name, data]) => [name, short(data)]));
}
