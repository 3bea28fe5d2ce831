import type { Handler } from "./record.contract.js";

const record: Handler = async ({ store, clock }, data) => {
  await store.saveOrder({
    id: data["order-id"],
    customerId: data["customer-id"],
    placedAt: clock.now(),
    items: data.items.map(({ sku, quantity, price }) => ({ sku, quantity, price })),
    total: data.total,
    shipping: data.shipping,
    paymentId: data["payment-id"],
  });
  return {};
};

export default record;
