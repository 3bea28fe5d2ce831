import type { Handler } from "./look-up.contract.js";

const lookUp: Handler = async ({ store }, { line }) => {
  const product = await store.findProduct(line.sku);
  return { item: product ? { ...line, price: product.price, grams: product.grams } : null };
};

export default lookUp;
