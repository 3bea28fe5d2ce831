import { identityOf } from "../../schema/accepts.js";
import { printValue } from "../../schema/print.js";
import type { Value } from "../../schema/value.js";
import { printKey } from "../../syntax/words.js";
import { FALSY } from "../javascript/truth.js";
import { reads, type Expression, type Loop, type Operator } from "../predicate.js";

/** The name of a dispatch's one argument. */
export const DATA_NAME = "d";

const OPPOSITES: Partial<Record<Operator, string>> = { "=": "not=", "nil?": "some?" };
const NAMES: Partial<Record<Operator, string>> = {
  at: "get",
  sum: "reduce +",
  round: "Math/round",
  floor: "Math/floor",
  ceil: "Math/ceil",
};

/** A string among `keywords` is written as a keyword, which is what Clojure would compare it with. */
export function printClojure(whole: Expression, keywords: ReadonlySet<string> = new Set()): string {
  function constant(value: Value): string {
    if (value.kind === "keyword") return printKey(value.value);
    if (value.kind === "string" && keywords.has(value.value)) return printKey(value.value);
    if (value === FALSY || !("items" in value)) return printValue(value);
    if (value.kind !== "set") return `[${value.items.map(constant).join(" ")}]`;
    const distinct = new Map(value.items.map((item) => [identityOf(item), constant(item)]));
    return `#{${[...distinct.values()].join(" ")}}`;
  }

  function print(expression: Expression): string {
    switch (expression.kind) {
      case "data":
        return DATA_NAME;
      case "variable":
      case "opaque":
        return expression.name;
      case "literal":
        return constant(expression.value);
      case "call":
        return call(expression.operator, expression.args);
      case "loop":
        return loop(expression);
      case "get": {
        const [key, from] = [constant(expression.key), print(expression.from)];
        const parts = key.startsWith(":") ? [key, from] : ["get", from, key];
        return form(...parts, ...(expression.fallback ? [print(expression.fallback)] : []));
      }
    }
  }

  function call(operator: Operator, args: readonly Expression[]): string {
    const [first, ...rest] = args;
    if (first?.kind === "call") {
      const opposite = operator === "not" && OPPOSITES[first.operator];
      if (opposite) return form(opposite, ...first.args.map(print));
      const isRow = ["+", "-", "*", "/"].includes(operator) && first.operator === operator;
      if (isRow && rest.length > 0 && first.args.length > 1)
        return call(operator, [...first.args, ...rest]);
    }
    const parts = args.map(print);
    // Clojure's `or` would replace false too.
    if (operator === "??") return form("if", form("some?", ...parts.slice(0, 1)), ...parts);
    return form(NAMES[operator] ?? operator, ...parts);
  }

  function loop({ operator, list, item, index, body }: Loop): string {
    const name = operator === "every" ? "every?" : operator;
    const [items, code] = [print(list), print(body)];
    if (!reads(body, index)) return form(name, form("fn", `[${item.name}]`, code), items);
    const indexed = (head: string, result: string): string =>
      form(head, form("fn", `[${index.name} ${item.name}]`, result), items);
    if (operator === "filter") return indexed("keep-indexed", form("when", code, item.name));
    const mapped = indexed("map-indexed", code);
    return operator === "map" ? mapped : form(name, "identity", mapped);
  }

  return print(whole);
}

function form(...parts: string[]): string {
  return `(${parts.join(" ")})`;
}
