import { isPlainObject } from "./json-equality.js";

const LONGEST_PREVIEW = 60;

/** A value in a few words, for a message. */
export function preview(value: unknown): string {
  if (Array.isArray(value)) return "an array";
  if (isPlainObject(value)) return "an object";
  if (typeof value === "function") return "a function";
  if (typeof value === "object" && value !== null)
    return `an instance of ${value.constructor.name}`;
  if (typeof value === "bigint") return `${value}n`;
  const text = typeof value === "string" ? JSON.stringify(value) : String(value);
  return text.length > LONGEST_PREVIEW ? `${text.slice(0, LONGEST_PREVIEW)}…` : text;
}
