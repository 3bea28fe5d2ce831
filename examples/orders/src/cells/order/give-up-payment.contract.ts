// Generated from the manifest by `mycelium scaffold`. Change the manifest, not this file.
// Contract 04bad7e92c22ac06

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
  error?: { kind: string; cell: string; message: string };
}

/** Opens a ticket under the order's id that says what went wrong, since a provider that did not answer may have charged the card all the same. */
export type Handler = (
  resources: CellResources,
  data: Input,
  context: Context,
) => Output | Promise<Output>;
