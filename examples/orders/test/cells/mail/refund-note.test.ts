import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { refundNote } from "../../../src/lib/refund-note.js";

describe("mail/refund-note", () => {
  it("says where the refund stands", () => {
    assert.equal(refundNote(1250, "made"), "Your refund of €12.50 is on its way.");
    assert.equal(refundNote(5, "owed"), "Your refund of €0.05 will be sent by our staff.");
  });
});
