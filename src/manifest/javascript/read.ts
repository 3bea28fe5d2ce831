import type {
  BinaryExpression,
  CallExpression,
  ConditionalExpression,
  LogicalExpression,
  Node,
  OptionalCallExpression,
} from "@babel/types";
import { scalarOf } from "../../schema/short/generics.js";
import type { Value } from "../../schema/value.js";
import { parseExpression } from "../../syntax/embedded.js";
import { excerptOf, textOf, type Form } from "../../syntax/form.js";
import { LIMITS } from "../../syntax/limits.js";
import type { Report } from "../../syntax/problem.js";
import type { Span } from "../../syntax/source.js";
import {
  call,
  isArithmetic,
  isPath,
  isRoot,
  isSame,
  parametersAt,
  variablesOf,
  type Expression,
  type Loop,
  type Predicate,
  type RuleKind,
} from "../predicate.js";
import { FALSY, isBoolean } from "./truth.js";

// A JavaScript predicate is read into the same expressions as a Clojure one. What JavaScript means
// beyond those (that 0 and "" are false, that undefined is not null) is spelt out in them here, so
// narrowing and the runtime know one meaning only.

/** Undefined, and reported, where the form is no JavaScript expression. */
export function readJavaScript(form: Form, report: Report, rule?: RuleKind): Predicate | undefined {
  if (form.kind === "boolean") {
    return { span: form, text: String(form.value), body: literal({ ...TRUE, value: form.value }) };
  }
  const what = rule ? "rule" : "predicate";
  if (form.kind !== "string") {
    const isSplit = form.kind === "map" && textOf(form).includes("?");
    const message = isSplit
      ? `YAML takes the colon in this ${what} for the end of a key. Put the ${what} in quotes.`
      : `A ${what} is JavaScript in a string, such as ${rule ? "input" : "data"}.total > 100, and ${excerptOf(form)} is not.`;
    report({ code: "bad-value", span: form, message });
    return undefined;
  }
  if (/![ \t]+$/.test(form.source.text.slice(Math.max(0, form.start - 20), form.start))) {
    const message = `YAML reads the ! before this ${what} as a tag, and drops it. Put the ${what} in quotes.`;
    report({ code: "bad-value", span: form, message });
    return undefined;
  }
  const parsed = parseExpression(form);
  if (!parsed.root) {
    const isCut = form.source.text[form.end] === "," && !/^["']/.test(textOf(form));
    const advice = isCut
      ? ` Between YAML's brackets a comma ends it, so put the ${what} in quotes.`
      : "";
    const message = `This ${what} is not JavaScript: ${parsed.fault}.${advice}`;
    report({ code: "bad-value", span: parsed.span, message });
    return undefined;
  }
  const { root } = parsed;
  const subjects = rule ? variablesOf(rule) : [DATA];
  const isArrow =
    root.type === "ArrowFunctionExpression" && !root.async && root.params.length <= subjects.length;
  const written = isArrow ? root.params.map(parsed.textOf) : [];
  const names = subjects.map(
    (it, at) => [written[at] ?? (it.kind === "variable" ? it.name : "data"), it] as const,
  );
  const body = new Reader(new Map(names), parsed.spanOf, parsed.textOf).test(
    isArrow ? root.body : root,
  );
  return { span: form, text: form.value.trim(), body };
}

const DATA: Expression = { kind: "data" };
const TRUE = { kind: "boolean", value: true } as const;
const NULL: Expression = { kind: "literal", value: { kind: "nil" } };
const ZERO: Expression = { kind: "literal", value: { kind: "int", value: 0 } };
const MOST_NODES_DEEP = LIMITS.embeddedNesting * 4;
const LOOPS = ["every", "some", "filter", "map"] as const;

type Call = CallExpression | OptionalCallExpression;

const literal = (value: Value): Expression => ({ kind: "literal", value });

class Reader {
  private depth = 0;
  private loops = 0;
  /** A node may be read both for its truth and for its value, and so may all that is in it. */
  private readonly values = new Map<Node, Expression>();

  constructor(
    private names: ReadonlyMap<string, Expression>,
    private readonly spanOf: (node: Node) => Span,
    private readonly textOf: (node: Node) => string,
  ) {}

  /** The node where only its truth counts. */
  test(node: Node): Expression {
    if (node.type === "LogicalExpression" && node.operator !== "??") {
      const tests = operandsOf(node, node.operator).map((operand) => this.test(operand));
      return call(node.operator === "&&" ? "and" : "or", ...tests);
    }
    const value = this.value(node);
    const [condition] = value.kind === "call" && value.operator === "if" ? value.args : [];
    if (condition && node.type === "ConditionalExpression") {
      return call("if", condition, this.test(node.consequent), this.test(node.alternate));
    }
    if (value.kind === "call" && value.operator === "count") return call("not=", value, ZERO);
    return isBoolean(value) ? value : call("not", call("contains?", literal(FALSY), value));
  }

  private value(node: Node): Expression {
    const known = this.values.get(node);
    if (known) return known;
    const covered = ++this.depth > MOST_NODES_DEEP ? undefined : this.covered(node);
    this.depth--;
    const value = covered ?? this.opaque(node);
    this.values.set(node, value);
    return value;
  }

  private opaque(node: Node): Expression {
    const name = excerptOf({ source: { file: "", text: this.textOf(node) }, start: 0, end: 200 });
    return { kind: "opaque", name, span: this.spanOf(node) };
  }

  private number(node: Node): Expression {
    return withClojureFallback(this.value(node));
  }

  private covered(node: Node): Expression | undefined {
    const constant = constantOf(node);
    if (constant) return { kind: "literal", value: constant, span: this.spanOf(node) };
    switch (node.type) {
      case "Identifier":
        return this.names.get(node.name);
      case "MemberExpression":
      case "OptionalMemberExpression":
        return this.member(node.object, node.property, node.computed);
      case "UnaryExpression":
        if (node.operator === "-") return call("-", this.number(node.argument));
        return node.operator === "!" ? call("not", this.test(node.argument)) : undefined;
      case "BinaryExpression":
        return this.binary(node);
      case "CallExpression":
      case "OptionalCallExpression":
        return this.builtIn(node) ?? this.method(node);
      case "ConditionalExpression":
        return this.conditional(node);
      case "LogicalExpression":
        return this.logical(node);
      default:
        return undefined;
    }
  }

  /** `a || b` is one of its operands, which is its truth only where those are booleans. */
  private logical(node: LogicalExpression): Expression | undefined {
    if (node.operator === "??") return call("??", this.value(node.left), this.value(node.right));
    const operands = operandsOf(node, node.operator).map((operand) => this.value(operand));
    if (operands.every(isBoolean)) return call(node.operator === "&&" ? "and" : "or", ...operands);
    const [left, right, extra] = operands;
    if (node.operator === "&&" || !left || !right || extra || !isPath(left)) return undefined;
    return call("if", this.test(node.left), left, right);
  }

  private member(object: Node, property: Node, isComputed: boolean): Expression {
    const name = !isComputed && property.type === "Identifier" ? property.name : undefined;
    if (name === "length" && object.type === "CallExpression") {
      const [counted, extra] = object.arguments;
      const isKeys = this.textOf(object.callee) === "Object.keys" && counted && !extra;
      if (isKeys) return call("count", this.value(counted));
    }
    const from = this.value(object);
    if (name === "length" && !isRoot(from)) {
      const count = { kind: "call", operator: "count", args: [from] } as const;
      return from.kind === "loop" ? count : { ...count, isLength: true };
    }
    const key =
      name === undefined ? scalarOf(property) : ({ kind: "string", value: name } as const);
    if (!key) return call("at", from, this.value(property));
    return { kind: "get", from, key: asKey(key), span: this.spanOf(property) };
  }

  private binary({ operator, left, right }: BinaryExpression): Expression | undefined {
    switch (operator) {
      case "===":
      case "==":
        return this.equality(left, right, operator === "===");
      case "!==":
      case "!=":
        return call("not", this.equality(left, right, operator === "!=="));
      case "in": {
        const key = this.value(left);
        const name = key.kind === "literal" ? { ...key, value: asKey(key.value) } : key;
        return call("contains?", this.value(right), name);
      }
      case "<":
      case "<=":
      case ">":
      case ">=":
      case "+":
      case "-":
      case "*":
      case "/":
      case "%": {
        const args = [this.number(left), this.number(right)];
        const kinds = ["int", "double", ...(/[<>]/.test(operator) ? ["string"] : [])];
        const fits = args.every((arg) => arg.kind !== "literal" || kinds.includes(arg.value.kind));
        return fits ? call(operator === "%" ? "rem" : operator, ...args) : undefined;
      }
      default:
        return undefined;
    }
  }

  /** `==` converts nothing here. It differs from `===` only in taking null and undefined for one. */
  private equality(left: Node, right: Node, isStrict: boolean): Expression {
    const [other, nothing] = isNothing(left) ? [right, left] : [left, right];
    const subject = this.value(other);
    if (!isNothing(nothing)) return call("=", subject, this.value(right));
    if (!isStrict || subject.kind !== "get" || subject.fallback || subject.key.kind !== "keyword")
      return call("nil?", subject);
    const isThere = call("contains?", subject.from, literal(subject.key));
    if (nothing.type === "NullLiteral") return call("and", isThere, call("nil?", subject));
    // The look-up can change nothing, and lets a misspelt key be found.
    return call("and", call("not", isThere), call("=", subject, NULL));
  }

  /** `Boolean`, `sum` and the functions of `Math`. */
  private builtIn({ callee, arguments: args }: Call): Expression | undefined {
    const name = this.textOf(callee);
    const [first, extra] = args;
    if (!first) return undefined;
    if (name === "Boolean" && !extra) return call("not", call("not", this.test(first)));
    if (name === "sum" && !extra) return call("sum", this.value(first));
    const [, operator = ""] = /^Math\.(min|max|abs|round|floor|ceil)$/.exec(name) ?? [];
    if (!isArithmetic(operator)) return undefined;
    if (operator !== "min" && operator !== "max")
      return extra ? undefined : call(operator, this.number(first));
    const last = args.at(-1);
    if (last?.type !== "SpreadElement")
      return call(operator, ...args.map((arg) => this.number(arg)));
    const numbers = args.slice(0, -1).map((arg) => this.number(arg));
    return call(`apply ${operator}`, ...numbers, this.value(last.argument));
  }

  private method({ callee, arguments: args }: Call): Expression | undefined {
    const [first, second, extra] = args;
    const isMember =
      callee.type === "MemberExpression" || callee.type === "OptionalMemberExpression";
    if (!first || extra || !isMember || callee.computed) return undefined;
    const name = this.textOf(callee.property);
    if (second) return name === "reduce" ? this.total(callee.object, first, second) : undefined;
    const operator = LOOPS.find((it) => it === name);
    if (operator) {
      if (first.type !== "ArrowFunctionExpression" || first.params.length > 2) return undefined;
      return this.loop(operator, callee.object, first.params, () => {
        return operator === "map" ? this.value(first.body) : this.test(first.body);
      });
    }
    if (name !== "has" && name !== "includes" && name !== "startsWith" && name !== "endsWith") {
      return undefined;
    }
    const [subject, argument] = [this.value(callee.object), this.value(first)];
    if (name === "includes" && subject.kind === "literal" && subject.value.kind === "vector") {
      return call("contains?", literal({ ...subject.value, kind: "set" }), argument);
    }
    return call(name === "has" ? "contains?" : name, subject, argument);
  }

  private loop(
    operator: Loop["operator"],
    items: Node,
    [first, second]: readonly Node[],
    readBody: () => Expression | undefined,
  ): Loop | undefined {
    const list = this.value(items);
    const [itemName, indexName] = [first, second].map((it) =>
      it?.type === "Identifier" ? it.name : undefined,
    );
    const { item, index } = parametersAt(this.loops, itemName, indexName);
    const outer = this.names;
    this.names = new Map([
      ...outer,
      ...this.bindings(first, item),
      ...this.bindings(second, index),
    ]);
    this.loops++;
    const body = readBody();
    this.loops--;
    this.names = outer;
    return body && { kind: "loop", operator, list, item, index, body };
  }

  /** The names that a parameter binds: its own, or those in `{ price, quantity }`. */
  private bindings(parameter: Node | undefined, value: Expression): [string, Expression][] {
    if (parameter?.type === "Identifier") return [[parameter.name, value]];
    return (parameter?.type === "ObjectPattern" ? parameter.properties : []).flatMap((it) => {
      if (it.type !== "ObjectProperty" || it.computed || it.key.type !== "Identifier") return [];
      const key = { kind: "keyword", value: it.key.name } as const;
      return this.bindings(it.value, { kind: "get", from: value, key, span: this.spanOf(it.key) });
    });
  }

  /** `lines.reduce((total, line) => total + line.price, 0)` is a sum. No other reduce is covered. */
  private total(items: Node, fn: Node, start: Node): Expression | undefined {
    if (fn.type !== "ArrowFunctionExpression" || fn.params.length > 3) return undefined;
    const [accumulator, ...parameters] = fn.params;
    if (accumulator?.type !== "Identifier") return undefined;
    const terms = this.loop("map", items, parameters, () => {
      // Anywhere but at the head of the row, the accumulator is outside the subset.
      const sofar = this.opaque(accumulator);
      this.names = new Map([...this.names, [accumulator.name, sofar]]);
      return addedTo(sofar, this.value(fn.body));
    });
    if (!terms) return undefined;
    const [sum, first] = [
      call("sum", terms.body === terms.item ? terms.list : terms),
      this.number(start),
    ];
    return isSame(first, ZERO) ? sum : call("+", first, sum);
  }

  /** `"n" in data ? data.n : 0` is a look-up with a fallback. */
  private conditional({ test, consequent, alternate }: ConditionalExpression): Expression {
    const [condition, yes, no] = [this.test(test), this.value(consequent), this.value(alternate)];
    const isGuarded =
      yes.kind === "get" &&
      !yes.fallback &&
      isSame(condition, call("contains?", yes.from, literal(yes.key)));
    if (isGuarded) return { ...yes, fallback: no };
    const isDefault = isSame(condition, call("not", call("nil?", yes)));
    return isDefault ? call("??", yes, no) : call("if", condition, yes, no);
  }
}

/** What the row `sofar + a - b` adds, which is `a - b`. */
function addedTo(sofar: Expression, row: Expression): Expression | undefined {
  if (row.kind !== "call" || (row.operator !== "+" && row.operator !== "-")) return undefined;
  const [left, right] = row.args;
  if (!left || !right) return undefined;
  if (left === sofar) return row.operator === "+" ? right : call("-", right);
  if (right === sofar && row.operator === "+") return left;
  const rest = addedTo(sofar, left);
  return rest && call(row.operator, rest, right);
}

/** The operands of `a && b && c`, however long the row. */
function operandsOf(row: Node, operator: string): Node[] {
  const operands: Node[] = [];
  let node = row;
  for (; node.type === "LogicalExpression" && node.operator === operator; node = node.left) {
    operands.push(node.right);
  }
  return [node, ...operands.reverse()];
}

function constantOf(node: Node | null): Value | undefined {
  if (node?.type === "NullLiteral") return { kind: "nil" };
  if (node?.type === "ArrayExpression") {
    const items = node.elements.map(constantOf);
    return items.every((item) => item !== undefined) ? { kind: "vector", items } : undefined;
  }
  return node ? scalarOf(node) : undefined;
}

function isNothing(node: Node): boolean {
  return node.type === "NullLiteral" || (node.type === "Identifier" && node.name === "undefined");
}

function asKey(key: Value): Value {
  return key.kind === "string" ? { kind: "keyword", value: key.value } : key;
}

/** Among numbers, `??` is Clojure's `or`. */
function withClojureFallback(operand: Expression): Expression {
  const isFallback = operand.kind === "call" && operand.operator === "??";
  return isFallback ? { ...operand, operator: "or" } : operand;
}
