import assert from "node:assert/strict";
import { describe, it } from "node:test";
import giveUpShipping from "../../../src/cells/order/give-up-shipping.js";

const context = { signal: new AbortController().signal, params: {} };

describe("order/give-up-shipping", () => {
  it("asks for the whole total back", async () => {
    const input = { "order-id": "A-1", "payment-id": "pay-A-1", total: 3200 };
    assert.deepEqual(await giveUpShipping({}, input, context), {
      reason: "cannot-ship",
      refund: { reference: "A-1", "payment-id": "pay-A-1", amount: 3200 },
    });
  });
});
