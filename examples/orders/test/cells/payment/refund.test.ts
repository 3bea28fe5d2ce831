import assert from "node:assert/strict";
import { describe, it } from "node:test";
import payBack from "../../../src/cells/payment/refund.js";
import { fakes } from "../../resources.js";

const context = { signal: new AbortController().signal, params: {} };

const refund = { reference: "R-1", "payment-id": "pay-A-100", amount: 1428 };

describe("payment/refund", () => {
  it("refunds the amount on the payment", async () => {
    const payments = fakes.payments();
    assert.deepEqual(await payBack({ payments }, { refund }, context), {
      "refund-id": "refund-R-1",
    });
    assert.deepEqual([...payments.refunds], [["R-1", { paymentId: "pay-A-100", cents: 1428 }]]);
  });

  it("lets the provider's failure through, for the error edge", async () => {
    const payments = fakes.payments("no-refunds");
    await assert.rejects(async () => payBack({ payments }, { refund }, context), /suspended/);
  });
});
