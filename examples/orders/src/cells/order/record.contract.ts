// Generated from the manifest by `mycelium scaffold`. Change the manifest, not this file.
// Contract 706199ff2fc0c112

import type { Resources } from "../../resources.js";

import type { Line as Line2 } from "../../resources.js";

export type Input = {
  "order-id": string;
  "payment-id": string;
  total: Cents;
  "customer-id": string;
  items: Item[];
  shipping: Cents;
};

export type Output = Record<string, never>;

export type { Line2 };

/** Whole euro cents. */
export type Cents = number & { readonly __brand?: "Cents" };

export type Item = Line & {
  price: Cents;
  grams: number;
};

export type Line = Line2 & {
  quantity: number;
};

export interface CellResources {
  store: Resources["store"];
  clock: Resources["clock"];
}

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

/** Saves the order as placed now. */
export type Handler = (
  resources: CellResources,
  data: Input,
  context: Context,
) => Output | Promise<Output>;
