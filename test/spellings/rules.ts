// One cell with rules, in each spelling.
import { manifestsInMemory } from "../../src/manifest/files.js";
import { converted } from "./support.js";

const line = { sku: "string", price: "int", "off?": "int" };

/** A JSON workflow of the cell t/pay, with these further keys in it and around it. */
export function paying(more, around = {}) {
  const schema = {
    input: {
      total: "int",
      "gift?": "int | null",
      kind: '"gold" | "plain"',
      lines: "Line[]",
      "note?": "string",
      "extra?": "unknown",
    },
    output: {
      "per-transition": { paid: { card: "int", priced: "Line[]" }, declined: { reason: "string" } },
    },
  };
  const start = { id: "t/pay", doc: "Pays.", requires: ["db"], schema, ...more };
  const edges = { start: { paid: "end", declined: "end" } };
  return {
    "workflows/main.json": JSON.stringify(
      { schemas: { Line: line }, cells: { start }, edges, ...around },
      null,
      2,
    ),
  };
}

export const INPUT = {
  total: 30,
  kind: "gold",
  lines: [
    { sku: "a", price: 10 },
    { sku: "b", price: 20, off: 5 },
  ],
};
export const PAID = { card: 30, priced: INPUT.lines };

export const RULED = paying({
  given: ["input.gift >= 0", "input.total === sum(input.lines.map((line) => line.price))"],
  ensures: [
    "output.card === input.total - (input.gift ?? 0)",
    "output.priced.every((line, i) => line.price <= input.lines[i].price)",
    'transition === "paid" || "note" in input',
  ],
  ambient: ["random", "clock"],
  examples: [
    { input: INPUT, transition: "paid", output: PAID, calls: [{ "db.charge": ["a", 30] }] },
    { input: { ...INPUT, note: "no" }, transition: "declined", calls: [] },
  ],
});

export function spelt(texts, to) {
  const { rewrites } = converted(manifestsInMemory(texts), to);
  return rewrites.length === 0
    ? texts
    : Object.fromEntries(rewrites.map(({ to, text }) => [to, text]));
}
