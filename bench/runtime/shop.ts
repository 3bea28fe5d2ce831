// A day's orders for examples/orders, and a shop for them that takes as little time as it can.
import type { Customer, Product, Resources } from "../../examples/orders/src/resources.js";
import { carrierOf, outboxOf, paymentsOf } from "../../examples/orders/src/services.js";
import type { Input } from "../../examples/orders/src/workflows/place-order.contract.js";
import { seededNumbers } from "../../src/schema/seeded.js";

export type Order = Input;

/** Places one order, and gives the status that it ends with. */
export type PlaceOrder = (order: Order) => Promise<unknown>;

const NOW = new Date("2026-03-14T09:00:00Z");
const SOLD_OUT = "sold-out";

const below = seededNumbers(1);
const between = (least: number, most: number): number => least + below(most - least + 1);

const products = Array.from({ length: 500 }, (_, at): Product => {
  return { sku: `sku-${at}`, price: between(100, 4000), grams: between(20, 2000) };
});
products.push({ sku: SOLD_OUT, price: 900, grams: 100 });

const customers = Array.from({ length: 100 }, (_, at): Customer => {
  const [id, country] = [`c-${at}`, at % 3 === 0 ? ("FR" as const) : ("DE" as const)];
  const standing = { member: at % 4 === 1, pastOrders: at === 0 ? 0 : between(1, 30) };
  return { id, name: `Customer ${at}`, email: `${id}@example.com`, country, ...standing };
});

/** Of every 25 orders, six are refused, each on a path of its own. */
const MISHAPS: readonly ((order: Order) => Partial<Order>)[] = [
  ({ lines }) => ({ lines: [...lines, { sku: "unknown", quantity: 1 }] }),
  ({ lines }) => ({ lines: [...lines, { sku: SOLD_OUT, quantity: 1 }] }),
  ({ lines }) => {
    const large = [...lines, { sku: "sku-0", quantity: 500 }];
    return { "customer-id": "c-0", "ship-to": "DE", lines: large };
  },
  () => ({ coupon: "SUMMER" }),
  () => ({ card: "declined" }),
  () => ({ "ship-to": "US" }),
];

export const ORDERS = Array.from({ length: 100 }, (_, at): Order => {
  const lines = Array.from({ length: between(3, 40) }, () => {
    return { sku: `sku-${between(0, 499)}`, quantity: between(1, 5) };
  });
  const order: Order = {
    "order-id": `A-${at}`,
    "customer-id": `c-${between(1, 99)}`,
    lines,
    "ship-to": at % 2 === 0 ? "DE" : "FR",
    card: "visa",
    ...(at % 3 === 0 && { coupon: "ten" }),
  };
  const mishap = at % 25 >= 19 ? MISHAPS[(at % 25) - 19] : undefined;
  // As an application gets it from a request.
  return JSON.parse(JSON.stringify({ ...order, ...mishap?.(order) })) as Order;
});

export interface Shop {
  readonly resources: Resources;
  /** All that the cells have done since this was last called. */
  takeEffects(): unknown;
}

/** The example's own store and warehouse search lists, which would hide what a run costs. */
export function openShop(): Shop {
  const bySku = new Map(products.map((product) => [product.sku, product]));
  const byId = new Map(customers.map((customer) => [customer.id, customer]));
  const coupons = new Map([
    ["TEN", { code: "TEN", percent: 10, expiresAt: new Date("2027-01-01") }],
    ["SUMMER", { code: "SUMMER", percent: 25, expiresAt: new Date("2025-09-01") }],
  ]);
  const [saved, ledger, reserved] = [new Map(), new Map(), new Map()] as const;
  const [payments, outbox] = [paymentsOf(), outboxOf()];
  const notUsed = (): never => {
    throw new Error("Only a return needs this.");
  };
  const resources: Resources = {
    store: {
      findCustomer: (id) => Promise.resolve(byId.get(id)),
      findProduct: (sku) => Promise.resolve(bySku.get(sku)),
      findCoupon: (code) => Promise.resolve(coupons.get(code)),
      saveOrder: (order) => Promise.resolve(void saved.set(order.id, order)),
      book: (key, cents) => Promise.resolve(void ledger.set(key, cents)),
      findOrder: notUsed,
      claimReturn: notUsed,
      dropReturn: notUsed,
    },
    warehouse: {
      reserve(key, lines) {
        const isInStock = lines.every(({ sku }) => sku !== SOLD_OUT);
        if (isInStock) reserved.set(key, lines.length);
        return Promise.resolve(isInStock);
      },
      release: (key) => Promise.resolve(void reserved.delete(key)),
      restock: notUsed,
    },
    payments,
    carrier: carrierOf(),
    outbox,
    clock: { now: () => NOW },
  };
  const records = [saved, ledger, reserved, payments.charges, payments.refunds, outbox.tickets];
  return {
    resources,
    takeEffects() {
      const effects = [outbox.mails.splice(0), ...records.map((record) => [...record])];
      for (const record of records) record.clear();
      return effects;
    },
  };
}
