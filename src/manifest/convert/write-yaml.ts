import { Document, Pair, Scalar, YAMLMap, YAMLSeq, type Node } from "yaml";
import { hasComments, LINE_WIDTH, rowsOf, type Page, type Piece, type Row } from "./piece.js";
import { keyText } from "./write-json.js";

export function writeYaml({ header, root, footer }: Page): string {
  // With `compat`, a text such as "no" is quoted for the readers that would take it for false.
  const document = new Document(undefined, { compat: "yaml-1.1" });
  document.contents = nodeOf(root, 0);
  document.commentBefore = commentOf(header);
  document.comment = commentOf(footer);
  return document.toString({
    lineWidth: LINE_WIDTH,
    singleQuote: true,
    flowCollectionPadding: true,
  });
}

function commentOf(lines: readonly string[] = []): string | null {
  return lines.length > 0 ? lines.map((line) => ` ${line}`).join("\n") : null;
}

function nodeOf(piece: Piece, depth: number): Node {
  const above = <Marked extends Node>(node: Marked, row: Row, at: number): Marked => {
    const isBlock = rowsOf(row.value) !== undefined && !isShort(row.value, depth + 1);
    const spaceBefore = at > 0 && isBlock && depth < 2;
    return Object.assign(node, { commentBefore: commentOf(row.comments), spaceBefore });
  };
  const flow = isShort(piece, depth);
  if (piece.kind === "map") {
    const items = piece.entries.map((row, at) => {
      return new Pair(above(scalarOf(keyText(row.key)), row, at), nodeOf(row.value, depth + 1));
    });
    return Object.assign(new YAMLMap(), { items, flow });
  }
  if ("items" in piece) {
    const items = piece.items.map((row, at) => above(nodeOf(row.value, depth + 1), row, at));
    return Object.assign(new YAMLSeq(), { items, flow });
  }
  const scalar = scalarOf(piece.kind === "nil" ? null : piece.value);
  if (piece.kind === "double") scalar.minFractionDigits = 1;
  return scalar;
}

function scalarOf(value: string | number | boolean | null): Scalar {
  const scalar = new Scalar(value);
  if (typeof value !== "string") return scalar;
  // Bare, these would be a merge key and a mistake; and only double quotes keep every kind of space.
  if (/^<<$|^[“„‘]/.test(value)) scalar.type = "QUOTE_SINGLE";
  if (/[^\S \n]|^\s|\s\n|\s$/.test(value)) scalar.type = "QUOTE_DOUBLE";
  return scalar;
}

const MOST_IN_BRACES = 50;

/** A few plain words read best on one line. */
function isShort(piece: Piece, depth: number): boolean {
  const rows = rowsOf(piece) ?? [];
  if (rows.length === 0) return true;
  if (depth < (piece.kind === "map" ? 2 : 1) || hasComments(piece)) return false;
  const parts = [
    ...rows.map(({ value }) => value),
    ...(piece.kind === "map" ? piece.entries.map(({ key }) => key) : []),
  ];
  const words = parts.map((part) => (rowsOf(part) ? "[]" : keyText(part)));
  return (
    words.every((word) => /^[\w/.?#-]+$/.test(word)) && words.join(", ").length <= MOST_IN_BRACES
  );
}
