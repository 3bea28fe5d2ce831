import { toJson, type Value } from "../schema/value.js";
import type { Span } from "../syntax/source.js";

/** A dispatch, or a rule of a cell. It is parsed into a closed set of expressions and never run as code. */
export interface Predicate {
  readonly span: Span;
  /** As written: Clojure in EDN, and JavaScript in YAML and JSON. */
  readonly text: string;
  readonly body: Expression;
}

export type RuleKind = "given" | "ensures";

/** One of a rule's names, or a parameter of a function in a predicate. */
export interface Variable {
  readonly kind: "variable";
  readonly name: string;
  /** Tells it from the others in scope, whatever their names. */
  readonly slot: number;
}

export const INPUT: Variable = { kind: "variable", name: "input", slot: 0 };
export const OUTPUT: Variable = { kind: "variable", name: "output", slot: 1 };
export const TRANSITION: Variable = { kind: "variable", name: "transition", slot: 2 };
export const FIRST_PARAMETER_SLOT = 3;

/** The names that each kind of rule may read. A dispatch has the data in their place. */
export function variablesOf(kind: RuleKind): Variable[] {
  return kind === "given" ? [INPUT] : [INPUT, OUTPUT, TRANSITION];
}

/** A function that is applied to each item of a list. */
export interface Loop {
  readonly kind: "loop";
  readonly operator: "every" | "some" | "filter" | "map";
  readonly list: Expression;
  readonly item: Variable;
  readonly index: Variable;
  readonly body: Expression;
}

export type Expression =
  /** The data map: the function's one argument. */
  | { readonly kind: "data" }
  | Variable
  | Loop
  /** It has a span where it may be a key's name. */
  | { readonly kind: "literal"; readonly value: Value; readonly span?: Span }
  /** A keyword look-up, `get`, or one step of `get-in`. */
  | {
      readonly kind: "get";
      readonly from: Expression;
      readonly key: Value;
      readonly fallback?: Expression;
      readonly span: Span;
    }
  | {
      readonly kind: "call";
      readonly operator: Operator;
      readonly args: readonly Expression[];
      /** On a `count` that is JavaScript's `.length`: of a map with such a key, it is that key. */
      readonly isLength?: true;
    }
  /** A form outside the subset. `name` is what it calls, for the runtime's refusal. */
  | { readonly kind: "opaque"; readonly name: string; readonly span?: Span };

/** Each means what it means in Clojure, where only nil and false are false. */
export type Operator =
  | "and"
  | "or"
  | "not"
  | "="
  | "not="
  | "<"
  | "<="
  | ">"
  | ">="
  | "nil?"
  | "some?"
  | "true?"
  | "false?"
  | "empty?"
  | "seq"
  | "count"
  | "contains?"
  | "pos?"
  | "neg?"
  | "zero?"
  | "if"
  /** A look-up whose key or index is worked out. */
  | "at"
  | "??"
  | Arithmetic
  | Aggregate
  | JavaScriptOperator;

export const ARITHMETIC = [
  "+",
  "-",
  "*",
  "/",
  "rem",
  "min",
  "max",
  "abs",
  "round",
  "floor",
  "ceil",
] as const;

/** Of numbers. With one argument, `-` negates. */
export type Arithmetic = (typeof ARITHMETIC)[number];

export const AGGREGATES = ["sum", "apply min", "apply max"] as const;

/** Of numbers, where the last argument is a list of them. */
export type Aggregate = (typeof AGGREGATES)[number];

export function isArithmetic(operator: string): operator is Arithmetic {
  return ARITHMETIC.some((it) => it === operator);
}

export function isAggregate(operator: string): operator is Aggregate {
  return AGGREGATES.some((it) => it === operator);
}

/** These mean what they mean in JavaScript, and Clojure's subset has nothing like them. */
export type JavaScriptOperator = "includes" | "startsWith" | "endsWith";

export function call(operator: Operator, ...args: Expression[]): Expression {
  return { kind: "call", operator, args };
}

/** The parameters of a function that stands within `depth` others. */
export function parametersAt(
  depth: number,
  item?: string,
  index?: string,
): Pick<Loop, "item" | "index"> {
  const slot = FIRST_PARAMETER_SLOT + depth * 2;
  const suffix = depth === 0 ? "" : String(depth + 1);
  return {
    item: { kind: "variable", name: item ?? `item${suffix}`, slot },
    index: { kind: "variable", name: index ?? `index${suffix}`, slot: slot + 1 },
  };
}

export function partsOf(expression: Expression): readonly Expression[] {
  if (expression.kind === "call") return expression.args;
  if (expression.kind === "loop") return [expression.list, expression.body];
  if (expression.kind !== "get") return [];
  return expression.fallback ? [expression.from, expression.fallback] : [expression.from];
}

/** The expression and all that is in it, the outermost first. */
export function everyPartOf(expression: Expression): Expression[] {
  const parts = [expression];
  for (const part of parts) for (const inner of partsOf(part)) parts.push(inner);
  return parts;
}

export function reads(expression: Expression, { slot }: Variable): boolean {
  return everyPartOf(expression).some((part) => part.kind === "variable" && part.slot === slot);
}

/** Whether it is a map of a contract's keys: the data, or a rule's input or output. */
export function isRoot(expression: Expression): boolean {
  return expression.kind === "data" || expression === INPUT || expression === OUTPUT;
}

/** Whether it only looks things up. Such a part may be written twice, as it holds no other that is. */
export function isPath(expression: Expression): boolean {
  return everyPartOf(expression).every((part) => {
    if (part.kind === "call") return part.operator === "at" || part.operator === "count";
    return part.kind !== "loop";
  });
}

export function isSame(one: Expression, other: Expression): boolean {
  const shapeOf = (expression: Expression): string =>
    JSON.stringify(expression, (key, value: unknown) => (key === "span" ? undefined : value));
  return shapeOf(one) === shapeOf(other);
}

/** The expression with other names for the parameters of its functions. */
export function renamed(whole: Expression, nameOf: (parameter: Variable) => string): Expression {
  const rename = (it: Variable): Variable =>
    it.slot < FIRST_PARAMETER_SLOT ? it : { ...it, name: nameOf(it) };
  const visit = (part: Expression): Expression => {
    switch (part.kind) {
      case "variable":
        return rename(part);
      case "call":
        return { ...part, args: part.args.map(visit) };
      case "get":
        return { ...part, from: visit(part.from), fallback: part.fallback && visit(part.fallback) };
      case "loop": {
        const [item, index] = [rename(part.item), rename(part.index)];
        return { ...part, item, index, list: visit(part.list), body: visit(part.body) };
      }
      default:
        return part;
    }
  };
  return visit(whole);
}

/** A top-level key of a rule's input or output, where the rule names it. */
export interface RuleKey {
  readonly of: Expression;
  readonly key: string;
  readonly span: Span;
  /** False where the rule only asks whether the key is there. */
  readonly isRead: boolean;
}

export function keysOfRule({ body }: Predicate): RuleKey[] {
  return everyPartOf(body).flatMap((part): RuleKey[] => {
    if (part.kind === "get") return keyIn(part.from, part.key, part.span, true);
    const [map, key] = part.kind === "call" && part.operator === "contains?" ? part.args : [];
    return map && key?.kind === "literal" && key.span ? keyIn(map, key.value, key.span, false) : [];
  });
}

function keyIn(of: Expression, name: Value, span: Span, isRead: boolean): RuleKey[] {
  const key = toJson(name);
  return isRoot(of) && typeof key === "string" ? [{ of, key, span, isRead }] : [];
}

/** The top-level keys of the output that a rule reads. */
export function outputKeysOf(rule: Predicate): string[] {
  const keys = keysOfRule(rule).filter(({ of, isRead }) => of === OUTPUT && isRead);
  return [...new Set(keys.map(({ key }) => key))];
}
