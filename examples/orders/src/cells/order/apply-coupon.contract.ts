// Generated from the manifest by `mycelium scaffold`. Change the manifest, not this file.
// Contract 1a8d16f8b9361a37

import type { Resources } from "../../resources.js";

export type Input = {
  subtotal: Cents;
  coupon?: string;
};

export type Output =
  | {
      "mycelium/transition": "applied";
      discount: Cents;
    }
  | {
      "mycelium/transition": "refused";
      reason: "bad-coupon";
    };

/** Whole euro cents. */
export type Cents = number & { readonly __brand?: "Cents" };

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

/**
 * Works out the discount, which is 0 without a coupon.
 *
 * - Ensures: `output.discount <= input.subtotal`
 */
export type Handler = (
  resources: CellResources,
  data: Input,
  context: Context,
) => Output | Promise<Output>;
