import assert from "node:assert/strict";
import { describe, it } from "node:test";
import lookUp from "../../../src/cells/line/look-up.js";
import { fakes } from "../../resources.js";

const context = { signal: new AbortController().signal, params: {} };

const itemOf = async (sku: string) =>
  (await lookUp({ store: fakes.store() }, { line: { sku, quantity: 2 } }, context)).item;

describe("line/look-up", () => {
  it("adds the price and the weight of one piece", async () => {
    assert.deepEqual(await itemOf("mug"), { sku: "mug", quantity: 2, price: 1200, grams: 400 });
  });

  it("gives null for a product that does not exist", async () => {
    assert.equal(await itemOf("teapot"), null);
  });
});
