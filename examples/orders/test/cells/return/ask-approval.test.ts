import assert from "node:assert/strict";
import { describe, it } from "node:test";
import askApproval from "../../../src/cells/return/ask-approval.js";
import { fakes } from "../../resources.js";

const context = { signal: new AbortController().signal, params: {} };

describe("return/ask-approval", () => {
  it("asks the staff", async () => {
    const outbox = fakes.outbox();
    const refund = { reference: "R-1", amount: 21_420 };
    await askApproval({ outbox }, { "order-id": "A-100", refund }, context);
    assert.equal(outbox.tickets.get("R-1"), "Approve a refund of €214.20 on A-100?");
  });
});
