import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { input, openShop, routeOf } from "./shop.js";

describe("place-order", () => {
  it("prices, charges, ships and confirms an order", async () => {
    const shop = openShop();
    const result = await shop.orders.run(input("order"));
    assert.equal(
      routeOf(result),
      "start look-up price discount quote total reserve charge book-payment ship record confirm send",
    );
    assert.deepEqual([...shop.payments.charges], [["A-200", 4888]]);
    assert.equal(shop.warehouse.onShelf("mug"), 7);
    assert.match(shop.outbox.mails[0].text, /€48.88.*FR-A-200/);
  });

  it("gives the money and then the stock back, where the parcel cannot be booked", async () => {
    const shop = openShop();
    const result = await shop.orders.run(input("unshippable-order"));
    assert.match(routeOf(result), /ship give-up-shipping refund book-refund release refuse send$/);
    assert.equal(shop.payments.refunds.get("A-201")?.cents, shop.payments.charges.get("A-201"));
    assert.deepEqual([...shop.store.ledger.values()], [3200, -3200]);
    assert.equal(shop.warehouse.onShelf("mug"), 10);
    assert.equal(await shop.store.findOrder("A-201"), undefined);
  });

  it("leaves the debt with the staff, where the refund fails too", async () => {
    const shop = openShop({ payments: "no-refunds" });
    const result = await shop.orders.run(input("unshippable-order"));
    assert.match(routeOf(result), /refund escalate-refund release refuse send$/);
    assert.match(shop.outbox.tickets.get("A-201") ?? "", /€32.00 .*suspended/);
    assert.match(shop.outbox.mails[0].text, /will be sent by our staff/);
  });

  const grinders = (quantity: number) => [{ sku: "grinder", quantity }];
  const refusals = {
    "unknown-product": { lines: [{ sku: "teapot", quantity: 1 }] },
    "bad-coupon": { coupon: "SUMMER" },
    "not-accepted": { lines: grinders(3), "ship-to": "DE" },
    "out-of-stock": { lines: grinders(4) },
    "card-declined": { card: "declined" },
    "payment-failed": { card: "unreachable" },
  };
  for (const [reason, change] of Object.entries(refusals)) {
    it(`takes nothing, and tells the customer: ${reason}`, async () => {
      const { orders, payments, warehouse, outbox } = openShop();
      const { data } = await orders.run({ ...input("order"), ...change });
      assert.deepEqual([data.status, data.reason], ["refused", reason]);
      assert.deepEqual([warehouse.onShelf("mug"), warehouse.onShelf("grinder")], [10, 3]);
      assert.deepEqual([payments.charges.size, outbox.mails.length], [0, 1]);
    });
  }
});
