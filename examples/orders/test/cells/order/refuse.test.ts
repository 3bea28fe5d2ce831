import assert from "node:assert/strict";
import { describe, it } from "node:test";
import type { Input } from "../../../src/cells/order/refuse.contract.js";
import refuse from "../../../src/cells/order/refuse.js";

const context = { signal: new AbortController().signal, params: {} };

const order = { "order-id": "A-1", customer: { name: "Ada" } };

describe("order/refuse", () => {
  it("says why", async () => {
    assert.deepEqual(await refuse({}, { ...order, reason: "card-declined" }, context), {
      status: "refused",
      message: {
        subject: "We could not place your order A-1",
        text: "Dear Ada, your card was declined.",
      },
    });
  });

  it("says what became of the money", async () => {
    const input: Input = {
      ...order,
      reason: "cannot-ship",
      refund: { amount: 3200 },
      "refund-status": "made",
    };
    const { message } = await refuse({}, input, context);
    assert.match(message.text, /cannot ship .* Your refund of €32.00 is on its way\.$/);
  });
});
