import { isPlainObject } from "../schema/json-equality.js";
import { messageOf, preview } from "./data.js";

/** As much of a value as JSON can hold. The rest, such as a bigint or a cycle, is put in words. */
export function asJson(value: unknown, holders: readonly unknown[] = []): unknown {
  if (typeof value === "bigint" || typeof value === "symbol") return value.toString();
  if (typeof value === "function") return `[${preview(value)}]`;
  if (typeof value === "number" && !Number.isFinite(value)) return String(value);
  if (typeof value !== "object" || value === null) return value;
  if (holders.includes(value)) return "[circular]";
  const within = [...holders, value];
  try {
    if (Array.isArray(value)) return value.map((item) => asJson(item, within));
    if (isPlainObject(value)) {
      const entries = Object.entries(value).map(([key, item]) => [key, asJson(item, within)]);
      return Object.fromEntries(entries);
    }
    if ("stack" in value) return { message: messageOf(value), stack: asJson(value.stack, within) };
    // An instance may be a connection or a request, with secrets and half the process behind it.
    return hasToJson(value) ? asJson(value.toJSON(), within) : `[${preview(value)}]`;
  } catch (error) {
    return `[unreadable: ${messageOf(error)}]`;
  }
}

function hasToJson(value: object): value is { toJSON(): unknown } {
  return "toJSON" in value && typeof value.toJSON === "function";
}
