import type { Handler, Item } from "./price.contract.js";

const price: Handler = (_resources, { found }) => {
  const bySku = new Map<string, Item>();
  for (const item of found) {
    if (!item) return { "mycelium/transition": "unknown", reason: "unknown-product" };
    const quantity = item.quantity + (bySku.get(item.sku)?.quantity ?? 0);
    bySku.set(item.sku, { ...item, quantity });
  }
  const items = [...bySku.values()];
  const subtotal = items.reduce((sum, item) => sum + item.price * item.quantity, 0);
  return { "mycelium/transition": "priced", items, subtotal };
};

export default price;
