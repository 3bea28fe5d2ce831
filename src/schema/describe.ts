import type { Span } from "../syntax/source.js";
import { isEdn } from "../syntax/spelling.js";
import { differencesOf, lineOf } from "./difference.js";
import { writtenOut } from "./parts.js";
import { printValue, shorten, summarizeSchema } from "./print.js";
import type { Schema } from "./schema.js";
import { summarizeType } from "./short/print.js";
import { toJson, type Value } from "./value.js";

// Each of these is for a message about the file that holds the span, and is in its spelling.

export function describeSchema(schema: Schema, span: Span): string {
  return isEdn(span) ? summarizeSchema(schema) : summarizeType(schema);
}

export function describerFor(span: Span): (schema: Schema) => string {
  return (schema) => describeSchema(schema, span);
}

/** Two schemas in words that differ if they do: two of one name, or two that are cut short, would not. */
export function toldApart(one: Schema, other: Schema, span: Span): [string, string] {
  const print = describerFor(span);
  if (print(one) !== print(other)) return [print(one), print(other)];
  const [first, second] = [print(writtenOut(one)), print(writtenOut(other))];
  if (first !== second) return [first, second];
  const [difference] = differencesOf(one, other, print);
  return [print(one), difference ? `another (${lineOf(difference)})` : print(other)];
}

export function describeValue(value: Value, span: Span): string {
  return shorten(isEdn(span) ? printValue(value) : asJson(value));
}

/** JSON has no keywords or sets, and being one may be all that is wrong with the value. */
function asJson(value: Value): string {
  switch (value.kind) {
    case "map": {
      const entries = value.entries.map(([key, item]) => {
        return `${JSON.stringify(toJson(key))}: ${asJson(item)}`;
      });
      return `{${entries.join(", ")}}`;
    }
    case "vector":
      return `[${value.items.map(asJson).join(", ")}]`;
    case "set":
    case "list":
      return `the ${value.kind} [${value.items.map(asJson).join(", ")}]`;
    case "keyword":
    case "symbol":
    case "uuid":
    case "inst":
      return `the ${value.kind} ${JSON.stringify(value.value)}`;
    default:
      return value.kind === "nil" ? "null" : printValue(value);
  }
}
