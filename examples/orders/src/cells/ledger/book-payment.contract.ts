// Generated from the manifest by `mycelium scaffold`. Change the manifest, not this file.
// Contract 199865b7047f6bdd

import type { Resources } from "../../resources.js";

export type Input = {
  "payment-id": string;
  total: Cents;
};

export type Output = Record<string, never>;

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

/** Enters the total in the ledger under the payment's id. */
export type Handler = (
  resources: CellResources,
  data: Input,
  context: Context,
) => Output | Promise<Output>;
