// Generated from the manifest by `mycelium scaffold`. Change the manifest, not this file.
// Contract 6307b59d4637a98a

import type { Line as Line2 } from "../../resources.js";

export type Input = {
  found: (Item | null)[];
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

export type { Line2 };

export type Item = Line & {
  price: Cents;
  grams: number;
};

/** Whole euro cents. */
export type Cents = number & { readonly __brand?: "Cents" };

export type Line = Line2 & {
  quantity: number;
};

export type CellResources = Record<string, never>;

export interface Context {
  /** Aborted when the run is cancelled or the cell's time is up. */
  signal: AbortSignal;
  /** None are given. */
  params: Record<string, unknown>;
  /** Present where another step's failure led here. */
  error?: {
    kind: string;
    cell: string;
    message: string;
  };
}

/** Joins the items of one product and adds up the goods, unless a product is unknown. */
export type Handler = (
  resources: CellResources,
  data: Input,
  context: Context,
) => Output | Promise<Output>;
