/** A project in which one cell prices a single line, and each line of a list. */
export const LINES = {
  "workflows/order.yaml": `schema:
  input: { lines: "{ count: int }[]", currency: string }
cells:
  start:
    id: line/price
    doc: Prices a line
    each: { of: lines, as: line, into: priced, concurrency: 4 }
    schema:
      input: { line: { count: int }, currency: string }
      output: { cents: int }
  sum:
    id: order/sum
    doc: Sums
    schema:
      input: { priced: "{ cents: int }[]" }
      output: { total: int }
edges:
  start: { done: sum, failure: error }
  sum: end
`,
  "workflows/quote.yaml": "cells: { start: line/price }\npipeline: [start]\n",
};
