/** What each operator of a predicate does with values. One that does not fit is a TypeError. */
import { isPlainObject, jsonEquals } from "../schema/json-equality.js";
import { preview } from "../schema/preview.js";
import type { Operator } from "./predicate.js";

export type Operation = (values: unknown[]) => unknown;

const add = (a: number, b: number): number => a + b;
const subtract = folding((a, b) => a - b);
const least = (a: number, b: number): number => Math.min(a, b);
const greatest = (a: number, b: number): number => Math.max(a, b);

/** The others do not evaluate all their operands. */
export const OPERATIONS: Record<Exclude<Operator, "and" | "or" | "if" | "??">, Operation> = {
  not: ([value]) => value === null || value === false,
  "=": (values) => values.every((value) => jsonEquals(value, values[0])),
  "not=": (values) => !values.every((value) => jsonEquals(value, values[0])),
  "<": ordered((a, b) => a < b),
  "<=": ordered((a, b) => a <= b),
  ">": ordered((a, b) => a > b),
  ">=": ordered((a, b) => a >= b),
  "nil?": ([value]) => value === null,
  "some?": ([value]) => value !== null,
  "true?": ([value]) => value === true,
  "false?": ([value]) => value === false,
  "empty?": ([value]) => countOf(value) === 0,
  seq: ([value]) => (countOf(value) === 0 ? null : value),
  count: ([value]) => countOf(value),
  at: ([collection, key]) => itemOf(collection, key) ?? null,
  "contains?": ([collection, key]) =>
    Array.isArray(collection)
      ? collection.some((item) => jsonEquals(item, key))
      : itemOf(collection, key) !== undefined,
  "pos?": ([value]) => numberOf(value) > 0,
  "neg?": ([value]) => numberOf(value) < 0,
  "zero?": ([value]) => numberOf(value) === 0,
  includes: ([whole, part]) =>
    Array.isArray(whole)
      ? whole.some((item) => jsonEquals(item, part))
      : whole !== null && textOf(whole).includes(textOf(part)),
  startsWith: ([whole, part]) => whole !== null && textOf(whole).startsWith(textOf(part)),
  endsWith: ([whole, part]) => whole !== null && textOf(whole).endsWith(textOf(part)),
  "+": folding(add),
  "-": (values) => subtract(values.length === 1 ? [0, ...values] : values),
  "*": folding((a, b) => a * b),
  "/": folding((a, b) => a / divisor(b)),
  rem: folding((a, b) => a % divisor(b)),
  min: folding(least),
  max: folding(greatest),
  abs: ([value]) => Math.abs(numberOf(value)),
  round: ([value]) => Math.round(numberOf(value)),
  floor: ([value]) => Math.floor(numberOf(value)),
  ceil: ([value]) => Math.ceil(numberOf(value)),
  sum: overList(add, 0),
  "apply min": overList(least, Infinity),
  "apply max": overList(greatest, -Infinity),
};

/** Numbers are ordered, and so are strings, which orders ISO dates. */
function ordered(holds: <T extends number | string>(a: T, b: T) => boolean): Operation {
  const inOrder = (a: unknown, b: unknown): boolean =>
    typeof a === "string" && typeof b === "string" ? holds(a, b) : holds(numberOf(a), numberOf(b));
  return (values) => values.every((value, at) => at === 0 || inOrder(values[at - 1], value));
}

function folding(combine: (a: number, b: number) => number): Operation {
  return (values) => values.map(numberOf).reduce(combine);
}

/** An item that is absent or null does not count. */
function overList(combine: (a: number, b: number) => number, start: number): Operation {
  return (values) => {
    const items = itemsOf(values.at(-1)).filter((item) => item !== null);
    return [...values.slice(0, -1), ...items].map(numberOf).reduce(combine, start);
  };
}

function divisor(value: number): number {
  if (value !== 0) return value;
  throw new TypeError("it divides by zero");
}

function numberOf(value: unknown): number {
  if (typeof value === "number") return value;
  throw new TypeError(`${preview(value)} is not a number`);
}

function textOf(value: unknown): string {
  if (typeof value === "string") return value;
  throw new TypeError(`${preview(value)} is not a string`);
}

export function itemsOf(value: unknown): readonly unknown[] {
  if (value === null || Array.isArray(value)) return value ?? [];
  throw new TypeError(`${preview(value)} is not a list`);
}

export function countOf(value: unknown): number {
  if (value === null) return 0;
  if (typeof value === "string" || Array.isArray(value)) return value.length;
  if (isPlainObject(value)) return Object.keys(value).length;
  throw new TypeError(`${preview(value)} has no count`);
}

/** Undefined where the collection has no such key or index. */
export function itemOf(collection: unknown, key: unknown): unknown {
  if (Array.isArray(collection)) return typeof key === "number" ? collection[key] : undefined;
  const name = keyOf(key);
  return isPlainObject(collection) && Object.hasOwn(collection, name)
    ? collection[name]
    : undefined;
}

export function keyOf(key: unknown): string {
  return typeof key === "string" ? key : JSON.stringify(key);
}
