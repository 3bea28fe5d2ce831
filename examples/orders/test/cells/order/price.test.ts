import assert from "node:assert/strict";
import { describe, it } from "node:test";
import price from "../../../src/cells/order/price.js";

const context = { signal: new AbortController().signal, params: {} };
const mug = { sku: "mug", quantity: 1, price: 1200, grams: 400 };
const grinder = { sku: "grinder", quantity: 1, price: 18_000, grams: 2500 };

describe("order/price", () => {
  it("makes one item of each product, and adds them up", async () => {
    assert.deepEqual(await price({}, { found: [mug, grinder, mug] }, context), {
      "mycelium/transition": "priced",
      items: [{ ...mug, quantity: 2 }, grinder],
      subtotal: 20_400,
    });
  });

  it("refuses an order with a product that does not exist", async () => {
    assert.deepEqual(await price({}, { found: [mug, null] }, context), {
      "mycelium/transition": "unknown",
      reason: "unknown-product",
    });
  });
});
