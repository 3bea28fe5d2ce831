import assert from "node:assert/strict";
import { describe, it } from "node:test";
import price from "../../../src/cells/order/price.js";
import { fakes } from "../../resources.js";

const context = { signal: new AbortController().signal, params: {} };

const priceOf = (...skus: string[]) =>
  price({ store: fakes.store() }, { lines: skus.map((sku) => ({ sku, quantity: 1 })) }, context);

describe("order/price", () => {
  it("makes one item of each product, and adds them up", async () => {
    assert.deepEqual(await priceOf("mug", "grinder", "mug"), {
      "mycelium/transition": "priced",
      items: [
        { sku: "mug", quantity: 2, price: 1200, grams: 400 },
        { sku: "grinder", quantity: 1, price: 18_000, grams: 2500 },
      ],
      subtotal: 20_400,
    });
  });

  it("refuses an order with a product that does not exist", async () => {
    assert.deepEqual(await priceOf("mug", "teapot"), {
      "mycelium/transition": "unknown",
      reason: "unknown-product",
    });
  });
});
