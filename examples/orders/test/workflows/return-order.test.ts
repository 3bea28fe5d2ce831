import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { input, openShop, routeOf } from "./shop.js";

describe("return-order", () => {
  it("refunds a small return at once, of an order that has just been placed", async () => {
    const shop = openShop();
    await shop.orders.run(input("order"));
    const result = await shop.returns.run({ ...input("small-return"), "order-id": "A-200" });
    assert.equal(
      routeOf(result),
      "start customer check-date claim value refund book-refund restock accept send",
    );
    assert.deepEqual([...shop.store.ledger.values()], [4888, -1296]);
    assert.equal(shop.warehouse.onShelf("mug"), 8);
  });

  it("holds a large refund until a person approves", async () => {
    const { returns, payments } = openShop();
    const halted = await returns.run(input("large-return"));
    assert.deepEqual([halted.status, payments.refunds.size], ["halted", 0]);

    await assert.rejects(returns.resume(halted.id, { approved: true }), /"approver" is missing/);
    const { data } = await returns.resume(halted.id, input("approval"));
    assert.deepEqual([data.status, payments.refunds.get("R-2")?.cents], ["accepted", 21_420]);
  });
});
