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

  it("holds a large refund, and its goods, until a person approves", async () => {
    const { returns, payments } = openShop();
    const halted = await returns.run(input("large-return"));
    assert.deepEqual([halted.status, payments.refunds.size], ["halted", 0]);

    const rival = await returns.run({ ...input("large-return"), "return-id": "R-3" });
    assert.equal(rival.data.reason, "not-returnable");

    await assert.rejects(returns.resume(halted.id, { approved: true }), /"approver" is missing/);
    const { data } = await returns.resume(halted.id, input("approval"));
    assert.deepEqual([data.status, payments.refunds.get("R-2")?.cents], ["accepted", 21_420]);
  });

  it("frees the goods of a refund that is not approved", async () => {
    const { returns, payments } = openShop();
    const { id } = await returns.run(input("large-return"));
    const { data } = await returns.resume(id, { ...input("approval"), approved: false });
    assert.deepEqual([data.reason, payments.refunds.size], ["not-approved", 0]);
    const again = await returns.run({ ...input("large-return"), "return-id": "R-3" });
    assert.equal(again.status, "halted");
  });

  it("declines an old order, and fails on an unknown one", async () => {
    const { returns } = openShop();
    const from = (id: string) => returns.run({ ...input("small-return"), "order-id": id });
    assert.equal((await from("A-7")).data.reason, "too-late");
    assert.equal((await from("A-0")).status, "failed");
  });
});
