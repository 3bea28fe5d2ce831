import assert from "node:assert/strict";
import { describe, it } from "node:test";
import bookRefund from "../../../src/cells/ledger/book-refund.js";
import { fakes } from "../../resources.js";

const context = { signal: new AbortController().signal, params: {} };

const refund = { reference: "R-1", "payment-id": "pay-A-100", amount: 1428 };

describe("ledger/book-refund", () => {
  it("enters the refund as money that went out", async () => {
    const store = fakes.store();
    const result = await bookRefund({ store }, { refund, "refund-id": "refund-R-1" }, context);
    assert.deepEqual(result, { "refund-status": "made" });
    assert.deepEqual([...store.ledger], [["refund-R-1", -1428]]);
  });
});
