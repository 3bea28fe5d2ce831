// Generated from the manifest by `mycelium scaffold`. Change the manifest, not this file.
// Contract ab44cf4dfe576f9e

import type { Resources } from "../../resources.js";

import type { Line as Line2 } from "../../resources.js";

export type Input = {
  "return-id": string;
  lines: Line[];
  damaged: boolean;
};

export type Output = Record<string, never>;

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

/** Puts the goods back on the shelf under the return's id, unless they are damaged. */
export type Handler = (
  resources: CellResources,
  data: Input,
  context: Context,
) => Output | Promise<Output>;
