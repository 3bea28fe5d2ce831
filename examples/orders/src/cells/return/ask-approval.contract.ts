// Generated from the manifest by `mycelium scaffold`. Change the manifest, not this file.
// Contract 9a0e83e3c7fc53a2

import type { Resources } from "../../resources.js";

export type Input = {
  "order-id": string;
  refund: PartOfRefund;
};

export type Output = Record<string, never>;

export type PartOfRefund = {
  reference: string;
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

/** Opens a ticket under the refund's reference that asks for its amount to be approved. */
export type Handler = (
  resources: CellResources,
  data: Input,
  context: Context,
) => Output | Promise<Output>;
