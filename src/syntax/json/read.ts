import { parseTree, printParseErrorCode, type Node, type ParseError } from "jsonc-parser";
import { excerptOf, textOf, type Form, type Tree } from "../form.js";
import { LIMITS } from "../limits.js";
import { distinctPairs, type NamedPair } from "../pairs.js";
import type { Problem } from "../problem.js";
import type { Source, Span } from "../source.js";
import { CURLY_QUOTES, strayTextIn } from "../stray-text.js";

/** Reads JSON, with comments and trailing commas. It recovers, and never throws. */
export function readJson(source: Source): Tree {
  const problems: Problem[] = [];
  const errors: ParseError[] = [];
  const spanOf = ({ offset, length }: Node | ParseError): Span => {
    return { source, start: offset, end: offset + length };
  };

  function formOf(node: Node, depth: number): Form {
    if (depth > LIMITS.nesting) throw new RangeError("too deep");
    const span = spanOf(node);
    const children = node.children ?? [];
    const value: unknown = node.value;
    if (node.type === "array") {
      return { kind: "vector", ...span, items: children.map((it) => formOf(it, depth + 1)) };
    }
    if (node.type === "object") {
      const pairs = children.flatMap((property) => pairOf(property, depth + 1) ?? []);
      return { kind: "map", ...span, entries: distinctPairs(pairs, (it) => problems.push(it)) };
    }
    if (typeof value === "string") return { kind: "string", ...span, value };
    if (typeof value === "boolean") return { kind: "boolean", ...span, value };
    if (typeof value !== "number") return { kind: "nil", ...span };
    return { kind: /[.e]/i.test(textOf(span)) ? "double" : "int", ...span, value };
  }

  function pairOf({ children: [name, value] = [] }: Node, depth: number): NamedPair | undefined {
    const key = name && formOf(name, depth);
    return key?.kind === "string" && value ? { key, value: formOf(value, depth) } : undefined;
  }

  try {
    const options = { allowTrailingComma: true, allowEmptyContent: true };
    const node = parseTree(source.text.replace(/^\uFEFF/, " "), errors, options);
    const root = node && formOf(node, 0);
    const [error] = errors;
    if (!error) return { root, problems, complete: true };
    const cause = strayTextIn(source) ?? problemOf(error, spanOf(error));
    return { root, problems: [cause], complete: false };
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    const message = `Values are nested more than ${LIMITS.nesting} deep in this file.`;
    const span = { source, start: 0, end: 1 };
    return { problems: [{ code: "limit", span, message }], complete: false };
  }
}

const MESSAGES: Partial<Record<string, string>> = {
  PropertyNameExpected: "A key in double quotes is missing here.",
  ValueExpected: "A value is missing here.",
  ColonExpected: "A colon is missing before this.",
  CommaExpected: "A comma is missing before this.",
  CloseBraceExpected: "A { is never closed. Add its }.",
  CloseBracketExpected: "A [ is never closed. Add its ].",
  EndOfFileExpected:
    "A second JSON document starts here, or a bracket closed too early. A file holds one.",
  UnexpectedEndOfComment: "This comment is never closed. Add the */ that ends it.",
  UnexpectedEndOfString: 'This string is never closed. Add the " that ends it.',
  InvalidEscapeCharacter: "This string has a bad escape. For a backslash, write \\\\.",
  InvalidUnicode: "A \\u in a string takes four hexadecimal digits.",
  InvalidCharacter: "This string holds a tab or a control character. Write it as an escape.",
};

function problemOf({ error }: ParseError, at: Span): Problem {
  const span = at.end > at.start ? at : lastCharacterBefore(at);
  const text = textOf(span);
  let message = MESSAGES[printParseErrorCode(error)];
  if (/^[“”„‘]/.test(text)) message = CURLY_QUOTES;
  else if (/^\d/.test(text) && at.source.text[at.start - 1] === "0") {
    message = "A number cannot start with 0. Drop the zero, or put the value in quotes.";
  }
  message ??= `${excerptOf(span)} is not JSON. Keys and strings stand between double quotes.`;
  return { code: "syntax", span, message };
}

function lastCharacterBefore({ source, start }: Span): Span {
  const end = source.text.slice(0, start).trimEnd().length;
  return { source, start: Math.max(0, end - 1), end };
}
