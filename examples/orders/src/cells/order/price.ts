import type { Handler, Item } from "./price.contract.js";

const price: Handler = async ({ store }, { lines }) => {
  const items: Item[] = [];
  for (const sku of new Set(lines.map((line) => line.sku))) {
    const product = await store.findProduct(sku);
    if (!product) return { "mycelium/transition": "unknown", reason: "unknown-product" };
    const quantity = lines.reduce((sum, line) => sum + (line.sku === sku ? line.quantity : 0), 0);
    items.push({ sku, quantity, price: product.price, grams: product.grams });
  }
  const subtotal = items.reduce((sum, item) => sum + item.price * item.quantity, 0);
  return { "mycelium/transition": "priced", items, subtotal };
};

export default price;
