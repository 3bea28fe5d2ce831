import assert from "node:assert/strict";
import { describe, it } from "node:test";
import decline from "../../../src/cells/return/decline.js";

const context = { signal: new AbortController().signal, params: {} };

const order = { "order-id": "A-1", customer: { name: "Ada" } };

describe("return/decline", () => {
  it("says why", async () => {
    assert.deepEqual(await decline({}, { ...order, reason: "too-late" }, context), {
      status: "declined",
      message: {
        subject: "We cannot accept your return from order A-1",
        text: "Dear Ada, the order is more than 30 days old.",
      },
    });
  });
});
