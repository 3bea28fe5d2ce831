// Generated from the manifest by `mycelium scaffold`. Change the manifest, not this file.
// Contract dab32a27ea045857

import type { Resources } from "../../resources.js";

export type Input = {
  refund: Refund;
  "refund-id": string;
};

export type Output = {
  "refund-status": "made";
};

export type Refund = {
  reference: string;
  "payment-id": string;
  amount: Cents;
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

/** Enters the refund in the ledger under its id, as a negative amount. */
export type Handler = (
  resources: CellResources,
  data: Input,
  context: Context,
) => Output | Promise<Output>;
