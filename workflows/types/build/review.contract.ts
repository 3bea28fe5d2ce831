// Generated from the manifest by `mycelium scaffold`. Change the manifest, not this file.
// Contract bbd98de3917e49c1

import type { Resources } from "../../../src/build/resources.js";

export type Input = Record<string, never>;

export type Output =
  | {
      "mycelium/transition": "approved";
    }
  | {
      "mycelium/transition": "held";
      result: "held";
      message: string;
    };

export interface CellResources {
  review: Resources["review"];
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

/** In review mode, or where a change has dropped an old test, holds verified work until the user approves it. No process has to wait. */
export type Handler = (
  resources: CellResources,
  data: Input,
  context: Context,
) => Output | Promise<Output>;
