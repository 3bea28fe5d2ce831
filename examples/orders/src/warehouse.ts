import type { Line, Warehouse } from "./resources.js";
import { countOf } from "./store.js";

const DELIVERED: Line[] = [
  { sku: "mug", quantity: 10 },
  { sku: "grinder", quantity: 3 },
];

export interface MemoryWarehouse extends Warehouse {
  onShelf(sku: string): number;
}

export function warehouseOf(): MemoryWarehouse {
  const reserved = new Map<string, Line[]>();
  const restocked = new Map<string, Line[]>();
  const onShelf = (sku: string): number =>
    countOf(sku, [DELIVERED, ...restocked.values()].flat()) -
    countOf(sku, [...reserved.values()].flat());
  return {
    onShelf,
    async reserve(key, lines) {
      if (reserved.has(key)) return true;
      if (lines.some(({ sku }) => countOf(sku, lines) > onShelf(sku))) return false;
      reserved.set(key, lines);
      return true;
    },
    release: async (key) => void reserved.delete(key),
    restock: async (key, lines) => void restocked.set(key, lines),
  };
}
