import { ANY, DATE, EMPTY_MAP, NIL, type Schema } from "../schema.js";

/** The types of the short form that take no arguments. */
export const SIMPLE_TYPES: ReadonlyMap<string, Schema> = new Map<string, Schema>([
  ["unknown", ANY],
  ["any", ANY],
  ["null", NIL],
  ["string", { kind: "string" }],
  ["number", { kind: "number" }],
  ["int", { kind: "int" }],
  ["double", { kind: "double" }],
  ["boolean", { kind: "boolean" }],
  ["object", EMPTY_MAP],
  ["uuid", { kind: "uuid" }],
  ["instant", { kind: "inst" }],
  ["Date", DATE],
  ["symbol", { kind: "symbol" }],
  ["keyword", { kind: "keyword", qualified: false }],
  ["qualifiedKeyword", { kind: "keyword", qualified: true }],
]);

/** `Secret<T>` and `NotSecret<T>` are a `T`, and say whether the key that has it holds a secret. */
export const MARKS: ReadonlyMap<string, boolean> = new Map([
  ["Secret", true],
  ["NotSecret", false],
]);

/** What people write who know other languages. */
export const FOREIGN_NAMES: ReadonlyMap<string, string> = new Map([
  ["integer", "int"],
  ["long", "int"],
  ["bigint", "int"],
  ["float", "number"],
  ["bool", "boolean"],
  ["str", "string"],
  ["text", "string"],
  ["nil", "null"],
  ["map", "object"],
  ["array", "unknown[]"],
  ["list", "unknown[]"],
  ["date", "instant"],
  ["datetime", "instant"],
  ["inst", "instant"],
]);

/** A key of a map, as in TypeScript: `name`, `name?`, or in quotes where that would mislead. */
export function readKey(written: string): { key: string; optional: boolean } {
  const optional = written.endsWith("?");
  const name = optional ? written.slice(0, -1) : written;
  return { key: /^".*"$/s.test(name) ? name.slice(1, -1) : name, optional };
}

export function writeKey(key: string, optional: boolean): string {
  const misleads = /^\$|\?$|^".*"$|^per-transition$/s.test(key);
  return (misleads ? `"${key}"` : key) + (optional ? "?" : "");
}
