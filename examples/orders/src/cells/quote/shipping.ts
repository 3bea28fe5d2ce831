import type { Handler } from "./shipping.contract.js";

const PER_PARCEL = { DE: 500, FR: 900, US: 2000 };
const PER_KILOGRAM = 100;

const shipping: Handler = (_resources, { items, customer, "ship-to": country }) => {
  if (customer.member && country === "DE") return { shipping: 0 };
  const grams = items.reduce((sum, item) => sum + item.grams * item.quantity, 0);
  return { shipping: PER_PARCEL[country] + PER_KILOGRAM * Math.floor(grams / 1000) };
};

export default shipping;
