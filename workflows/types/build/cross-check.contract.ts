// Generated from the manifest by `mycelium scaffold`. Change the manifest, not this file.
// Contract 4102372e5697acee

import type { Resources } from "../../../src/build/resources.js";

export type Input = {
  commit: Commit;
};

export type Output =
  | {
      "mycelium/transition": "over";
    }
  | {
      "mycelium/transition": "differs";
      failure: Failure;
    }
  | {
      "mycelium/transition": "stopped";
      result: "stopped";
      message: string;
    };

export type Commit = string;

export type Failure = {
  check: string;
  summary: string;
  detail?: string;
  input?: string;
  output?: string;
};

export interface CellResources {
  "cross-check": Resources["cross-check"];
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

/** Has a second worker write the cell, where that is wanted, and compares the two. At a first difference each gets one more turn. A second one is a question for the user. */
export type Handler = (
  resources: CellResources,
  data: Input,
  context: Context,
) => Output | Promise<Output>;
