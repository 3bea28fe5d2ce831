import assert from "node:assert/strict";
import { describe, it } from "node:test";
import flagOrder from "../../../src/cells/support/flag-order.js";
import { fakes } from "../../resources.js";

const context = { signal: new AbortController().signal, params: {} };

describe("support/flag-order", () => {
  it("tells the staff the risk", async () => {
    const outbox = fakes.outbox();
    const result = await flagOrder({ outbox }, { "order-id": "A-1", risk: 100 }, context);
    assert.deepEqual(result, { reason: "not-accepted" });
    assert.equal(outbox.tickets.get("A-1"), "Turned down, with a risk of 100.");
  });
});
