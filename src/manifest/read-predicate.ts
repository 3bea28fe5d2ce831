import { valueOf } from "../schema/read-value.js";
import { excerptOf, itemsOf, nameOf, textOf, type Form } from "../syntax/form.js";
import {
  RULE_NAMES,
  ruleName,
  type Expression,
  type JavaScriptOperator,
  type Operator,
  type Predicate,
  type RuleKind,
} from "./predicate.js";

type ClojureOperator = Exclude<Operator, JavaScriptOperator>;

/** The fewest and the most arguments that each operator takes. */
const ARITIES: Record<ClojureOperator, readonly [number, number]> = {
  and: [0, Infinity],
  or: [0, Infinity],
  not: [1, 1],
  "=": [1, Infinity],
  "not=": [1, Infinity],
  "<": [1, Infinity],
  "<=": [1, Infinity],
  ">": [1, Infinity],
  ">=": [1, Infinity],
  "nil?": [1, 1],
  "some?": [1, 1],
  "true?": [1, 1],
  "false?": [1, 1],
  "empty?": [1, 1],
  seq: [1, 1],
  count: [1, 1],
  "contains?": [2, 2],
  "pos?": [1, 1],
  "neg?": [1, 1],
  "zero?": [1, 1],
};

const DATA: Expression = { kind: "data" };
const LONGEST_PATH = 100;

/** What the names that a function binds stand for. */
type Bindings = ReadonlyMap<string, Expression>;

const LAMBDA_BINDINGS: Bindings = new Map([
  ["%", DATA],
  ["%1", DATA],
]);

export function readPredicate(form: Form, rule?: RuleKind): Predicate {
  const names = rule && new Map(RULE_NAMES[rule].map((name) => [name, ruleName(name, form)]));
  return { span: form, text: textOf(form), body: names ? expression(form, names) : bodyOf(form) };
}

function bodyOf(form: Form): Expression {
  if (form.kind === "keyword") return lookUp(DATA, form);
  if (form.kind === "lambda") return call(form, form.items, LAMBDA_BINDINGS);
  if (form.kind !== "list") return opaque(form);
  const [head, ...rest] = form.items;
  const name = operatorName(head);
  if (name === "constantly" && rest[0] && rest.length === 1) return expression(rest[0], new Map());
  if (name !== "fn" && name !== "fn*") return opaque(head ?? form);
  const [parameters, body, extra] = rest[0]?.kind === "symbol" ? rest.slice(1) : rest;
  const [parameter, another] = parameters?.kind === "vector" ? parameters.items : [];
  if (parameter?.kind !== "symbol" || another || !body || extra) return opaque(form);
  return expression(body, new Map([[parameter.value, DATA]]));
}

function expression(form: Form, bindings: Bindings): Expression {
  if (form.kind === "symbol") return bindings.get(form.value) ?? opaque(form);
  if (form.kind === "list" && form.items.length > 0) return call(form, form.items, bindings);
  return isLiteral(form) ? { kind: "literal", value: valueOf(form) } : opaque(form);
}

function call(form: Form, [head, ...rest]: readonly Form[], bindings: Bindings): Expression {
  const args = rest.map((item) => expression(item, bindings));
  const [from, second, third] = args;
  if (head?.kind === "keyword" && from && args.length <= 2) return lookUp(from, head, second);
  const name = operatorName(head);
  if (name === undefined || bindings.has(name)) return opaque(head ?? form);
  if (from && rest[1] && second?.kind === "literal" && args.length <= 3) {
    if (name === "get") return lookUp(from, rest[1], third);
    const keys = name === "get-in" ? itemsOf(rest[1]) : undefined;
    if (keys && keys.length <= LONGEST_PATH) {
      return keys.reduce((map: Expression, key, index) => {
        return lookUp(map, key, index === keys.length - 1 ? third : undefined);
      }, from);
    }
  }
  if (!isOperator(name)) return { kind: "opaque", name };
  const [fewest, most] = ARITIES[name];
  const fits = args.length >= fewest && args.length <= most;
  return fits ? { kind: "call", operator: name, args } : opaque(form);
}

function lookUp(from: Expression, key: Form, fallback?: Expression): Expression {
  return { kind: "get", from, key: valueOf(key), span: key, ...(fallback && { fallback }) };
}

function isLiteral(form: Form): boolean {
  if (form.kind === "vector" || form.kind === "set") return form.items.every(isLiteral);
  if (form.kind === "map")
    return form.entries.every((it) => isLiteral(it.key) && isLiteral(it.value));
  if (form.kind === "tagged") return form.tag === "uuid" || form.tag === "inst";
  return !["symbol", "list", "lambda", "regex"].includes(form.kind);
}

function operatorName(head: Form | undefined): string | undefined {
  return head?.kind === "symbol" ? head.value.replace(/^clojure\.core\//, "") : undefined;
}

function isOperator(name: string): name is ClojureOperator {
  return Object.hasOwn(ARITIES, name);
}

function opaque(form: Form): Expression {
  return { kind: "opaque", name: (form.kind === "symbol" && nameOf(form)) || excerptOf(form) };
}
