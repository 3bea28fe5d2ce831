import assert from "node:assert/strict";
import { describe, it } from "node:test";
import confirm from "../../../src/cells/order/confirm.js";

const context = { signal: new AbortController().signal, params: {} };

const order = { "order-id": "A-1", customer: { name: "Ada" } };

describe("order/confirm", () => {
  it("names the total and the tracking number", async () => {
    assert.deepEqual(await confirm({}, { ...order, total: 1250, tracking: "DE-A-1" }, context), {
      status: "placed",
      message: {
        subject: "Your order A-1 is on its way",
        text: "Dear Ada, you have paid €12.50. Your tracking number is DE-A-1.",
      },
    });
  });
});
