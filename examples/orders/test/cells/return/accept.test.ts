import assert from "node:assert/strict";
import { describe, it } from "node:test";
import accept from "../../../src/cells/return/accept.js";

const context = { signal: new AbortController().signal, params: {} };

const order = { "order-id": "A-1", customer: { name: "Ada" }, refund: { amount: 1428 } };

describe("return/accept", () => {
  it("says that the refund is on its way", async () => {
    assert.deepEqual(await accept({}, { ...order, "refund-status": "made" }, context), {
      status: "accepted",
      message: {
        subject: "Your return from order A-1 is accepted",
        text: "Dear Ada, thank you. Your refund of €14.28 is on its way.",
      },
    });
  });

  it("says when the staff will send it", async () => {
    const { message } = await accept({}, { ...order, "refund-status": "owed" }, context);
    assert.match(message.text, /will be sent by our staff/);
  });
});
