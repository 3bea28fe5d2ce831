import type { Handler } from "./risk.contract.js";

const risk: Handler = (_resources, { subtotal, customer, "ship-to": country }) => {
  const newcomer = customer.pastOrders === 0 ? 40 : 0;
  const abroad = customer.country === country ? 0 : 30;
  const large = subtotal > 50_000 ? 30 : 0;
  return { risk: newcomer + abroad + large };
};

export default risk;
