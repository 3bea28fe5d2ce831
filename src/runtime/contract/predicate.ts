import type { Expression, Operator, Predicate } from "../../manifest/predicate.js";
import { isPlainObject, jsonEquals } from "../../schema/json-equality.js";
import { toJson, type Value } from "../../schema/value.js";
import { isValue } from "../../schema/zod.js";
import { isTruthy, own, preview, type View } from "../data.js";

/** What a view gives for a key whose value it cannot know. It spreads to all that depends on it. */
export const UNKNOWN = Symbol("unknown");

/** Throws where Clojure would, as on `(< nil 1)`. */
export type Test = (view: View) => boolean | typeof UNKNOWN;

type Evaluate = (view: View) => unknown;

export function testOf({ body }: Predicate): Test {
  const evaluate = evaluatorOf(body);
  return (view) => {
    const value = evaluate(view);
    return value === UNKNOWN ? UNKNOWN : isTruthy(value);
  };
}

/** The names of the forms in an expression that lie outside the subset. */
export function opaqueFormsIn(expression: Expression): string[] {
  switch (expression.kind) {
    case "opaque":
      return [expression.name];
    case "call":
      return expression.args.flatMap(opaqueFormsIn);
    case "get":
      return [expression.from, expression.fallback ?? []].flat().flatMap(opaqueFormsIn);
    default:
      return [];
  }
}

function evaluatorOf(expression: Expression): Evaluate {
  switch (expression.kind) {
    case "data":
      return (view) => view.whole();
    case "literal": {
      const value = toJson(expression.value);
      return () => value;
    }
    case "get":
      return lookUp(expression);
    case "call":
      return expression.isLength
        ? lengthOf(expression.args)
        : callOf(expression.operator, expression.args);
    case "opaque":
      return () => UNKNOWN;
  }
}

function lookUp({ from, key, fallback }: Expression & { kind: "get" }): Evaluate {
  const name = toJson(key);
  const collection = evaluatorOf(from);
  const otherwise = fallback ? evaluatorOf(fallback) : () => null;
  const spelling = keyOf(name);
  return (view) => {
    const value = from.kind === "data" ? view.get(spelling) : itemOf(collection(view), name);
    return value === undefined ? otherwise(view) : value;
  };
}

function itemOf(collection: unknown, key: unknown): unknown {
  if (collection === UNKNOWN) return UNKNOWN;
  if (Array.isArray(collection)) return typeof key === "number" ? collection[key] : undefined;
  return isPlainObject(collection) ? own(collection, keyOf(key)) : undefined;
}

function keyOf(key: unknown): string {
  return typeof key === "string" ? key : JSON.stringify(key);
}

function callOf(operator: Operator, args: readonly Expression[]): Evaluate {
  const operands = args.map(evaluatorOf);
  if (operator === "and" || operator === "or") return firstThatIs(operator === "or", operands);
  if (operator === "contains?" && args[0]?.kind === "data") return hasKey(operands[1]);
  const apply = setComparison(operator, args) ?? OPERATIONS[operator];
  return (view) => {
    const values = operands.map((operand) => operand(view));
    return values.includes(UNKNOWN) ? UNKNOWN : apply(values);
  };
}

function lengthOf(args: readonly Expression[]): Evaluate {
  const [subject] = args.map(evaluatorOf);
  return (view) => {
    const value = subject?.(view);
    if (value === UNKNOWN) return UNKNOWN;
    return isPlainObject(value) && Object.hasOwn(value, "length") ? value.length : countOf(value);
  };
}

function firstThatIs(decisive: boolean, operands: readonly Evaluate[]): Evaluate {
  return (view) => {
    let last: unknown = decisive ? null : true;
    let isSure = true;
    for (const operand of operands) {
      try {
        last = operand(view);
      } catch (error) {
        // An earlier operand may be the guard that keeps a run from coming here.
        if (isSure) throw error;
      }
      if (last === UNKNOWN) isSure = false;
      else if (isTruthy(last) === decisive) return last;
    }
    return isSure ? last : UNKNOWN;
  };
}

function hasKey(key: Evaluate | undefined): Evaluate {
  return (view) => {
    const name = key?.(view) ?? null;
    const value = name === UNKNOWN ? UNKNOWN : view.get(keyOf(name));
    return value === UNKNOWN ? UNKNOWN : value !== undefined;
  };
}

type Operation = (values: unknown[]) => unknown;

/** A set is an array at run time, so only a literal can tell that order does not count. */
function setComparison(operator: Operator, args: readonly Expression[]): Operation | undefined {
  const set = args
    .flatMap((arg): Value[] => (arg.kind === "literal" ? [arg.value] : []))
    .find(({ kind }) => kind === "set");
  if (!set || (operator !== "=" && operator !== "not=")) return undefined;
  return (values) => values.every((value) => isValue(set, value)) === (operator === "=");
}

const OPERATIONS: Record<Exclude<Operator, "and" | "or">, Operation> = {
  not: ([value]) => !isTruthy(value),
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
  "contains?": ([collection, key]) =>
    Array.isArray(collection)
      ? collection.some((item) => jsonEquals(item, key))
      : itemOf(collection, key) !== undefined,
  "pos?": ([value]) => numberOf(value) > 0,
  "neg?": ([value]) => numberOf(value) < 0,
  "zero?": ([value]) => numberOf(value) === 0,
  "??": ([value, fallback]) => value ?? fallback,
  includes: ([whole, part]) =>
    Array.isArray(whole)
      ? whole.some((item) => jsonEquals(item, part))
      : whole !== null && textOf(whole).includes(textOf(part)),
  startsWith: ([whole, part]) => whole !== null && textOf(whole).startsWith(textOf(part)),
  endsWith: ([whole, part]) => whole !== null && textOf(whole).endsWith(textOf(part)),
};

function ordered(holds: (a: number, b: number) => boolean): Operation {
  return (values) =>
    values.every((value, at) => at === 0 || holds(numberOf(values[at - 1]), numberOf(value)));
}

function numberOf(value: unknown): number {
  if (typeof value === "number") return value;
  throw new TypeError(`${value === null ? "nil" : preview(value)} is not a number`);
}

function textOf(value: unknown): string {
  if (typeof value === "string") return value;
  throw new TypeError(`${preview(value)} is not a string`);
}

function countOf(value: unknown): number {
  if (value === null) return 0;
  if (typeof value === "string" || Array.isArray(value)) return value.length;
  if (isPlainObject(value)) return Object.keys(value).length;
  throw new TypeError(`${preview(value)} has no count`);
}
