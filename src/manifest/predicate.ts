import type { Value } from "../schema/value.js";
import type { Span } from "../syntax/source.js";

/** What decides a dispatch. It is parsed into a closed set of expressions and never run as code. */
export interface Predicate {
  readonly span: Span;
  /** As written: Clojure in EDN, and JavaScript in YAML and JSON. */
  readonly text: string;
  readonly body: Expression;
}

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
