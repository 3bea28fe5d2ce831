import assert from "node:assert/strict";
import { describe, it } from "node:test";
import claim from "../../../src/cells/return/claim.js";
import { fakes } from "../../resources.js";

const context = { signal: new AbortController().signal, params: {} };

const grinder = (id: string) => ({
  "return-id": id,
  "order-id": "A-100",
  lines: [{ sku: "grinder", quantity: 1 }],
});

describe("return/claim", () => {
  it("lets the same return claim again, and no other", async () => {
    const store = fakes.store();
    assert.deepEqual(await claim({ store }, grinder("R-1"), context), {
      "mycelium/transition": "claimed",
    });
    assert.deepEqual(await claim({ store }, grinder("R-1"), context), {
      "mycelium/transition": "claimed",
    });
    assert.deepEqual(await claim({ store }, grinder("R-2"), context), {
      "mycelium/transition": "too-many",
      reason: "not-returnable",
    });
  });
});
