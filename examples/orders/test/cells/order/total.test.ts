import assert from "node:assert/strict";
import { describe, it } from "node:test";
import total from "../../../src/cells/order/total.js";

const context = { signal: new AbortController().signal, params: {} };

describe("order/total", () => {
  it("adds tax and shipping to what is left after the discount", async () => {
    const amounts = { subtotal: 1000, discount: 100, tax: 171, shipping: 500 };
    assert.deepEqual(await total({}, amounts, context), { total: 1571 });
  });
});
