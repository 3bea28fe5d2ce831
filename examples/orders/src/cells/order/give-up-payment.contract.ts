// Generated from the manifest by `mycelium scaffold`. Change the manifest, not this file.
// Contract eb042b9ff3cb1f5e

import type { Resources } from "../../resources.js";

export type Input = {
  "order-id": string;
};

export type Output = {
  reason: "payment-failed";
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
  error?: {
    kind: string;
    cell: string;
    message: string;
  };
}

/** Opens a ticket under the order's id that says what went wrong, since the card may be charged. */
export type Handler = (
  resources: CellResources,
  data: Input,
  context: Context,
) => Output | Promise<Output>;
