// Generated from the manifest by `mycelium scaffold`. Change the manifest, not this file.
// Contract f309ca5e813d6a7d

import type { Resources } from "../../resources.js";

export type Input = {
  refund: {
    reference: string;
    "payment-id": string;
    amount: number;
  };
};

export type Output = {
  "refund-id": string;
};

export interface CellResources {
  payments: Resources["payments"];
}

export interface Context {
  /** Aborted when the run is cancelled or the cell's time is up. */
  signal: AbortSignal;
  /** None are given. */
  params: Record<string, unknown>;
  /** Present where another step's failure led here. */
  error?: { kind: string; cell: string; message: string };
}

/** Refunds the amount on the payment. The reference keeps it from being refunded twice. */
export type Handler = (
  resources: CellResources,
  data: Input,
  context: Context,
) => Output | Promise<Output>;
