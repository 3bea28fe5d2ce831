// Generated from the manifest by `mycelium scaffold`. Change the manifest, not this file.
// Contract f57713cb7bab7d5a

import type { Resources } from "../../resources.js";

export type Input = {
  "order-id": string;
  risk: number;
};

export type Output = {
  reason: "not-accepted";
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

/** Opens a ticket under the order's id that gives its risk, and turns the order down. */
export type Handler = (
  resources: CellResources,
  data: Input,
  context: Context,
) => Output | Promise<Output>;
