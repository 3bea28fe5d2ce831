// Generated from the manifest by `mycelium scaffold`. Change the manifest, not this file.
// Contract b108f38f1ad932fc

import type { Resources } from "../../resources.js";

export type Input = {
  "order-id": string;
  card: string;
  total: Cents;
};

export type Output =
  | {
      "mycelium/transition": "paid";
      "payment-id": string;
    }
  | {
      "mycelium/transition": "declined";
      reason: "card-declined";
    };

/** Whole euro cents. */
export type Cents = number & { readonly __brand?: "Cents" };

export interface CellResources {
  payments: Resources["payments"];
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

/** Charges the card. The order's id keeps it from being charged twice. */
export type Handler = (
  resources: CellResources,
  data: Input,
  context: Context,
) => Output | Promise<Output>;
