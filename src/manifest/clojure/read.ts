import { valueOf } from "../../schema/read-value.js";
import { excerptOf, itemsOf, nameOf, textOf, type Form } from "../../syntax/form.js";
import {
  call,
  isPath,
  isSame,
  parametersAt,
  variablesOf,
  type Aggregate,
  type Expression,
  type JavaScriptOperator,
  type Loop,
  type Operator,
  type Predicate,
  type RuleKind,
  type Variable,
} from "../predicate.js";

type ClojureOperator = Exclude<Operator, JavaScriptOperator | Aggregate | "at" | "??">;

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
  if: [3, 3],
  "+": [2, Infinity],
  "-": [1, Infinity],
  "*": [2, Infinity],
  "/": [2, Infinity],
  rem: [2, 2],
  min: [1, Infinity],
  max: [1, Infinity],
  abs: [1, 1],
  round: [1, 1],
  floor: [1, 1],
  ceil: [1, 1],
};

const LOOPS = new Map<string, Loop["operator"]>([
  ["every?", "every"],
  ["some", "some"],
  ["filter", "filter"],
  ["filterv", "filter"],
  ["map", "map"],
  ["mapv", "map"],
  ["map-indexed", "map"],
  ["keep-indexed", "filter"],
]);

const DATA: Expression = { kind: "data" };
const ONE: Expression = { kind: "literal", value: { kind: "int", value: 1 } };
const LONGEST_PATH = 100;

interface Scope {
  /** What the names that are bound stand for. */
  readonly names: ReadonlyMap<string, Expression>;
  /** How many loops are around. */
  readonly depth: number;
  readonly isRule: boolean;
}

/** A dispatch is a function of the data. A rule may be one too, or else is its body alone. */
export function readPredicate(form: Form, rule?: RuleKind): Predicate {
  const body = rule ? bodyOfRule(form, variablesOf(rule)) : bodyOfDispatch(form);
  return { span: form, text: textOf(form), body };
}

function bodyOfDispatch(form: Form): Expression {
  const scope: Scope = { names: new Map(), depth: 0, isRule: false };
  if (form.kind === "keyword") return lookUp(DATA, form);
  const [head, constant, extra] = form.kind === "list" ? form.items : [];
  const name = operatorName(head);
  if (name === "constantly" && constant && !extra) return expression(constant, scope);
  const fn = functionIn(form);
  if (fn?.parameters.length === 1) return expression(fn.body, bind(scope, fn.parameters, [DATA]));
  return opaque(name === "fn" || name === "fn*" ? form : (head ?? form));
}

function bodyOfRule(form: Form, variables: readonly Variable[]): Expression {
  const names = new Map(variables.map((variable) => [variable.name, variable]));
  const scope: Scope = { names, depth: 0, isRule: true };
  const fn = functionIn(form);
  return fn ? expression(fn.body, bind(scope, fn.parameters, variables)) : expression(form, scope);
}

/** The parts of `(fn [x] …)` or `#(… %)`. */
function functionIn(form: Form): { parameters: string[]; body: Form } | undefined {
  if (form.kind === "lambda") return { parameters: ["%"], body: { ...form, kind: "list" } };
  const [head, ...rest] = form.kind === "list" ? form.items : [];
  if (!["fn", "fn*"].includes(operatorName(head) ?? "")) return undefined;
  const [vector, body, extra] = rest[0]?.kind === "symbol" ? rest.slice(1) : rest;
  if (vector?.kind !== "vector" || !body || extra) return undefined;
  const parameters = vector.items.flatMap((it) => (it.kind === "symbol" ? it.value : []));
  return parameters.length === vector.items.length ? { parameters, body } : undefined;
}

function bind(scope: Scope, parameters: readonly string[], values: readonly Expression[]): Scope {
  const names = new Map(scope.names);
  values.forEach((value, at) => {
    for (const name of parameters[0] === "%" ? [`%${at + 1}`, parameters[at]] : [parameters[at]]) {
      if (name !== undefined) names.set(name, value);
    }
  });
  return { ...scope, names };
}

function expression(form: Form, scope: Scope): Expression {
  if (form.kind === "symbol") return scope.names.get(form.value) ?? opaque(form);
  if (form.kind === "list" && form.items.length > 0) return application(form, form.items, scope);
  return isLiteral(form) ? { kind: "literal", value: valueOf(form), span: form } : opaque(form);
}

function application(form: Form, [head, ...rest]: readonly Form[], scope: Scope): Expression {
  const name = operatorName(head);
  if (head?.kind !== "keyword" && (name === undefined || scope.names.has(name))) {
    return opaque(head ?? form);
  }
  if (name !== undefined && LOOPS.has(name)) return loop(name, rest, scope) ?? opaque(form);
  if (name === "reduce" || name === "apply") return aggregate(rest, scope) ?? opaque(form);
  const args = rest.map((item) => expression(item, scope));
  const [from, second, third] = args;
  if (head?.kind === "keyword") {
    return from && args.length <= 2 ? lookUp(from, head, second) : opaque(head);
  }
  if (from && rest[1] && second?.kind === "literal" && args.length <= 3) {
    if (name === "get" || name === "nth") return lookUp(from, rest[1], third);
    const keys = name === "get-in" ? itemsOf(rest[1]) : undefined;
    if (keys && keys.length <= LONGEST_PATH) {
      return keys.reduce((map: Expression, key, index) => {
        return lookUp(map, key, index === keys.length - 1 ? third : undefined);
      }, from);
    }
  }
  return operation(name ?? "", args, form, scope);
}

function operation(name: string, args: Expression[], form: Form, { isRule }: Scope): Expression {
  const special = shorthand(name, args, isRule);
  if (special) return special;
  if (!isOperator(name)) return { kind: "opaque", name, span: form };
  const [fewest, most] = ARITIES[name];
  return args.length >= fewest && args.length <= most
    ? { kind: "call", operator: name, args }
    : opaque(form);
}

/** What Clojure has a form for, and the tree says in another way. */
function shorthand(
  name: string,
  args: readonly Expression[],
  isRule: boolean,
): Expression | undefined {
  const [first, second, third] = args;
  if (!first) return undefined;
  if (!second) {
    if (name === "inc" || name === "dec") return call(name === "inc" ? "+" : "-", first, ONE);
    if (name !== "-" || first.kind !== "literal") return undefined;
    const { value } = first;
    const isNumber = value.kind === "int" || value.kind === "double";
    return isNumber ? { kind: "literal", value: { ...value, value: 0 - value.value } } : undefined;
  }
  if (!third) {
    if (name === "get" || name === "nth") return call("at", first, second);
    if (name === "mod" && isPath(second)) {
      return call("rem", call("+", call("rem", first, second), second), second);
    }
    const isDefault = second.kind === "literal" && !["boolean", "nil"].includes(second.value.kind);
    return name === "or" && isRule && isDefault ? call("??", first, second) : undefined;
  }
  const isFallback = name === "if" && args.length === 3 && isSame(first, call("some?", second));
  return isFallback ? call("??", second, third) : undefined;
}

function loop(
  name: string,
  [fn, items, extra]: readonly Form[],
  scope: Scope,
): Expression | undefined {
  const operator = LOOPS.get(name);
  if (!operator || !fn || !items || extra) return undefined;
  const list = expression(items, scope);
  // Only map has a form with an index, so `every?` and `some` take theirs from one.
  const isOfTests = operatorName(fn) === "identity" && operator !== "filter";
  if (isOfTests && list.kind === "loop" && list.operator === "map") return { ...list, operator };

  const written = functionIn(fn);
  const isIndexed = name.endsWith("-indexed");
  const names = written?.parameters.filter((it) => it !== "%") ?? [];
  if (isIndexed ? !written || names.length === 1 : names.length > 1) return undefined;
  const { item, index } = parametersAt(scope.depth, ...(isIndexed ? names.toReversed() : names));
  const inner = { ...scope, depth: scope.depth + 1 };
  const parts = { kind: "loop", operator, list, item, index } as const;
  if (!written) return { ...parts, body: applied(fn, item, inner) };
  const bound = bind(inner, written.parameters, isIndexed ? [index, item] : [item]);
  if (name !== "keep-indexed") return { ...parts, body: expression(written.body, bound) };
  const [when, test, kept, more] = itemsOf(written.body) ?? [];
  const keepsItem =
    operatorName(when) === "when" && kept && !more && expression(kept, bound) === item;
  return test && keepsItem ? { ...parts, body: expression(test, bound) } : undefined;
}

/** A keyword, or the name of a function such as `pos?`, that stands for a function of an item. */
function applied(fn: Form, item: Expression, scope: Scope): Expression {
  if (fn.kind === "keyword") return lookUp(item, fn);
  const name = operatorName(fn);
  if (name === "identity") return item;
  return name === undefined ? opaque(fn) : operation(name, [item], fn, scope);
}

/** `(reduce + 0 items)`, `(apply max items)` and the like. */
function aggregate([fn, ...rest]: readonly Form[], scope: Scope): Expression | undefined {
  const name = operatorName(fn);
  const args = rest.map((item) => expression(item, scope));
  const list = args.pop();
  if (!list) return undefined;
  if (name === "min" || name === "max") return call(`apply ${name}`, ...args, list);
  if (name !== "+") return undefined;
  return args.length === 0 ? call("sum", list) : call("+", ...args, call("sum", list));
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
  return head?.kind === "symbol"
    ? head.value.replace(/^(clojure\.core|clojure\.math|math|Math)\//, "")
    : undefined;
}

function isOperator(name: string): name is ClojureOperator {
  return Object.hasOwn(ARITIES, name);
}

function opaque(form: Form): Expression {
  return {
    kind: "opaque",
    name: (form.kind === "symbol" && nameOf(form)) || excerptOf(form),
    span: form,
  };
}
