import assert from "node:assert/strict";
import { describe, it } from "node:test";
import type { Input } from "../../../src/cells/shipping/book.contract.js";
import bookParcel from "../../../src/cells/shipping/book.js";
import { fakes } from "../../resources.js";

const context = { signal: new AbortController().signal, params: {} };

const bookTo = (country: Input["ship-to"]) =>
  bookParcel({ carrier: fakes.carrier() }, { "order-id": "A-1", "ship-to": country }, context);

describe("shipping/book", () => {
  it("gives the tracking number", async () => {
    assert.deepEqual(await bookTo("FR"), { tracking: "FR-A-1" });
  });

  it("lets the carrier's refusal through, for the error edge", async () => {
    await assert.rejects(async () => bookTo("US"), /No flights/);
  });
});
