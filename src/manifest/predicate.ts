import { toJson, type Value } from "../schema/value.js";
import type { Span } from "../syntax/source.js";

/** A dispatch, or a rule of a cell. It is parsed into a closed set of expressions and never run as code. */
export interface Predicate {
  readonly span: Span;
  /** As written: Clojure in EDN, and JavaScript in YAML and JSON. */
  readonly text: string;
  readonly body: Expression;
}

/** A rule is a predicate on a map of these keys, which it writes as bare names. */
export const RULE_NAMES = {
  given: ["input"],
  ensures: ["input", "output", "transition"],
} as const;

export type RuleKind = keyof typeof RULE_NAMES;

export type Expression =
  /** The data map: the function's one argument. */
  | { readonly kind: "data" }
  | { readonly kind: "literal"; readonly value: Value }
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
  | { readonly kind: "opaque"; readonly name: string };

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
  | JavaScriptOperator;

/** These mean what they mean in JavaScript, and Clojure's subset has nothing like them. */
export type JavaScriptOperator = "??" | "includes" | "startsWith" | "endsWith";

export function partsOf(expression: Expression): readonly Expression[] {
  if (expression.kind === "call") return expression.args;
  if (expression.kind !== "get") return [];
  return expression.fallback ? [expression.from, expression.fallback] : [expression.from];
}

/** The expression and all that is in it, each before its parts. */
export function everyPartOf(expression: Expression): Expression[] {
  return [expression, ...partsOf(expression).flatMap(everyPartOf)];
}

/** What one of a rule's names stands for. */
export function ruleName(name: string, span: Span): Expression {
  return { kind: "get", from: { kind: "data" }, key: { kind: "keyword", value: name }, span };
}

export function isRuleName(expression: Expression, name: string): boolean {
  return (
    expression.kind === "get" && expression.from.kind === "data" && toJson(expression.key) === name
  );
}

/** The top-level keys of the output that a rule reads. */
export function outputKeysOf({ body }: Predicate): string[] {
  const keys = everyPartOf(body).flatMap((part) =>
    part.kind === "get" && isRuleName(part.from, "output") ? [toJson(part.key)] : [],
  );
  return [...new Set(keys.filter((key) => typeof key === "string"))];
}
