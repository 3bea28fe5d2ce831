import type { CellState } from "../../status/status-shape.js";

export const MARKS: Record<CellState, string> = {
  pending: "○",
  working: "◐",
  passing: "✓",
  failing: "✗",
};

/** Rows with every column but the last padded to its widest. */
export function table(rows: readonly (readonly string[])[]): string[] {
  const widthOf = (column: number): number =>
    rows.reduce((widest, row) => Math.max(widest, row[column]?.length ?? 0), 0);
  const widths = rows[0]?.map((_, column) => widthOf(column)) ?? [];
  return rows.map((row) =>
    row
      .map((text, column) => (column < row.length - 1 ? text.padEnd(widths[column] ?? 0) : text))
      .join("  "),
  );
}
