// Generated from the manifest by `mycelium scaffold`. Change the manifest, not this file.
// Contract 12062fb60fd0660c

import type { Resources } from "../../../src/build/resources.js";

export type Input = Record<string, never>;

export type Output =
  | {
      "mycelium/transition": "more";
    }
  | {
      "mycelium/transition": "built";
      attempt: Attempt;
    };

export type Attempt = number;

export interface CellResources {
  cycle: Resources["cycle"];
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

/** Takes up the next behaviour, if one is left. */
export type Handler = (
  resources: CellResources,
  data: Input,
  context: Context,
) => Output | Promise<Output>;
