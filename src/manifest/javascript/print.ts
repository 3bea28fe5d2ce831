import { isIdentifier } from "../../schema/short/print.js";
import { toJson, type Value } from "../../schema/value.js";
import {
  isAggregate,
  isArithmetic,
  isRoot,
  reads,
  renamed,
  type Aggregate,
  type Arithmetic,
  type Expression,
  type Loop,
  type Operator,
} from "../predicate.js";
import { FALSY, isBoolean } from "./truth.js";

/**
 * A predicate as JavaScript with the same meaning. Reading the text and printing it again gives the
 * same text, so it also serves as the predicate's identity across spellings.
 */
export function printJavaScript(body: Expression): string {
  return spellJavaScript(renamed(body, ({ slot }) => `item${slot}`));
}

/** The same, with the names that its functions give their parameters. */
export function spellJavaScript(body: Expression): string {
  return test(body, true).text;
}

/** A part of a predicate as a message names it, where every `.` is understood as a `?.`. */
export function describeJavaScript(part: Expression): string {
  return value(part).text.replace(/"(?:[^"\\]|\\.)*"|\?\.\[?/g, (it) => PLAIN_STEPS[it] ?? it);
}

const PLAIN_STEPS: Partial<Record<string, string>> = { "?.": ".", "?.[": "[" };

/** From the loosest binding to the tightest. */
const LEVELS = ["or", "and", "comparison", "sum", "product", "unary", "atom"] as const;

interface Code {
  readonly text: string;
  readonly level: (typeof LEVELS)[number];
}

const atom = (text: string): Code => ({ text, level: "atom" });

function within({ text, level }: Code, least: Code["level"]): string {
  return LEVELS.indexOf(level) < LEVELS.indexOf(least) ? `(${text})` : text;
}

function compared(left: Code, operator: string, right: Code): Code {
  const text = `${within(left, "sum")} ${operator} ${within(right, "sum")}`;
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
  if (expression.kind !== "call" && isBoolean(expression)) return negated(value(expression), holds);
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
  const [first = NIL, second = NIL, third = NIL] = args;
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
    case "if":
      return conditional(first, test(second, holds), test(third, holds));
    default:
      return undefined;
  }
}

function conditional(condition: Expression, yes: Code, no: Code): Code {
  return atom(`(${test(condition, true).text} ? ${yes.text} : ${no.text})`);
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
  const isMap = isRoot(collection);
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
    case "variable":
      return atom(expression.name);
    case "loop":
      return loop(expression);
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
      if (isArithmetic(operator)) return arithmetic(operator, args.map(number));
      if (isAggregate(operator)) return aggregate(operator, args);
      const [first = NIL, second = NIL, third = NIL] = args;
      if (operator === "if") return conditional(first, value(second), value(third));
      if (operator === "at") return atom(`${within(value(first), "atom")}[${value(second).text}]`);
      if (operator === "??")
        return atom(`(${args.map((arg) => within(value(arg), "unary")).join(" ?? ")})`);
      const operands = args.map((arg) => within(value(arg), "atom"));
      if (operator === "count") return atom(`${operands.join()}.length`);
      return atom(`unsupported(${[JSON.stringify(operator), ...operands].join(", ")})`);
    }
  }
}

function arithmetic(operator: Arithmetic, operands: readonly Code[]): Code {
  const [first = atom("0"), ...rest] = operands;
  if (operator === "-" && rest.length === 0)
    return { text: `-${within(first, "atom")}`, level: "unary" };
  const sign = operator === "rem" ? "%" : operator;
  if (sign.length > 1) return atom(`Math.${sign}(${operands.map(({ text }) => text).join(", ")})`);
  const [level, tighter] = "+-".includes(sign)
    ? (["sum", "product"] as const)
    : (["product", "unary"] as const);
  const parts = [within(first, level), ...rest.map((operand) => within(operand, tighter))];
  return { text: parts.join(` ${sign} `), level };
}

function aggregate(operator: Aggregate, args: readonly Expression[]): Code {
  const list = value(args.at(-1) ?? NIL).text;
  if (operator === "sum") return atom(`sum(${list})`);
  const operands = [...args.slice(0, -1).map(number), atom(`...${list}`)];
  return arithmetic(operator === "apply min" ? "min" : "max", operands);
}

function loop({ operator, list, item, index, body }: Loop): Code {
  const parameters = reads(body, index) ? `${item.name}, ${index.name}` : item.name;
  const { text } = operator === "map" ? value(body) : test(body, true);
  return atom(`${within(value(list), "atom")}.${operator}((${parameters}) => ${text})`);
}

/** Such a test is printed as its bare subject, which need not be a boolean. */
function testsTruth(expression: Expression): boolean {
  if (expression.kind === "literal") return json(expression.value) === json(FALSY);
  return expression.kind === "call" && expression.args.some(testsTruth);
}

function lookUp({ from, key, fallback }: Expression & { kind: "get" }): Code {
  const name = toJson(key);
  const isNested = from.kind !== "data" && from.kind !== "variable";
  const isPlain =
    typeof name === "string" && isIdentifier(name) && (isRoot(from) || name !== "length");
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
