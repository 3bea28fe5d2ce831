// Generated from the manifest by `mycelium scaffold`. Change the manifest, not this file.
// Contract dd4a70c3c690cce9

import type { Resources } from "../../resources.js";

export type Input = {
  refund: Refund;
};

export type Output = {
  "refund-status": "owed";
};

export type Refund = {
  reference: string;
  "payment-id": string;
  amount: Cents;
};

/** Whole euro cents. */
export type Cents = number & { readonly __brand?: "Cents" };

export interface CellResources {
  outbox: Resources["outbox"];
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

/** Opens a ticket under the refund's reference, with the amount, the payment and what went wrong. */
export type Handler = (
  resources: CellResources,
  data: Input,
  context: Context,
) => Output | Promise<Output>;
