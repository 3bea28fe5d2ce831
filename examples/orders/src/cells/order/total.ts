import type { Handler } from "./total.contract.js";

const total: Handler = (_resources, { subtotal, discount, tax, shipping }) => ({
  total: Math.max(subtotal - discount, 0) + tax + shipping,
});

export default total;
