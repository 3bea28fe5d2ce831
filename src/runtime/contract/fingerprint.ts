import { isPlainObject } from "../../schema/json-equality.js";
import { preview } from "../data.js";

/** The same for equal values, and seldom for others. */
export function fingerprintOf(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(fingerprintOf).join()}]`;
  if (value instanceof Date) return String(value.getTime());
  if (!isPlainObject(value)) return typeof value === "string" ? value : preview(value);
  const keys = Object.keys(value).sort();
  return `{${keys.map((key) => `${key}:${fingerprintOf(value[key])}`).join()}}`;
}
