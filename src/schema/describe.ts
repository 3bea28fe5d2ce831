import type { Span } from "../syntax/source.js";
import { isEdn } from "../syntax/spelling.js";
import { printValue, shorten, summarizeSchema } from "./print.js";
import type { Schema } from "./schema.js";
import { summarizeType } from "./short/print.js";
import { toJson, type Value } from "./value.js";

// Each of these is for a message about the file that holds the span, and is in its spelling.

export function describeSchema(schema: Schema, span: Span): string {
  return isEdn(span) ? summarizeSchema(schema) : summarizeType(schema);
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
