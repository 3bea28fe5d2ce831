import type { Handler } from "./tax.contract.js";

const PERCENT = { DE: 19, FR: 20, US: 0 };

const tax: Handler = (_resources, data) => {
  const taxable = Math.max(data.subtotal - data.discount, 0);
  return { tax: Math.round((taxable * PERCENT[data["ship-to"]]) / 100) };
};

export default tax;
