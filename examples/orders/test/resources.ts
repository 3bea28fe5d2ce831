import type { Carrier, Clock } from "../src/resources.js";
import {
  carrierOf,
  type MemoryOutbox,
  type MemoryPayments,
  outboxOf,
  paymentsOf,
} from "../src/services.js";
import { type MemoryStore, sampleRows, storeOf } from "../src/store.js";
import { type MemoryWarehouse, warehouseOf } from "../src/warehouse.js";

const NOW = "2030-01-15T09:00:00Z";

export const fakes = {
  /**
   * Customers: "ada" (DE, a member, 2 past orders) and "lin" (FR, new). Products: "mug" (1200, 400 g)
   * and "grinder" (18000, 2500 g). Coupons: "TEN" (10%) and "SUMMER", which ends at this very moment.
   * Ada's orders "A-100" (3 days old) and "A-7" (90 days) are each 2 mugs and a grinder, for 24276.
   * `ledger` maps each key to its amount.
   */
  store: (_fixture?: string): MemoryStore => storeOf(sampleRows(new Date(NOW))),
  /** Holds 10 mugs and 3 grinders. `onShelf(sku)` counts what is free. */
  warehouse: (_fixture?: string): MemoryWarehouse => warehouseOf(),
  /**
   * Gives the ids "pay-<key>" and "refund-<key>", and keeps `charges` and `refunds` by key. It declines
   * the card "declined" and throws for "unreachable". Under the fixture "no-refunds", `refund` throws.
   */
  payments: (fixture?: string): MemoryPayments => {
    const payments = paymentsOf();
    if (fixture !== "no-refunds") return payments;
    return { ...payments, refund: () => Promise.reject(new Error("Refunds are suspended.")) };
  },
  /** Gives "<country>-<key>", and throws for US. */
  carrier: (_fixture?: string): Carrier => carrierOf(),
  /** Keeps `mails` in order, and `tickets` by key. */
  outbox: (_fixture?: string): MemoryOutbox => outboxOf(),
  /** Stands still, at 2030-01-15T09:00:00Z. */
  clock: (_fixture?: string): Clock => ({ now: () => new Date(NOW) }),
};
