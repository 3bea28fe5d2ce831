import { indent } from "../syntax/words.js";
import { isDate } from "./date-paths.js";
import { isJsonObject } from "./example.js";
import { propertyName } from "./typescript.js";
import type { Json } from "./value.js";

const WIDEST_INLINE = 60;

/** A value as TypeScript source, on one line where it is short. */
export function literalOf(value: Json | Date): string {
  if (isDate(value)) return `new Date(${JSON.stringify(value)})`;
  if (typeof value === "string") return stringLiteral(value);
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  const isList = Array.isArray(value);
  const parts = isList
    ? value.map(literalOf)
    : Object.entries(value).map(([key, item]) => `${keyLiteral(key)}: ${literalOf(item)}`);
  const [open, close] = isList ? ["[", "]"] : ["{", "}"];
  const inline = parts.join(", ");
  if (inline.length > WIDEST_INLINE || inline.includes("\n")) {
    return `${open}\n${indent(parts.join(",\n"))},\n${close}`;
  }
  return isList || inline === "" ? `${open}${inline}${close}` : `{ ${inline} }`;
}

/** Linters take `${` in a string for a template with the wrong quotes. */
export function stringLiteral(text: string): string {
  return JSON.stringify(text).replaceAll("${", "\\u0024{");
}

/** A type that all these values have. It is `number` and not `3`, so that a test may try others. */
export function typeOfValues(values: readonly Json[]): string {
  const lists = values.filter((value) => Array.isArray(value));
  const maps = values.filter(isJsonObject);
  const scalars = values.filter((value) => typeof value !== "object" || value === null);
  const keys = [...new Set(maps.flatMap((map) => Object.keys(map)))];
  const members = keys.map((key) => {
    const given = maps.filter((map) => Object.hasOwn(map, key)).map((map) => map[key] ?? null);
    return `${propertyName(key)}${given.length < maps.length ? "?" : ""}: ${typeOfValues(given)}`;
  });
  const mapType = keys.length > 0 ? `{ ${members.join("; ")} }` : "Record<string, unknown>";
  const types = new Set([
    ...scalars.map((value) => (value === null ? "null" : typeof value)),
    ...(lists.length > 0 ? [`Array<${typeOfValues(lists.flat())}>`] : []),
    ...(maps.length > 0 ? [mapType] : []),
  ]);
  return [...types].join(" | ") || "unknown";
}

/** Written plainly, or even in quotes, `__proto__` would set the object's prototype. */
export function keyLiteral(key: string): string {
  return key === "__proto__" ? `["__proto__"]` : propertyName(key);
}

/** `.name` or `["name"]`. */
export function accessOf(key: string): string {
  return propertyName(key) === key ? `.${key}` : `[${JSON.stringify(key)}]`;
}

/** An object whose values are code already. */
export function objectOf(entries: readonly (readonly [key: string, code: string])[]): string {
  return `{\n${indent(entries.map(([key, code]) => `${keyLiteral(key)}: ${code},`).join("\n"))}\n}`;
}
