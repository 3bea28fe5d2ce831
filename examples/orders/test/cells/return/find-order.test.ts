import assert from "node:assert/strict";
import { describe, it } from "node:test";
import findOrder from "../../../src/cells/return/find-order.js";
import { fakes } from "../../resources.js";

const context = { signal: new AbortController().signal, params: {} };

describe("return/find-order", () => {
  it("reads the purchase, and leaves shipping out of what was paid", async () => {
    const store = fakes.store();
    const items = [{ sku: "mug", quantity: 1, price: 1200 }];
    const order = { id: "A-1", customerId: "lin", placedAt: new Date(0), paymentId: "pay-A-1" };
    await store.saveOrder({ ...order, items, total: 2340, shipping: 900 });
    assert.deepEqual(await findOrder({ store }, { "order-id": "A-1" }, context), {
      "mycelium/transition": "found",
      "customer-id": "lin",
      purchase: {
        "placed-at": "1970-01-01T00:00:00.000Z",
        "payment-id": "pay-A-1",
        "paid-for-goods": 1440,
        items,
      },
    });
  });

  it("says when there is no such order", async () => {
    assert.deepEqual(await findOrder({ store: fakes.store() }, { "order-id": "A-0" }, context), {
      "mycelium/transition": "unknown",
      reason: "unknown-order",
    });
  });
});
