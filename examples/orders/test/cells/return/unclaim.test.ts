import assert from "node:assert/strict";
import { describe, it } from "node:test";
import unclaim from "../../../src/cells/return/unclaim.js";
import { fakes } from "../../resources.js";

const context = { signal: new AbortController().signal, params: {} };

describe("return/unclaim", () => {
  it("frees the goods for another return", async () => {
    const store = fakes.store();
    const lines = [{ sku: "grinder", quantity: 1 }];
    await store.claimReturn("R-1", "A-100", lines);
    assert.deepEqual(await unclaim({ store }, { "return-id": "R-1" }, context), {
      reason: "not-approved",
    });
    assert.equal(await store.claimReturn("R-2", "A-100", lines), true);
  });
});
