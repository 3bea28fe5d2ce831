// Generated from the manifest by `mycelium scaffold`. Change the manifest, not this file.
// Contract 7574c95bf4757229

import type { Resources } from "../../resources.js";

export type Input = {
  purchase: PartOfPurchase;
};

export type Output =
  | {
      "mycelium/transition": "in-time";
    }
  | {
      "mycelium/transition": "late";
      reason: "too-late";
    };

export type PartOfPurchase = {
  "placed-at": string;
};

export interface CellResources {
  clock: Resources["clock"];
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

/** Sees whether the order is recent enough for a return. */
export type Handler = (
  resources: CellResources,
  data: Input,
  context: Context,
) => Output | Promise<Output>;
