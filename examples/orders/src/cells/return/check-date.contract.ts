// Generated from the manifest by `mycelium scaffold`. Change the manifest, not this file.
// Contract 28636f9249c20c66

import type { Resources } from "../../resources.js";

export type Input = {
  purchase: {
    "placed-at": string;
  };
};

export type Output =
  | {
      "mycelium/transition": "in-time";
    }
  | {
      "mycelium/transition": "late";
      reason: "too-late";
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
  error?: { kind: string; cell: string; message: string };
}

/** Sees whether the order is recent enough for a return. */
export type Handler = (
  resources: CellResources,
  data: Input,
  context: Context,
) => Output | Promise<Output>;
