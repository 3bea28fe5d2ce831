// Two workflows over one fake, with scenarios. The cell that prices an order is wrong, and its own test agrees with it.
import { cellOf } from "./shop.js";

export const ORDER = `id: order
cells:
  start:
    id: order/price
    doc: A loaf costs 300 cents.
    schema:
      input: { loaves: int & Min<1> & Max<99> }
      output: { total: int }
  keep:
    id: order/keep
    doc: Saves the total, and gives the order's id and what is due.
    requires: [db]
    schema:
      input: { total: int }
      output: { order-id: string, due: int }
edges: { start: keep, keep: end }
scenarios:
  - name: two loaves
    input: { $copy: basket }
    output: { due: 600 }
  - name: no loaf is refused
    input: { loaves: 0 }
    status: failed
`;

export const REFUND = `id: refund
cells:
  start:
    id: refund/find
    doc: Gives the order's total.
    requires: [db]
    schema:
      input: { order-id: string }
      output: { amount: int }
    resume: { approved: boolean }
edges: { start: end }
scenarios:
  - name: order, then refund
    workflow: order
    input: { $copy: basket }
    then:
      - input: { order-id: { $result: order-id } }
        status: halted
        at: start
      - resume: { approved: true }
        output: { amount: 600 }
`;

export const MANIFESTS = {
  "workflows/order.yaml": ORDER,
  "workflows/refund.yaml": REFUND,
  "contracts/samples.yaml": "samples:\n  basket: { loaves: 2 }\n",
};

export const RESOURCES = {
  "src/resources.ts": `export interface Resources {
  db: { save(total: number): string; total(id: string): number };
}
export const resources = {};
`,
  "test/resources.ts": `export const fakes = {
  db: () => {
    const totals: number[] = [];
    return { save: (total: number) => \`A-\${totals.push(total)}\`, total: (id: string) => totals[Number(id.slice(2)) - 1] ?? 0 };
  },
};
`,
};

function cellWithTest(id, body, input, expected) {
  return {
    [`src/cells/${id}.ts`]: cellOf(body),
    [`test/cells/${id}.test.ts`]: `import assert from "node:assert/strict";
import { it } from "node:test";
import cell from "../../../src/cells/${id}.js";
it("works", async () => {
  const db = { save: () => "A-1", total: () => 7 };
  assert.deepEqual(await cell({ db }, ${JSON.stringify(input)}), ${JSON.stringify(expected)});
});
`,
  };
}

export const priceAt = (cents) =>
  cellWithTest(
    "order/price",
    `({ total: data.loaves * ${cents} })`,
    { loaves: 3 },
    { total: 3 * cents },
  );
export const KEEP = cellWithTest(
  "order/keep",
  '({ "order-id": resources.db.save(data.total), due: data.total })',
  { total: 5 },
  { "order-id": "A-1", due: 5 },
);
export const FIND = cellWithTest(
  "refund/find",
  '({ amount: resources.db.total(data["order-id"]) })',
  { "order-id": "A-1" },
  { amount: 7 },
);
