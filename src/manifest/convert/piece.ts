import type { Value } from "../../schema/value.js";

/** A part of the manifest that is being written. The writers only lay these out. */
export type Piece =
  | Exclude<Value, { kind: "vector" | "list" | "set" | "map" }>
  /** Only for EDN: text that is written as it stands. */
  | { readonly kind: "code"; readonly value: string }
  | { readonly kind: "vector" | "list" | "set"; readonly items: readonly Row[] }
  | { readonly kind: "map"; readonly entries: readonly KeyedRow[] };

export interface Row {
  readonly value: Piece;
  /** The lines of comment that stand above it, without their marks. */
  readonly comments?: readonly string[];
}

export interface KeyedRow extends Row {
  readonly key: Piece;
}

export interface Page {
  readonly header: readonly string[];
  readonly root: Piece;
  readonly footer: readonly string[];
}

export const text = (value: string): Piece => ({ kind: "string", value });
export const name = (value: string): Piece => ({ kind: "keyword", value });
export const code = (value: string): Piece => ({ kind: "code", value });

export function vector(...items: Piece[]): Piece {
  return { kind: "vector", items: items.map((value) => ({ value })) };
}

export function pieceOf(value: Value): Piece {
  if (value.kind === "map") {
    const entries = value.entries.map(([key, item]) => ({
      key: pieceOf(key),
      value: pieceOf(item),
    }));
    return { kind: "map", entries };
  }
  if (!("items" in value)) return value;
  return { kind: value.kind, items: value.items.map((item) => ({ value: pieceOf(item) })) };
}

export function rowsOf(piece: Piece): readonly Row[] | undefined {
  if (piece.kind === "map") return piece.entries;
  return "items" in piece ? piece.items : undefined;
}

export function hasComments(piece: Piece): boolean {
  return (rowsOf(piece) ?? []).some(
    ({ comments, value }) => !!comments?.length || hasComments(value),
  );
}

export const LINE_WIDTH = 100;
