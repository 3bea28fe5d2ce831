// A project of two cells whose contracts leave much open, and code for them that passes the gate.
import { project } from "./project.js";
import { scriptedAgent } from "./shop.js";

export const MANIFEST = "workflows/post.yaml";
export const SHIPPING = "order/shipping";
export const RESERVE = "order/reserve";

export const POST = `# The post office.
id: post
cells:
  start:
    id: order/shipping
    doc: Shipping is 500 cents, and free from a subtotal of 10000.
    schema:
      input: { subtotal: int & Min<0>, sku: string }
      output: { shipping: int & Min<0>, total: int }
    examples:
      - input: { subtotal: 2000, sku: mug } # the usual case
        output: { shipping: 500, total: 2500 }
  reserve:
    id: order/reserve
    doc: Takes one from the stock, if there is any.
    requires: [db]
    schema:
      input: { sku: string }
      output:
        per-transition:
          reserved: { left: int }
          sold-out: {}
edges:
  start: reserve
  reserve: { reserved: end, sold-out: end }
`;

const FAKE_DB = `{ stockOf: async (sku: string) => (sku === "mug" ? 10 : 0), setStock: async () => {} }`;

const RESOURCES = {
  "src/resources.ts": `export interface Resources {
  db: { stockOf(sku: string): Promise<number>; setStock(sku: string, left: number): Promise<void> };
}
export const resources = {};
`,
  "test/resources.ts": `export const fakes = {
  db: () => (${FAKE_DB}),
};
`,
};

const testOf = (name, cases) => `import assert from "node:assert/strict";
import { it } from "node:test";
import cell from "../../../src/cells/order/${name}.js";
it("works", async () => {
  for (const [input, output] of ${JSON.stringify(cases)}) {
    assert.deepEqual(await cell({ db: ${FAKE_DB} }, input), output);
  }
});
`;

/** With ">", an order of exactly 10000 pays, which the doc does not mean. */
export const shippingWith = (operator) => ({
  "src/cells/order/shipping.ts": `export default (_, { subtotal }) => {
  const shipping = subtotal ${operator} 10000 ? 0 : 500;
  return { shipping, total: subtotal + shipping };
};
`,
  "test/cells/order/shipping.test.ts": testOf("shipping", [
    [
      { subtotal: 100, sku: "mug" },
      { shipping: 500, total: 600 },
    ],
    [
      { subtotal: 20000, sku: "mug" },
      { shipping: 0, total: 20000 },
    ],
  ]),
});

export const CODE = {
  ...shippingWith(">"),
  "src/cells/order/reserve.ts": `export default async ({ db }, { sku }) => {
  const stock = await db.stockOf(sku);
  if (stock === 0) return { "mycelium/transition": "sold-out" };
  await db.setStock(sku, stock - 1);
  return { "mycelium/transition": "reserved", left: stock - 1 };
};
`,
  "test/cells/order/reserve.test.ts": testOf("reserve", [
    [{ sku: "mug" }, { "mycelium/transition": "reserved", left: 9 }],
    [{ sku: "hat" }, { "mycelium/transition": "sold-out" }],
  ]),
};

export function postOffice(files = {}, options = {}) {
  return project({ [MANIFEST]: POST, ...RESOURCES, ...files }, options);
}

/** A worker that writes that code, or these files in its place. */
export function postalAgent(files = {}) {
  return scriptedAgent("answer", { ...CODE, ...files });
}
