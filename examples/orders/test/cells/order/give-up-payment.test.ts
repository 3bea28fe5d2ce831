import assert from "node:assert/strict";
import { describe, it } from "node:test";
import giveUpPayment from "../../../src/cells/order/give-up-payment.js";
import { fakes } from "../../resources.js";

const context = { signal: new AbortController().signal, params: {} };

describe("order/give-up-payment", () => {
  it("asks the staff to look, and says what went wrong", async () => {
    const outbox = fakes.outbox();
    const error = { kind: "threw", cell: "charge", message: "No answer." };
    const result = await giveUpPayment({ outbox }, { "order-id": "A-1" }, { ...context, error });
    assert.deepEqual(result, { reason: "payment-failed" });
    assert.equal(outbox.tickets.get("A-1"), "See whether the card was charged. No answer.");
  });
});
