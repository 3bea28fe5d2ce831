// Generated from the manifest by `mycelium scaffold`. Change the manifest, not this file.
// Contract f447b271cc7840c0

import type { Resources } from "../../resources.js";

export type Input = {
  refund: {
    reference: string;
    "payment-id": string;
    amount: number;
  };
};

export type Output = {
  "refund-status": "owed";
};

export interface CellResources {
  outbox: Resources["outbox"];
}

export interface Context {
  /** Aborted when the run is cancelled or the cell's time is up. */
  signal: AbortSignal;
  /** None are given. */
  params: Record<string, unknown>;
  /** Present where another step's failure led here. */
  error?: { kind: string; cell: string; message: string };
}

/** Opens a ticket under the refund's reference, with the amount, the payment and what went wrong. */
export type Handler = (
  resources: CellResources,
  data: Input,
  context: Context,
) => Output | Promise<Output>;
