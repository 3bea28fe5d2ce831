// Generated from the manifest by `mycelium scaffold`. Change the manifest, not this file.
// Contract 02854ad4a29ee16d

import type { Resources } from "../../resources.js";

export type Input = {
  "order-id": string;
};

export type Output = Record<string, never>;

export interface CellResources {
  warehouse: Resources["warehouse"];
}

export interface Context {
  /** Aborted when the run is cancelled or the cell's time is up. */
  signal: AbortSignal;
  /** None are given. */
  params: Record<string, unknown>;
  /** Present where another step's failure led here. */
  error?: { kind: string; cell: string; message: string };
}

/** Puts back what was set aside for this order. */
export type Handler = (
  resources: CellResources,
  data: Input,
  context: Context,
) => Output | Promise<Output>;
