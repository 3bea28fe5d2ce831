// Generated from the manifest by `mycelium scaffold`. Change the manifest, not this file.
// Contract 30585cf77d3946ca

import type { Resources } from "../../resources.js";

import type { Line as Line2 } from "../../resources.js";

export type Input = {
  line: Line;
};

export type Output = {
  item: Item | null;
};

export type { Line2 };

export type Line = Line2 & {
  quantity: number;
};

export type Item = Line & {
  price: Cents;
  grams: number;
};

/** Whole euro cents. */
export type Cents = number & { readonly __brand?: "Cents" };

export interface CellResources {
  store: Resources["store"];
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

/** Adds the product's price and weight to the line. Gives null for an unknown product. */
export type Handler = (
  resources: CellResources,
  data: Input,
  context: Context,
) => Output | Promise<Output>;
