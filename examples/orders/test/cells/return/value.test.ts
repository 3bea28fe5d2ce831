import assert from "node:assert/strict";
import { describe, it } from "node:test";
import value from "../../../src/cells/return/value.js";

const context = { signal: new AbortController().signal, params: {} };

const purchase = {
  "placed-at": "2030-01-12T09:00:00Z",
  "payment-id": "pay-A-1",
  "paid-for-goods": 1000,
  items: [{ sku: "mug", quantity: 3, price: 1200 }],
};

const valueOf = (sku: string, quantity: number) =>
  value({}, { "return-id": "R-1", lines: [{ sku, quantity }], purchase }, context);

describe("return/value", () => {
  it("refunds the goods' share of what was paid, rounded down", async () => {
    assert.deepEqual(await valueOf("mug", 1), {
      refund: { reference: "R-1", "payment-id": "pay-A-1", amount: 333 },
    });
    assert.equal((await valueOf("mug", 3)).refund.amount, 1000);
  });

  it("comes to a large refund for dear goods", async () => {
    const dear = { ...purchase, "paid-for-goods": 60_000 };
    const input = { "return-id": "R-1", lines: [{ sku: "mug", quantity: 2 }], purchase: dear };
    assert.equal((await value({}, input, context)).refund.amount, 40_000);
  });

  it("refunds nothing for what was not bought", async () => {
    assert.equal((await valueOf("teapot", 1)).refund.amount, 0);
  });
});
