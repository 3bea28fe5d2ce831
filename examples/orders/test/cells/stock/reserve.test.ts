import assert from "node:assert/strict";
import { describe, it } from "node:test";
import reserve from "../../../src/cells/stock/reserve.js";
import { fakes } from "../../resources.js";

const context = { signal: new AbortController().signal, params: {} };

const orderOf = (grinders: number) => ({
  "order-id": "A-1",
  items: [
    { sku: "mug", quantity: 1 },
    { sku: "grinder", quantity: grinders },
  ],
});

describe("stock/reserve", () => {
  it("sets the items aside", async () => {
    const warehouse = fakes.warehouse();
    assert.deepEqual(await reserve({ warehouse }, orderOf(3), context), {
      "mycelium/transition": "reserved",
    });
    assert.equal(warehouse.onShelf("mug"), 9);
  });

  it("sets nothing aside where one product is short", async () => {
    const warehouse = fakes.warehouse();
    assert.deepEqual(await reserve({ warehouse }, orderOf(4), context), {
      "mycelium/transition": "short",
      reason: "out-of-stock",
    });
    assert.equal(warehouse.onShelf("mug"), 10);
  });
});
