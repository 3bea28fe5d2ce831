import { printValue } from "../../schema/print.js";
import { LINE_WIDTH, type Page, type Piece } from "./piece.js";

/** Plain JSON, which any tool reads. JSON.stringify would reorder a label such as 404. */
export function writeJson({ root }: Page): string {
  return `${laidOut(root, "", LINE_WIDTH)}\n`;
}

/** JSON has only strings for keys. */
export function keyText(key: Piece): string {
  return "value" in key && typeof key.value === "string"
    ? key.value
    : inLine(key).replaceAll(" ", "");
}

function inLine(piece: Piece): string {
  if (piece.kind === "map") {
    const entries = piece.entries.map(({ key, value }) => `${keyOf(key)}${inLine(value)}`);
    return entries.length > 0 ? `{ ${entries.join(", ")} }` : "{}";
  }
  if ("items" in piece) return `[${piece.items.map(({ value }) => inLine(value)).join(", ")}]`;
  if (piece.kind === "nil") return "null";
  const isDouble = piece.kind === "double" && Number.isFinite(piece.value);
  return isDouble ? printValue(piece) : JSON.stringify(piece.value);
}

function keyOf(key: Piece): string {
  return `${JSON.stringify(keyText(key))}: `;
}

function laidOut(piece: Piece, indent: string, taken: number): string {
  const line = inLine(piece);
  if (taken + line.length < LINE_WIDTH || line.length <= 2) return line;
  const inner = `${indent}  `;
  const row = (key: string, value: Piece): string =>
    inner + key + laidOut(value, inner, inner.length + key.length);
  if (piece.kind === "map") {
    return `{\n${piece.entries.map(({ key, value }) => row(keyOf(key), value)).join(",\n")}\n${indent}}`;
  }
  if (!("items" in piece)) return line;
  return `[\n${piece.items.map(({ value }) => row("", value)).join(",\n")}\n${indent}]`;
}
