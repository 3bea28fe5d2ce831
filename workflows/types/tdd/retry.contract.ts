// Generated from the manifest by `mycelium scaffold`. Change the manifest, not this file.
// Contract aeb6a0c7b953f4cf

import type { Resources } from "../../../src/build/resources.js";

export type Input = {
  attempts: Attempt;
  failure: Failure;
};

export type Output =
  | {
      "mycelium/transition": "plan";
    }
  | {
      "mycelium/transition": "red";
    }
  | {
      "mycelium/transition": "green";
    }
  | {
      "mycelium/transition": "rethink";
    }
  | {
      "mycelium/transition": "mend-code";
    }
  | {
      "mycelium/transition": "mend-test";
    }
  | {
      "mycelium/transition": "exhausted";
    };

export type Attempt = number;

export type Failure = {
  check: string;
  summary: string;
  detail?: string;
  input?: string;
  output?: string;
};

export interface CellResources {
  cycle: Resources["cycle"];
  mail: Resources["mail"];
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

/** Gives a reverted turn to a fresh worker of the same role, until there are too many in a row. */
export type Handler = (
  resources: CellResources,
  data: Input,
  context: Context,
) => Output | Promise<Output>;
