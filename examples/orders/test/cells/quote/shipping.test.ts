import assert from "node:assert/strict";
import { describe, it } from "node:test";
import type { Input } from "../../../src/cells/quote/shipping.contract.js";
import shipping from "../../../src/cells/quote/shipping.js";

const context = { signal: new AbortController().signal, params: {} };

function costOf(quantity: number, country: Input["ship-to"], member = false) {
  const items = [{ sku: "mug", quantity, price: 1200, grams: 400 }];
  return shipping({}, { items, "ship-to": country, customer: { member } }, context);
}

describe("quote/shipping", () => {
  it("charges for the country and for each whole kilogram", async () => {
    assert.deepEqual(await costOf(2, "DE"), { shipping: 500 });
    assert.deepEqual(await costOf(5, "US"), { shipping: 2200 });
  });

  it("is free for members, but only within DE", async () => {
    assert.deepEqual(await costOf(5, "DE", true), { shipping: 0 });
    assert.deepEqual(await costOf(3, "FR", true), { shipping: 1000 });
  });
});
