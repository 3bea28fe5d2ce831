import { everyPartOf, type Expression, type Operator } from "../../manifest/predicate.js";
import {
  hasCount,
  holding,
  isAmong,
  isInRange,
  isNotAmong,
  isPresent,
  under,
  type Filter,
  type Range,
} from "../../schema/filters.js";
import type { Value } from "../../schema/value.js";

/** What a predicate's holding, or failing, says of the data map. */
export type Condition =
  | { readonly kind: "all" | "any"; readonly parts: readonly Condition[] }
  | { readonly kind: "key"; readonly key: string; readonly filter: Filter };

const NOTHING: Condition = { kind: "all", parts: [] };
const NEVER: Condition = { kind: "any", parts: [] };
const NIL: Value = { kind: "nil" };
const TRUE: Value = { kind: "boolean", value: true };
const FALSE: Value = { kind: "boolean", value: false };
const IS_TRUTHY = isNotAmong([NIL, FALSE]);
const IS_FALSY = isAmong([NIL, FALSE]);
const ZERO: Expression = { kind: "literal", value: { kind: "int", value: 0 } };

export function conditionOf(expression: Expression, holds: boolean): Condition {
  if (expression.kind === "get") return about(expression, holds ? IS_TRUTHY : IS_FALSY);
  if (expression.kind === "loop") {
    const hasItem = expression.operator === (holds ? "some" : "every");
    return hasItem ? about(expression.list, hasCount({ min: 1 })) : NOTHING;
  }
  if (expression.kind !== "call") return NOTHING;
  const { operator, args } = expression;
  if (operator === "and" || operator === "or") {
    const parts = args.map((arg) => conditionOf(arg, holds));
    return { kind: (operator === "and") === holds ? "all" : "any", parts };
  }
  const [first, second] = args;
  if (!first) return NOTHING;
  switch (operator) {
    case "not":
      return conditionOf(first, !holds);
    case "??":
      return about(expression, holds ? IS_TRUTHY : IS_FALSY);
    case "if":
      return byBranch(args, (branch) =>
        branch.kind === "literal"
          ? about(branch, holds ? IS_TRUTHY : IS_FALSY)
          : conditionOf(branch, holds),
      );
    case "nil?":
    case "some?":
      return among(first, [NIL], holds === (operator === "nil?"));
    case "true?":
    case "false?":
      return among(first, [operator === "true?" ? TRUE : FALSE], holds);
    case "seq":
    case "empty?":
      return about(first, hasCount(holds === (operator === "seq") ? { min: 1 } : { max: 0 }));
    case "contains?":
      return second ? containing(first, second, holds) : NOTHING;
    case "includes":
    case "startsWith":
    case "endsWith":
      return holds ? among(first, [NIL], false) : NOTHING;
    case "pos?":
      return compared(">", first, ZERO, holds);
    case "neg?":
      return compared("<", first, ZERO, holds);
    case "zero?":
      return compared("=", first, ZERO, holds);
    case "not=":
      return conditionOf({ kind: "call", operator: "=", args }, !holds);
    case "=":
    case "<":
    case "<=":
    case ">":
    case ">=": {
      const parts = args.slice(1).map((arg, at) => compared(operator, args[at] ?? arg, arg, holds));
      return { kind: holds ? "all" : "any", parts };
    }
    default:
      return NOTHING;
  }
}

export function keysIn(condition: Condition): string[] {
  return condition.kind === "key" ? [condition.key] : [...new Set(condition.parts.flatMap(keysIn))];
}

type Comparison = Extract<Operator, "=" | "<" | "<=" | ">" | ">=">;

const MIRRORED = { "=": "=", "<": ">", "<=": ">=", ">": "<", ">=": "<=" } as const;
const NEGATED = { "<": ">=", "<=": ">", ">": "<=", ">=": "<" } as const;

function compared(
  operator: Comparison,
  left: Expression,
  right: Expression,
  holds: boolean,
): Condition {
  if (right.kind !== "literal") {
    return left.kind === "literal" ? compared(MIRRORED[operator], right, left, holds) : NOTHING;
  }
  const { value } = right;
  // A count is always there, so what stands in for it never does.
  const [inner] = left.kind === "call" && ["??", "or"].includes(left.operator) ? left.args : [];
  if (inner?.kind === "call" && inner.operator === "count")
    return compared(operator, inner, right, holds);
  const counted = left.kind === "call" && left.operator === "count" ? left.args[0] : undefined;
  if (operator === "=" && !counted) return among(left, [value], holds);
  if (value.kind !== "int" && value.kind !== "double") return NOTHING;
  if (operator === "=") {
    const size = holds
      ? { min: value.value, max: value.value }
      : { min: value.value === 0 ? 1 : 0 };
    return about(counted ?? left, hasCount(size));
  }
  const actual = holds ? operator : NEGATED[operator];
  const bound = { value: value.value, exclusive: !actual.endsWith("=") };
  const range: Range = actual.startsWith(">") ? { min: bound } : { max: bound };
  if (!counted) return about(left, isInRange(range, !holds));
  const min = range.min && (bound.exclusive ? Math.floor(bound.value) + 1 : Math.ceil(bound.value));
  const max = range.max && (bound.exclusive ? Math.ceil(bound.value) - 1 : Math.floor(bound.value));
  return about(counted, hasCount({ min, max }));
}

function containing(collection: Expression, item: Expression, holds: boolean): Condition {
  if (collection.kind === "literal" && collection.value.kind === "set") {
    return among(item, collection.value.items, holds);
  }
  const key = item.kind === "literal" ? nameIn(item.value) : undefined;
  if (key === undefined) return NOTHING;
  return collection.kind === "data"
    ? { kind: "key", key, filter: isPresent(holds) }
    : about(collection, holding(key, holds));
}

function among(subject: Expression, values: readonly Value[], isOne: boolean): Condition {
  if (values.some((value) => value.kind === "map" || "items" in value)) return NOTHING;
  return about(subject, isOne ? isAmong(values) : isNotAmong(values));
}

/** The filter laid on the key that the expression looks up, however deep. */
function about(subject: Expression, filter: Filter): Condition {
  if (subject.kind === "literal") return passes(subject.value, filter) ? NOTHING : NEVER;
  if (subject.kind === "call") return aboutChoice(subject, filter);
  if (subject.kind !== "get") return NOTHING;
  const key = nameIn(subject.key);
  if (key === undefined) return NOTHING;
  const { from, fallback } = subject;
  const own = fallback ? withFallback(filter, fallback) : filter;
  return from.kind === "data" ? { kind: "key", key, filter: own } : about(from, under(key, own));
}

/** Of `a ?? b`, `(or a b)` or a conditional: the filter on whichever operand is its value. */
function aboutChoice({ operator, args }: Expression & { kind: "call" }, filter: Filter): Condition {
  if (operator === "if") return byBranch(args, (branch) => about(branch, filter));
  const [first, second, extra] = args;
  // Only a look-up is asked about twice, so that a long row costs no more than its length.
  if ((operator !== "??" && operator !== "or") || !first || !second || extra) return NOTHING;
  if (first.kind !== "get") return NOTHING;
  const nothing = operator === "or" ? [NIL, FALSE] : [NIL];
  return either(
    [among(first, nothing, false), about(first, filter)],
    [among(first, nothing, true), about(second, filter)],
  );
}

function byBranch(
  [test, yes, no]: readonly Expression[],
  ofBranch: (branch: Expression) => Condition,
): Condition {
  const isNested =
    test && everyPartOf(test).some((it) => it.kind === "call" && it.operator === "if");
  if (!test || !yes || !no || isNested) return NOTHING;
  return either([conditionOf(test, true), ofBranch(yes)], [conditionOf(test, false), ofBranch(no)]);
}

function either(...cases: Condition[][]): Condition {
  const possible = cases.filter((parts) => !parts.includes(NEVER));
  return { kind: "any", parts: possible.map((parts) => ({ kind: "all", parts })) };
}

function passes(value: Value, filter: Filter): boolean {
  return filter.apply({ kind: "enum", values: [value] }) !== undefined;
}

/** An absent key passes if what stands in for it may. */
function withFallback(filter: Filter, fallback: Expression): Filter {
  const passesAbsent = fallback.kind !== "literal" || passes(fallback.value, filter);
  return { ...filter, passesAbsent };
}

export function nameIn(key: Value): string | undefined {
  return key.kind === "keyword" || key.kind === "string" ? key.value : undefined;
}
