import type { Handler } from "./find-order.contract.js";

const findOrder: Handler = async ({ store }, data) => {
  const order = await store.findOrder(data["order-id"]);
  if (!order) return { "mycelium/transition": "unknown", reason: "unknown-order" };
  const purchase = {
    "placed-at": order.placedAt.toISOString(),
    "payment-id": order.paymentId,
    "paid-for-goods": order.total - order.shipping,
    items: order.items,
  };
  return { "mycelium/transition": "found", "customer-id": order.customerId, purchase };
};

export default findOrder;
