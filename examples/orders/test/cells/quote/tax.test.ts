import assert from "node:assert/strict";
import { describe, it } from "node:test";
import type { Input } from "../../../src/cells/quote/tax.contract.js";
import tax from "../../../src/cells/quote/tax.js";

const context = { signal: new AbortController().signal, params: {} };

const taxTo = (country: Input["ship-to"]) =>
  tax({}, { subtotal: 1104, discount: 100, "ship-to": country }, context);

describe("quote/tax", () => {
  it("taxes what is left after the discount at the country's rate, to the nearest cent", async () => {
    assert.deepEqual(await taxTo("DE"), { tax: 191 });
    assert.deepEqual(await taxTo("FR"), { tax: 201 });
    assert.deepEqual(await taxTo("US"), { tax: 0 });
  });
});
