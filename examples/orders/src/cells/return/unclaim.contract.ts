// Generated from the manifest by `mycelium scaffold`. Change the manifest, not this file.
// Contract 14c29f08a643e5c7

import type { Resources } from "../../resources.js";

export type Input = {
  "return-id": string;
};

export type Output = {
  reason: "not-approved";
};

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

/** Frees the goods of a return that was not approved. */
export type Handler = (
  resources: CellResources,
  data: Input,
  context: Context,
) => Output | Promise<Output>;
