import assert from "node:assert/strict";
import { describe, it } from "node:test";
import record from "../../../src/cells/order/record.js";
import { fakes } from "../../resources.js";

const context = { signal: new AbortController().signal, params: {} };

describe("order/record", () => {
  it("saves the order", async () => {
    const [store, clock] = [fakes.store(), fakes.clock()];
    const item = { sku: "mug", quantity: 1, price: 1200 };
    const ids = { "order-id": "A-1", "customer-id": "lin", "payment-id": "pay-A-1" };
    const input = { ...ids, items: [{ ...item, grams: 400 }], total: 2340, shipping: 900 };
    await record({ store, clock }, input, context);
    assert.deepEqual(await store.findOrder("A-1"), {
      id: "A-1",
      customerId: "lin",
      placedAt: clock.now(),
      items: [item],
      total: 2340,
      shipping: 900,
      paymentId: "pay-A-1",
    });
  });
});
