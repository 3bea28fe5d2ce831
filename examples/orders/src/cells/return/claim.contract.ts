// Generated from the manifest by `mycelium scaffold`. Change the manifest, not this file.
// Contract f7a9025d70676323

import type { Resources } from "../../resources.js";

import type { Line as Line2 } from "../../resources.js";

export type Input = {
  "return-id": string;
  "order-id": string;
  lines: Line[];
};

export type Output =
  | {
      "mycelium/transition": "claimed";
    }
  | {
      "mycelium/transition": "too-many";
      reason: "not-returnable";
    };

export type { Line2 };

export type Line = Line2 & {
  quantity: number;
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
  error?: {
    kind: string;
    cell: string;
    message: string;
  };
}

/** Marks the goods as coming back under this return, so that no other can refund them meanwhile. */
export type Handler = (
  resources: CellResources,
  data: Input,
  context: Context,
) => Output | Promise<Output>;
