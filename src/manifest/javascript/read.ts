import type { BinaryExpression, CallExpression, Node, OptionalCallExpression } from "@babel/types";
import { scalarOf } from "../../schema/short/generics.js";
import type { Value } from "../../schema/value.js";
import { parseExpression } from "../../syntax/embedded.js";
import { excerptOf, type Form } from "../../syntax/form.js";
import { LIMITS } from "../../syntax/limits.js";
import type { Report } from "../../syntax/problem.js";
import type { Span } from "../../syntax/source.js";
import {
  RULE_NAMES,
  ruleName,
  type Expression,
  type Operator,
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
  if (form.kind !== "string") {
    const message = `A predicate is JavaScript in a string, such as data.total > 100, and ${excerptOf(form)} is not.`;
    report({ code: "bad-value", span: form, message });
    return undefined;
  }
  const parsed = parseExpression(form);
  if (!parsed.root) {
    const message = `This predicate is not JavaScript: ${parsed.fault}.`;
    report({ code: "bad-value", span: parsed.span, message });
    return undefined;
  }
  const { root, spanOf, textOf } = parsed;
  const isArrow = root.type === "ArrowFunctionExpression" && !root.async && root.params.length < 2;
  const [parameter] = isArrow ? root.params : [];
  const name = parameter ? textOf(parameter) : "data";
  const names = new Map(
    rule ? RULE_NAMES[rule].map((it) => [it, ruleName(it, form)]) : [[name, DATA]],
  );
  const body = new Reader(names, spanOf, textOf).test(isArrow ? root.body : root);
  return { span: form, text: form.value.trim(), body };
}

const DATA: Expression = { kind: "data" };
const TRUE = { kind: "boolean", value: true } as const;
const NULL: Expression = { kind: "literal", value: { kind: "nil" } };
const ZERO: Expression = { kind: "literal", value: { kind: "int", value: 0 } };
const MOST_NODES_DEEP = LIMITS.embeddedNesting * 4;

const literal = (value: Value): Expression => ({ kind: "literal", value });
const call = (operator: Operator, ...args: Expression[]): Expression => {
  return { kind: "call", operator, args };
};

class Reader {
  private depth = 0;

  constructor(
    private readonly names: ReadonlyMap<string, Expression>,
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
    if (value.kind === "call" && value.operator === "count") return call("not=", value, ZERO);
    return isBoolean(value) ? value : call("not", call("contains?", literal(FALSY), value));
  }

  private value(node: Node): Expression {
    const value = ++this.depth > MOST_NODES_DEEP ? undefined : this.covered(node);
    this.depth--;
    const text = { source: { file: "", text: value ? "" : this.textOf(node) }, start: 0, end: 200 };
    return value ?? { kind: "opaque", name: excerptOf(text) };
  }

  private covered(node: Node): Expression | undefined {
    const constant = constantOf(node);
    if (constant) return literal(constant);
    switch (node.type) {
      case "Identifier":
        return this.names.get(node.name);
      case "MemberExpression":
      case "OptionalMemberExpression":
        return this.member(node.object, node.property, node.computed);
      case "UnaryExpression":
        return node.operator === "!" ? call("not", this.test(node.argument)) : undefined;
      case "BinaryExpression":
        return this.comparison(node);
      case "CallExpression":
      case "OptionalCallExpression":
        return this.method(node);
      case "ConditionalExpression":
        return this.withFallback(node.test, node.consequent, node.alternate);
      case "LogicalExpression": {
        if (node.operator === "??")
          return call("??", this.value(node.left), this.value(node.right));
        // `a || b` is one of its operands, which is its truth only where those are booleans.
        const operands = operandsOf(node, node.operator).map((operand) => this.value(operand));
        const operator = node.operator === "&&" ? "and" : "or";
        return operands.every(isBoolean) ? call(operator, ...operands) : undefined;
      }
      default:
        return undefined;
    }
  }

  private member(object: Node, property: Node, isComputed: boolean): Expression | undefined {
    const name = !isComputed && property.type === "Identifier" ? property.name : undefined;
    if (name === "length" && object.type === "CallExpression") {
      const [counted, extra] = object.arguments;
      const isKeys = this.textOf(object.callee) === "Object.keys" && counted && !extra;
      return isKeys ? call("count", this.value(counted)) : undefined;
    }
    const from = this.value(object);
    if (name === "length" && from !== DATA) {
      return { kind: "call", operator: "count", args: [from], isLength: true };
    }
    const key =
      name === undefined ? scalarOf(property) : ({ kind: "string", value: name } as const);
    return key && { kind: "get", from, key: asKey(key), span: this.spanOf(property) };
  }

  private comparison({ operator, left, right }: BinaryExpression): Expression | undefined {
    switch (operator) {
      case "===":
      case "==":
        return this.equality(left, right, operator === "===");
      case "!==":
      case "!=": {
        const equality = this.equality(left, right, operator === "!==");
        return equality && call("not", equality);
      }
      case "in": {
        const key = this.value(left);
        return call(
          "contains?",
          this.value(right),
          key.kind === "literal" ? literal(asKey(key.value)) : key,
        );
      }
      case "<":
      case "<=":
      case ">":
      case ">=": {
        const args = [this.value(left), this.value(right)].map(asNumber);
        return args.every((arg) => arg !== undefined) ? call(operator, ...args) : undefined;
      }
      default:
        return undefined;
    }
  }

  /** `==` converts its operands, so it is covered only where it asks for null or undefined. */
  private equality(left: Node, right: Node, isStrict: boolean): Expression | undefined {
    const [other, nothing] = isNothing(left) ? [right, left] : [left, right];
    const subject = this.value(other);
    if (!isNothing(nothing)) return isStrict ? call("=", subject, this.value(right)) : undefined;
    if (!isStrict) return call("nil?", subject);
    if (subject.kind !== "get" || subject.fallback || subject.key.kind !== "keyword")
      return undefined;
    const isThere = call("contains?", subject.from, literal(subject.key));
    if (nothing.type === "NullLiteral") return call("and", isThere, call("nil?", subject));
    // The look-up can change nothing, and lets a misspelt key be found.
    return call("and", call("not", isThere), call("=", subject, NULL));
  }

  private method({
    callee,
    arguments: args,
  }: CallExpression | OptionalCallExpression): Expression | undefined {
    const [first, extra] = args;
    if (!first || extra) return undefined;
    if (this.textOf(callee) === "Boolean") return call("not", call("not", this.test(first)));
    const isMember =
      callee.type === "MemberExpression" || callee.type === "OptionalMemberExpression";
    if (!isMember || callee.computed) return undefined;
    const name = this.textOf(callee.property);
    if (name !== "has" && name !== "includes" && name !== "startsWith" && name !== "endsWith") {
      return undefined;
    }
    const [subject, argument] = [this.value(callee.object), this.value(first)];
    if (name === "includes" && subject.kind === "literal" && subject.value.kind === "vector") {
      return call("contains?", literal({ ...subject.value, kind: "set" }), argument);
    }
    return call(name === "has" ? "contains?" : name, subject, argument);
  }

  /** `"n" in data ? data.n : 0` is a look-up with a fallback. */
  private withFallback(test: Node, consequent: Node, alternate: Node): Expression | undefined {
    const lookUp = this.value(consequent);
    if (lookUp.kind !== "get" || lookUp.fallback) return undefined;
    const isThere = call("contains?", lookUp.from, literal(lookUp.key));
    const isGuarded = shapeOf(this.value(test)) === shapeOf(isThere);
    return isGuarded ? { ...lookUp, fallback: this.value(alternate) } : undefined;
  }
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

/** Only numbers are ordered. Among those, `??` is Clojure's `or`. */
function asNumber(operand: Expression): Expression | undefined {
  if (operand.kind === "call" && operand.operator === "??") return { ...operand, operator: "or" };
  const isOther = operand.kind === "literal" && !["int", "double"].includes(operand.value.kind);
  return isOther ? undefined : operand;
}

function shapeOf(expression: Expression): string {
  return JSON.stringify(expression, (key, value: unknown) => (key === "span" ? undefined : value));
}
