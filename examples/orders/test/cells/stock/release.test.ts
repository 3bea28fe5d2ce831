import assert from "node:assert/strict";
import { describe, it } from "node:test";
import release from "../../../src/cells/stock/release.js";
import { fakes } from "../../resources.js";

const context = { signal: new AbortController().signal, params: {} };

describe("stock/release", () => {
  it("puts back this order's goods, and no other's", async () => {
    const warehouse = fakes.warehouse();
    await warehouse.reserve("A-1", [{ sku: "mug", quantity: 4 }]);
    await warehouse.reserve("A-2", [{ sku: "mug", quantity: 1 }]);
    await release({ warehouse }, { "order-id": "A-1" }, context);
    assert.equal(warehouse.onShelf("mug"), 9);
  });
});
