import { isIdentifier } from "../../schema/short/print.js";
import { toJson, type Value } from "../../schema/value.js";
import type { Expression, Operator } from "../predicate.js";
import { FALSY, isBoolean } from "./truth.js";

/**
 * A predicate as JavaScript with the same meaning. Reading the text and printing it again gives the
 * same text, so it also serves as the predicate's identity across spellings.
 */
export function printJavaScript(body: Expression): string {
  return test(body, true).text;
}

/** From the loosest binding to the tightest. */
const LEVELS = ["or", "and", "comparison", "unary", "atom"] as const;

interface Code {
  readonly text: string;
  readonly level: (typeof LEVELS)[number];
}

const atom = (text: string): Code => ({ text, level: "atom" });

function within({ text, level }: Code, least: Code["level"]): string {
  return LEVELS.indexOf(level) < LEVELS.indexOf(least) ? `(${text})` : text;
}

function compared(left: Code, operator: string, right: Code): Code {
  const text = `${within(left, "unary")} ${operator} ${within(right, "unary")}`;
  return { text, level: "comparison" };
}

function joined(level: "and" | "or", parts: readonly Code[]): Code {
  const [only = atom(String(level === "and"))] = parts;
  if (parts.length < 2) return only;
  const text = parts.map((part) => within(part, level)).join(level === "and" ? " && " : " || ");
  return { text, level };
}

function negated(code: Code, holds: boolean): Code {
  return holds ? code : { text: `!${within(code, "atom")}`, level: "unary" };
}

/** JavaScript that is true just where the expression holds in Clojure's sense, or just where not. */
function test(expression: Expression, holds: boolean): Code {
  if (expression.kind === "literal") {
    const json = toJson(expression.value);
    return atom(String((json !== null && json !== false) === holds));
  }
  if (expression.kind === "opaque") return negated(value(expression), holds);
  const known = expression.kind === "call" && callAsTest(expression, holds);
  if (known) return known;
  const subject = value(expression);
  return joined(holds ? "and" : "or", [
    compared(subject, holds ? "!=" : "==", atom("null")),
    compared(subject, holds ? "!==" : "===", atom("false")),
  ]);
}

type Call = Expression & { kind: "call" };

const NIL: Expression = { kind: "literal", value: { kind: "nil" } };
const ZERO: Expression = { kind: "literal", value: { kind: "int", value: 0 } };
const SIGNS = { "pos?": ">", "neg?": "<", "zero?": "=" } as const;

function callAsTest({ operator, args }: Call, holds: boolean): Code | undefined {
  const [first = NIL, second = NIL] = args;
  const as = (other: Operator, operands: Expression[], sense = holds): Code =>
    test({ kind: "call", operator: other, args: operands }, sense);
  const pairs = (print: (a: Expression, b: Expression) => Code): Code => {
    const parts = args.slice(1).map((arg, at) => print(args[at] ?? arg, arg));
    return joined(holds ? "and" : "or", parts);
  };
  switch (operator) {
    case "and":
    case "or": {
      const parts = args.map((arg) => test(arg, holds));
      return (
        strictlyNothing(operator, args, holds) ??
        joined((operator === "and") === holds ? "and" : "or", parts)
      );
    }
    case "not":
      return test(first, !holds);
    case "=":
      return pairs((a, b) => equality(a, b, holds));
    case "not=":
      return as("=", [...args], !holds);
    case "<":
    case "<=":
    case ">":
    case ">=":
      return pairs((a, b) => negated(compared(number(a), operator, number(b)), holds));
    case "nil?":
    case "some?":
      return equality(first, NIL, holds === (operator === "nil?"));
    case "true?":
    case "false?":
      return as("=", [
        first,
        { kind: "literal", value: { kind: "boolean", value: operator === "true?" } },
      ]);
    case "pos?":
    case "neg?":
    case "zero?":
      return as(SIGNS[operator], [first, ZERO]);
    case "empty?":
    case "seq":
      return as(
        "=",
        [{ kind: "call", operator: "count", args }, ZERO],
        holds === (operator === "empty?"),
      );
    case "contains?":
      return containing(first, second, holds);
    case "includes":
    case "startsWith":
    case "endsWith":
      return negated(method(first, operator, second), holds);
    case "count":
    case "??":
      return undefined;
  }
}

function equality(left: Expression, right: Expression, holds: boolean): Code {
  if (isNil(left) && !isNil(right)) return equality(right, left, holds);
  const operator = (holds ? "==" : "!=") + (isNil(right) ? "" : "=");
  return compared(value(left), operator, value(right));
}

function isNil(expression: Expression): boolean {
  return expression.kind === "literal" && expression.value.kind === "nil";
}

/** The two conjunctions that `x === null` and `x === undefined` are read as. */
function strictlyNothing(
  operator: Operator,
  args: readonly Expression[],
  holds: boolean,
): Code | undefined {
  const [guard, check, extra] = args;
  const [subject] = check?.kind === "call" ? check.args : [];
  if (operator !== "and" || !guard || !check || extra || subject?.kind !== "get") return undefined;
  const isNull = test(check, true).text === equality(subject, NIL, true).text;
  if (!isNull || subject.fallback || subject.key.kind !== "keyword") return undefined;
  const key: Expression = { kind: "literal", value: subject.key };
  const nothing = ["null", "undefined"].find((word) => {
    return test(guard, true).text === containing(subject.from, key, word === "null").text;
  });
  return nothing ? compared(value(subject), holds ? "===" : "!==", atom(nothing)) : undefined;
}

function containing(collection: Expression, item: Expression, holds: boolean): Code {
  if (collection.kind === "literal" && "items" in collection.value) {
    if (json(collection.value) === json(FALSY)) return negated(value(item), !holds);
    return negated(atom(`${json(collection.value)}.includes(${value(item).text})`), holds);
  }
  // A set is an array at run time, in which `in` would look for an index.
  const isMap = collection.kind === "data";
  const code = isMap
    ? compared(value(item), "in", value(collection))
    : method(collection, "has", item);
  return negated(code, holds);
}

function method(subject: Expression, name: string, argument: Expression): Code {
  return atom(`${within(value(subject), "atom")}.${name}(${value(argument).text})`);
}

/** Where only a number can stand, Clojure's `or` is `??`. */
function number(operand: Expression): Code {
  const isFallback =
    operand.kind === "call" && operand.operator === "or" && operand.args.length === 2;
  return value(isFallback ? { ...operand, operator: "??" } : operand);
}

function value(expression: Expression): Code {
  switch (expression.kind) {
    case "data":
      return atom("data");
    case "literal":
      // An array would be compared in order.
      if (expression.value.kind === "set") return atom(`new Set(${json(expression.value)})`);
      return {
        text: json(expression.value),
        level: "items" in expression.value ? "atom" : "unary",
      };
    case "opaque":
      return atom(`unsupported(${JSON.stringify(expression.name)})`);
    case "get":
      return lookUp(expression);
    case "call": {
      if (isBoolean(expression)) {
        const code = test(expression, true);
        return testsTruth(expression) ? atom(`Boolean(${code.text})`) : code;
      }
      const { operator, args } = expression;
      const operands = args.map((arg) => within(value(arg), "atom"));
      if (operator === "count") return atom(`${operands.join()}.length`);
      if (operator === "??")
        return atom(`(${args.map((arg) => within(value(arg), "unary")).join(" ?? ")})`);
      return atom(`unsupported(${[JSON.stringify(operator), ...operands].join(", ")})`);
    }
  }
}

/** Such a test is printed as its bare subject, which need not be a boolean. */
function testsTruth(expression: Expression): boolean {
  if (expression.kind === "literal") return json(expression.value) === json(FALSY);
  return expression.kind === "call" && expression.args.some(testsTruth);
}

function lookUp({ from, key, fallback }: Expression & { kind: "get" }): Code {
  const name = toJson(key);
  const isNested = from.kind !== "data";
  const isPlain =
    typeof name === "string" && isIdentifier(name) && !(isNested && name === "length");
  const step = isPlain ? `${isNested ? "?" : ""}.${name}` : `${isNested ? "?." : ""}[${json(key)}]`;
  const map = value(from);
  const text = within(map, "atom") + step;
  if (!fallback) return atom(text);
  return atom(`(${compared(atom(json(key)), "in", map).text} ? ${text} : ${value(fallback).text})`);
}

function json(constant: Value): string {
  if ("items" in constant) return `[${constant.items.map(json).join(", ")}]`;
  return JSON.stringify(toJson(constant));
}
