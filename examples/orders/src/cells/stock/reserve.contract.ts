// Generated from the manifest by `mycelium scaffold`. Change the manifest, not this file.
// Contract 1746b9c5c8d97eec

import type { Resources } from "../../resources.js";

import type { Line as Line2 } from "../../resources.js";

export type Input = {
  "order-id": string;
  items: Line[];
};

export type Output =
  | {
      "mycelium/transition": "reserved";
    }
  | {
      "mycelium/transition": "short";
      reason: "out-of-stock";
    };

export type { Line2 };

export type Line = Line2 & {
  quantity: number;
};

export interface CellResources {
  warehouse: Resources["warehouse"];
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

/** Sets all of the items aside for this order, or none. */
export type Handler = (
  resources: CellResources,
  data: Input,
  context: Context,
) => Output | Promise<Output>;
