import assert from "node:assert/strict";
import { describe, it } from "node:test";
import restock from "../../../src/cells/stock/restock.js";
import { fakes } from "../../resources.js";

const context = { signal: new AbortController().signal, params: {} };

async function mugsAfter({ damaged }: { damaged: boolean }) {
  const warehouse = fakes.warehouse();
  const lines = [{ sku: "mug", quantity: 2 }];
  await restock({ warehouse }, { "return-id": "R-1", lines, damaged }, context);
  return warehouse.onShelf("mug");
}

describe("stock/restock", () => {
  it("puts sound goods back on the shelf", async () => {
    assert.equal(await mugsAfter({ damaged: false }), 12);
  });

  it("leaves damaged goods off it", async () => {
    assert.equal(await mugsAfter({ damaged: true }), 10);
  });
});
