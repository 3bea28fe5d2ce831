/** Spans, edits and refusals as the protocol has them. */
import { join } from "node:path";
import {
  type Location,
  LSPErrorCodes,
  type Position,
  type Range,
  ResponseError,
  type TextEdit,
  type WorkspaceEdit,
} from "vscode-languageserver";
import { locationOf, type Span } from "../syntax/source.js";
import { CannotEdit, type Edit } from "./edits/forms.js";
import { uriOf } from "./paths.js";

export const TOP: Range = { start: { line: 0, character: 0 }, end: { line: 0, character: 0 } };

export function rangeOf(span: Span): Range {
  return locationOf(span).range;
}

export function placeOf(root: string, span: Span): Location {
  return { uri: uriOf(join(root, span.source.file)), range: rangeOf(span) };
}

/** The same for two spans of the same text. */
export function identityOf({ source, start, end }: Span): string {
  return `${start}-${end} ${source.file}`;
}

/** One text may be reached many times: through a named schema, a fragment or a YAML alias. */
export function distinct<Item extends Span>(spans: readonly Item[]): Item[] {
  return [...new Map(spans.map((span) => [identityOf(span), span])).values()];
}

export function touches(one: Range, other: Range): boolean {
  const isBefore = (a: Position, b: Position): boolean =>
    a.line < b.line || (a.line === b.line && a.character < b.character);
  return !isBefore(one.end, other.start) && !isBefore(other.end, one.start);
}

export function workspaceEditOf(root: string, edits: readonly Edit[]): WorkspaceEdit {
  const changes: Record<string, TextEdit[]> = {};
  for (const edit of edits) {
    const { uri, range } = placeOf(root, edit);
    (changes[uri] ??= []).push({ range, newText: edit.text });
  }
  return { changes };
}

/** Lets the reason why an edit cannot be made reach the user as it is worded. */
export function refusing<Result>(answer: () => Result): Result {
  try {
    return answer();
  } catch (error) {
    if (!(error instanceof CannotEdit)) throw error;
    throw new ResponseError(LSPErrorCodes.RequestFailed, error.message);
  }
}
