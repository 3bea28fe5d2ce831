import assert from "node:assert/strict";
import { describe, it } from "node:test";
import bookPayment from "../../../src/cells/ledger/book-payment.js";
import { fakes } from "../../resources.js";

const context = { signal: new AbortController().signal, params: {} };

describe("ledger/book-payment", () => {
  it("enters the total as money that came in", async () => {
    const store = fakes.store();
    await bookPayment({ store }, { "payment-id": "pay-A-1", total: 2340 }, context);
    assert.deepEqual([...store.ledger], [["pay-A-1", 2340]]);
  });
});
