// Generated from the manifest by `mycelium scaffold`. Change the manifest, not this file.
// Contract 55f91b5e379763e0

import type { Resources } from "../../resources.js";

export type Input = {
  refund: Refund;
};

export type Output = {
  "refund-id": string;
};

export type Refund = {
  reference: string;
  "payment-id": string;
  amount: Cents;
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

/** Refunds the amount on the payment. The reference keeps it from being refunded twice. */
export type Handler = (
  resources: CellResources,
  data: Input,
  context: Context,
) => Output | Promise<Output>;
