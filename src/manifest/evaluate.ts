import { isPlainObject } from "../schema/json-equality.js";
import { toJson, type Value } from "../schema/value.js";
import { isValue } from "../schema/zod.js";
import { LIMITS } from "../syntax/limits.js";
import { countOf, itemOf, itemsOf, keyOf, OPERATIONS, type Operation } from "./operations.js";
import {
  everyPartOf,
  isAggregate,
  isArithmetic,
  OUTPUT,
  type Expression,
  type Loop,
  type Operator,
  type Predicate,
} from "./predicate.js";

/** A value that cannot be known, or that a rule leaves undecided. It spreads to all that depends on it. */
export const UNKNOWN = Symbol("unknown");

/** Read access to a data map. A key that is absent reads as undefined. */
export interface View {
  get(key: string): unknown;
  /** Costs as much as the map is large. */
  whole(): unknown;
}

/** All that one evaluation reads, and changes. */
export interface Frame {
  /** Absent for a rule. */
  readonly view?: View;
  /** The value of each variable, by its slot. */
  readonly variables: unknown[];
  /** Keys of the output that leave a rule undecided. */
  readonly lacking?: readonly string[];
  /** Where given, it receives the values that tell why the result is what it is. */
  readonly notes?: Map<Expression, unknown>;
  steps: number;
}

/** Throws where Clojure would, as on `(< nil 1)`. */
export type Test = (view: View) => boolean | typeof UNKNOWN;

export type Evaluate = (frame: Frame) => unknown;

export function testOf({ body }: Predicate): Test {
  const evaluate = evaluatorOf(body);
  return (view) => truthOf(evaluate({ view, variables: [], steps: 0 }));
}

/** Only nil and false are false: 0 and "" are true. */
export function isTruthy(value: unknown): boolean {
  return value !== undefined && value !== null && value !== false;
}

export function truthOf(value: unknown): boolean | typeof UNKNOWN {
  return value === UNKNOWN ? UNKNOWN : isTruthy(value);
}

/** The names of the forms in an expression that lie outside the subset. */
export function opaqueFormsIn(expression: Expression): string[] {
  return everyPartOf(expression).flatMap((part) => (part.kind === "opaque" ? part.name : []));
}

export function evaluatorOf(expression: Expression): Evaluate {
  const evaluate = unnoted(expression);
  const isWorthNoting =
    expression.kind === "call"
      ? ["at", "count"].includes(expression.operator) || isAggregate(expression.operator)
      : expression.kind === "get" || expression.kind === "variable";
  if (!isWorthNoting) return evaluate;
  return (frame) => {
    const value = evaluate(frame);
    frame.notes?.set(expression, value);
    return value;
  };
}

function unnoted(expression: Expression): Evaluate {
  switch (expression.kind) {
    case "data":
      return ({ view }) => view?.whole();
    case "variable":
      return ({ variables }) => variables[expression.slot] ?? null;
    case "literal": {
      const value = toJson(expression.value);
      return () => value;
    }
    case "get":
      return lookUp(expression);
    case "call":
      return callOf(expression);
    case "loop":
      return loopOf(expression);
    case "opaque":
      return () => UNKNOWN;
  }
}

function lookUp({ from, key, fallback }: Expression & { kind: "get" }): Evaluate {
  const name = toJson(key);
  const collection = unnoted(from);
  const otherwise = fallback ? evaluatorOf(fallback) : () => null;
  const spelling = keyOf(name);
  const find = (frame: Frame): unknown => {
    if (from.kind === "data") return frame.view?.get(spelling);
    if (from === OUTPUT && !fallback && frame.lacking?.includes(spelling)) return UNKNOWN;
    const whole = collection(frame);
    return whole === UNKNOWN ? UNKNOWN : itemOf(whole, name);
  };
  return (frame) => {
    const value = find(frame);
    return value === undefined ? otherwise(frame) : value;
  };
}

/** These take a value apart or calculate with it. On nothing, they leave a rule undecided. */
function needsValue(operator: Operator): boolean {
  const others = [
    "<",
    "<=",
    ">",
    ">=",
    "pos?",
    "neg?",
    "zero?",
    "count",
    "empty?",
    "seq",
    "includes",
    "startsWith",
    "endsWith",
  ];
  return isArithmetic(operator) || isAggregate(operator) || others.includes(operator);
}

function callOf({ operator, args, isLength }: Expression & { kind: "call" }): Evaluate {
  const isLookUp = operator === "at" || operator === "count";
  const operands = args.map((arg, at) => (isLookUp && at === 0 ? unnoted(arg) : evaluatorOf(arg)));
  if (operator === "and" || operator === "or") return firstThatIs(operator === "or", operands);
  if (operator === "if" || operator === "??") return choice(operator, operands);
  if (operator === "contains?" && args[0]?.kind === "data") return hasKey(operands[1]);
  const apply = isLength ? lengthOf : (setComparison(operator, args) ?? OPERATIONS[operator]);
  const isStrict = needsValue(operator);
  const checks: (((frame: Frame) => void) | undefined)[] = [];
  return (frame) => {
    const values = operands.map((operand) => operand(frame));
    if (values.includes(UNKNOWN)) return UNKNOWN;
    const missing = isStrict && !frame.view ? values.indexOf(null) : -1;
    if (missing >= 0) {
      (checks[missing] ??= rangeCheckOf(args[missing]))?.(frame);
      return UNKNOWN;
    }
    if (operator !== "at") for (const value of values) spend(frame, costOf(value, operator));
    return apply(values);
  };
}

/** A list knows its length. A map's keys must be counted. */
function costOf(value: unknown, operator: Operator): number {
  if (Array.isArray(value)) return operator === "count" ? 0 : value.length;
  return operator === "count" && isPlainObject(value) ? countOf(value) : 0;
}

/** An item past the end of a list is no optional value: a rule that needs it does not hold. */
function rangeCheckOf(path: Expression | undefined): ((frame: Frame) => void) | undefined {
  const isIndexed = path?.kind === "call" && path.operator === "at";
  const steps =
    path?.kind === "get" ? [path.from, { kind: "literal", value: path.key } as const] : [];
  const [from, key] = isIndexed ? path.args : steps;
  if (!from || !key) return undefined;
  const [listOf, indexOf, checkOuter] = [unnoted(from), unnoted(key), rangeCheckOf(from)];
  return (frame) => {
    const [list, index] = [listOf(frame), indexOf(frame)];
    if (list === null) checkOuter?.(frame);
    if (!Array.isArray(list) || typeof index !== "number" || index in list) return;
    throw new TypeError(`a list of ${list.length} has no item at ${index}`);
  };
}

function lengthOf([value]: unknown[]): unknown {
  return isPlainObject(value) && Object.hasOwn(value, "length") ? value.length : countOf(value);
}

function firstThatIs(decisive: boolean, operands: readonly Evaluate[]): Evaluate {
  return (frame) => {
    let last: unknown = decisive ? null : true;
    let isSure = true;
    for (const operand of operands) {
      try {
        last = operand(frame);
      } catch (error) {
        // An earlier operand may be the guard that keeps a run from coming here.
        if (isSure || error instanceof RangeError) throw error;
      }
      if (last === UNKNOWN) isSure = false;
      else if (isTruthy(last) === decisive) return last;
    }
    return isSure ? last : UNKNOWN;
  };
}

function choice(operator: "if" | "??", [first, second, third]: readonly Evaluate[]): Evaluate {
  return (frame) => {
    const value = first?.(frame);
    // What a view cannot know may be there. What a rule leaves undecided is not.
    if (value === UNKNOWN) return operator === "??" && !frame.view ? second?.(frame) : UNKNOWN;
    if (operator === "??") return value ?? second?.(frame);
    return (isTruthy(value) ? second : third)?.(frame);
  };
}

function hasKey(key: Evaluate | undefined): Evaluate {
  return (frame) => {
    const name = key?.(frame) ?? null;
    const value = name === UNKNOWN ? UNKNOWN : frame.view?.get(keyOf(name));
    return value === UNKNOWN ? UNKNOWN : value !== undefined;
  };
}

function loopOf({ operator, list, item, index, body }: Loop): Evaluate {
  const [listOf, apply] = [evaluatorOf(list), evaluatorOf(body)];
  const parts = everyPartOf(body);
  const decisive = operator === "every" || operator === "some" ? operator === "some" : undefined;
  return (frame) => {
    const whole = listOf(frame);
    if (whole === UNKNOWN || (whole === null && !frame.view)) return UNKNOWN;
    const items = itemsOf(whole);
    const results: unknown[] = [];
    for (const [at, value] of items.entries()) {
      spend(frame, parts.length);
      frame.variables[item.slot] = value;
      frame.variables[index.slot] = at;
      const result = apply(frame);
      if (truthOf(result) === decisive) {
        // The item that decides says more than the list.
        frame.notes?.delete(list);
        return decisive;
      }
      if (frame.notes) for (const part of parts) frame.notes.delete(part);
      results.push(result);
    }
    if (results.includes(UNKNOWN)) return UNKNOWN;
    if (decisive !== undefined) return !decisive;
    return operator === "map" ? results : items.filter((_, at) => isTruthy(results[at]));
  };
}

function spend(frame: Frame, steps: number): void {
  frame.steps += steps;
  if (frame.steps <= LIMITS.predicateSteps) return;
  throw new RangeError(`it takes more than ${LIMITS.predicateSteps.toLocaleString("en")} steps`);
}

/** A set is an array at run time, so only a literal can tell that order does not count. */
function setComparison(operator: Operator, args: readonly Expression[]): Operation | undefined {
  const set = args
    .flatMap((arg): Value[] => (arg.kind === "literal" ? [arg.value] : []))
    .find(({ kind }) => kind === "set");
  if (!set || (operator !== "=" && operator !== "not=")) return undefined;
  return (values) => values.every((value) => isValue(set, value)) === (operator === "=");
}
