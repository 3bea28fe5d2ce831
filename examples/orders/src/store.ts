import type { Coupon, Customer, Line, Order, Product, Store } from "./resources.js";

export interface Rows {
  customers: Customer[];
  products: Product[];
  coupons: Coupon[];
  orders: Order[];
}

export interface MemoryStore extends Store {
  readonly ledger: Map<string, number>;
}

export function storeOf({ customers, products, coupons, orders: placed }: Rows): MemoryStore {
  const orders = new Map(placed.map((order) => [order.id, order]));
  const returns = new Map<string, { orderId: string; lines: Line[] }>();
  const ledger = new Map<string, number>();
  return {
    ledger,
    findCustomer: async (id) => customers.find((customer) => customer.id === id),
    findProduct: async (sku) => products.find((product) => product.sku === sku),
    findCoupon: async (code) => coupons.find((coupon) => coupon.code === code),
    findOrder: async (id) => orders.get(id),
    saveOrder: async (order) => void orders.set(order.id, order),
    async claimReturn(returnId, orderId, lines) {
      const others = [...returns].filter(
        ([id, { orderId: of }]) => id !== returnId && of === orderId,
      );
      const back = [...others.flatMap(([, other]) => other.lines), ...lines];
      const bought = orders.get(orderId)?.items ?? [];
      if (lines.some(({ sku }) => countOf(sku, back) > countOf(sku, bought))) return false;
      returns.set(returnId, { orderId, lines });
      return true;
    },
    dropReturn: async (returnId) => void returns.delete(returnId),
    book: async (key, cents) => void ledger.set(key, cents),
  };
}

export function countOf(sku: string, lines: Line[]): number {
  return lines.reduce((count, line) => count + (line.sku === sku ? line.quantity : 0), 0);
}

export function sampleRows(now: Date): Rows {
  const inDays = (days: number): Date => new Date(now.getTime() + days * 86_400_000);
  const items = [
    { sku: "mug", quantity: 2, price: 1200 },
    { sku: "grinder", quantity: 1, price: 18_000 },
  ];
  const order = { customerId: "ada", items, total: 24_276, shipping: 0 };
  return {
    customers: [
      {
        id: "ada",
        name: "Ada",
        email: "ada@example.com",
        country: "DE",
        member: true,
        pastOrders: 2,
      },
      {
        id: "lin",
        name: "Lin",
        email: "lin@example.com",
        country: "FR",
        member: false,
        pastOrders: 0,
      },
    ],
    products: [
      { sku: "mug", price: 1200, grams: 400 },
      { sku: "grinder", price: 18_000, grams: 2500 },
    ],
    coupons: [
      { code: "TEN", percent: 10, expiresAt: inDays(10) },
      { code: "SUMMER", percent: 25, expiresAt: inDays(0) },
    ],
    orders: [
      { ...order, id: "A-100", placedAt: inDays(-3), paymentId: "pay-A-100" },
      { ...order, id: "A-7", placedAt: inDays(-90), paymentId: "pay-A-7" },
    ],
  };
}
