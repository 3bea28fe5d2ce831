import assert from "node:assert/strict";
import { describe, it } from "node:test";
import send from "../../../src/cells/mail/send.js";
import { fakes } from "../../resources.js";

const context = { signal: new AbortController().signal, params: {} };

describe("mail/send", () => {
  it("mails the message to the customer", async () => {
    const outbox = fakes.outbox();
    const message = { subject: "Hello", text: "Thank you." };
    await send({ outbox }, { customer: { email: "ada@example.com" }, message }, context);
    assert.deepEqual(outbox.mails, [{ to: "ada@example.com", ...message }]);
  });
});
