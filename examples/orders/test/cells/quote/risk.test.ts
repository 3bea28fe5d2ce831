import assert from "node:assert/strict";
import { describe, it } from "node:test";
import type { Input } from "../../../src/cells/quote/risk.contract.js";
import risk from "../../../src/cells/quote/risk.js";

const context = { signal: new AbortController().signal, params: {} };

function riskOf(pastOrders: number, country: Input["ship-to"], subtotal: number) {
  const customer = { country: "DE", pastOrders: pastOrders } as const;
  return risk({}, { subtotal, "ship-to": country, customer }, context);
}

describe("quote/risk", () => {
  it("sees no risk in a regular's order for home", async () => {
    assert.deepEqual(await riskOf(1, "DE", 50_000), { risk: 0 });
  });

  it("adds up what applies", async () => {
    assert.deepEqual(await riskOf(0, "DE", 100), { risk: 40 });
    assert.deepEqual(await riskOf(1, "FR", 100), { risk: 30 });
    assert.deepEqual(await riskOf(0, "FR", 50_001), { risk: 100 });
  });
});
