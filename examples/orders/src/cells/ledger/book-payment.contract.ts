// Generated from the manifest by `mycelium scaffold`. Change the manifest, not this file.
// Contract 10b29f7c4809d21b

import type { Resources } from "../../resources.js";

export type Input = {
  "payment-id": string;
  total: Cents;
};

export type Output = Record<string, never>;

export type Cents = number;

export interface CellResources {
  store: Resources["store"];
}

export interface Context {
  /** Aborted when the run is cancelled or the cell's time is up. */
  signal: AbortSignal;
  /** None are given. */
  params: Record<string, unknown>;
  /** Present where another step's failure led here. */
  error?: { kind: string; cell: string; message: string };
}

/** Enters the total in the ledger under the payment's id. */
export type Handler = (
  resources: CellResources,
  data: Input,
  context: Context,
) => Output | Promise<Output>;
