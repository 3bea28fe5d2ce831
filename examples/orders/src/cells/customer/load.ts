import type { Handler } from "./load.contract.js";

const loadCustomer: Handler = async ({ store }, data) => {
  const found = await store.findCustomer(data["customer-id"]);
  if (!found) return { "mycelium/transition": "unknown", reason: "unknown-customer" };
  const { name, email, country, member, pastOrders } = found;
  const customer = { name, email, country, member, pastOrders };
  return { "mycelium/transition": "found", customer };
};

export default loadCustomer;
