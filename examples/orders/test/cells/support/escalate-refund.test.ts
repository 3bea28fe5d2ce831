import assert from "node:assert/strict";
import { describe, it } from "node:test";
import escalateRefund from "../../../src/cells/support/escalate-refund.js";
import { fakes } from "../../resources.js";

const context = { signal: new AbortController().signal, params: {} };

const refund = { reference: "R-1", "payment-id": "pay-A-100", amount: 1428 };

describe("support/escalate-refund", () => {
  it("tells the staff what is owed, and why", async () => {
    const outbox = fakes.outbox();
    const error = { kind: "threw", cell: "refund", message: "No answer." };
    const result = await escalateRefund({ outbox }, { refund }, { ...context, error });
    assert.deepEqual(result, { "refund-status": "owed" });
    assert.equal(outbox.tickets.get("R-1"), "Refund €14.28 on pay-A-100 by hand. No answer.");
  });
});
