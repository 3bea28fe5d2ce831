// Generated from the manifest by `mycelium scaffold`. Change the manifest, not this file.
// Contract 6b7b7c8ef7fb6ebd

import type { Resources } from "../../resources.js";

export type Input = {
  lines: Line[];
};

export type Output =
  | {
      "mycelium/transition": "priced";
      items: Item[];
      subtotal: Cents;
    }
  | {
      "mycelium/transition": "unknown";
      reason: "unknown-product";
    };

export type Line = {
  sku: string;
  quantity: number;
};

export type Item = {
  sku: string;
  quantity: number;
  price: Cents;
  grams: number;
};

export type Cents = number;

export interface CellResources {
  store: Resources["store"];
}

export interface Context {
  /** Aborted when the run is cancelled or the cell's time is up. */
  signal: AbortSignal;
  /** None are given. */
  params: Record<string, unknown>;
  /** Present where another step's failure led here. */
  error?: { kind: string; cell: string; message: string };
}

/** Looks up each product's price and weight. Lines of one product become one item. */
export type Handler = (
  resources: CellResources,
  data: Input,
  context: Context,
) => Output | Promise<Output>;
