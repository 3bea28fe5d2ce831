import { carrierOf, outboxOf, paymentsOf } from "./services.js";
import { sampleRows, storeOf } from "./store.js";
import { warehouseOf } from "./warehouse.js";

/** A call that changes something takes a key, and does nothing more when that key comes again. */
export interface Resources {
  store: Store;
  warehouse: Warehouse;
  payments: Payments;
  carrier: Carrier;
  outbox: Outbox;
  clock: Clock;
}

export interface Store {
  findCustomer(id: string): Promise<Customer | undefined>;
  findProduct(sku: string): Promise<Product | undefined>;
  /** Codes are kept in upper case. */
  findCoupon(code: string): Promise<Coupon | undefined>;
  findOrder(id: string): Promise<Order | undefined>;
  saveOrder(order: Order): Promise<void>;
  /** False, and nothing is claimed, where the order has not that much left to return. */
  claimReturn(returnId: string, orderId: string, lines: Line[]): Promise<boolean>;
  dropReturn(returnId: string): Promise<void>;
  /** Money that came in, or went out if the amount is negative. */
  book(key: string, cents: number): Promise<void>;
}

export interface Warehouse {
  /** False, and nothing is set aside, where any product is short. */
  reserve(key: string, lines: Line[]): Promise<boolean>;
  release(key: string): Promise<void>;
  restock(key: string, lines: Line[]): Promise<void>;
}

/** Both throw where the provider cannot be reached. */
export interface Payments {
  /** The payment's id, or undefined where the card is declined. */
  charge(key: string, card: string, cents: number): Promise<string | undefined>;
  /** The refund's id. */
  refund(key: string, paymentId: string, cents: number): Promise<string>;
}

export interface Carrier {
  /** The tracking number. Throws where the parcel cannot be booked. */
  book(key: string, country: Country): Promise<string>;
}

export interface Outbox {
  /** It has no key: a mail that comes twice does no harm. */
  mail(to: string, subject: string, text: string): Promise<void>;
  /** For the shop's staff. A later text under the same key replaces the earlier. */
  ticket(key: string, text: string): Promise<void>;
}

export interface Clock {
  now(): Date;
}

export type Country = "DE" | "FR" | "US";

export interface Customer {
  id: string;
  name: string;
  email: string;
  country: Country;
  member: boolean;
  pastOrders: number;
}

export interface Product {
  sku: string;
  price: number;
  grams: number;
}

export interface Coupon {
  code: string;
  percent: number;
  expiresAt: Date;
}

export interface Line {
  sku: string;
  quantity: number;
}

export interface Order {
  id: string;
  customerId: string;
  placedAt: Date;
  items: (Line & { price: number })[];
  total: number;
  shipping: number;
  paymentId: string;
}

/** All in memory, so that the example needs nothing installed. Each process starts from the samples. */
export const resources = {
  store: { open: (): Store => storeOf(sampleRows(new Date())) },
  warehouse: { open: (): Warehouse => warehouseOf() },
  payments: { open: (): Payments => paymentsOf() },
  carrier: { open: (): Carrier => carrierOf() },
  outbox: { open: (): Outbox => outboxOf() },
  clock: { open: (): Clock => ({ now: () => new Date() }) },
};
