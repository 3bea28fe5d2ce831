// Generated from the manifest by `mycelium scaffold`. Change the manifest, not this file.
// Contract 52eabb0af87f2e2d

import type { Resources } from "../../../src/build/resources.js";

export type Input = {
  base: Commit;
};

export type Output =
  | {
      "mycelium/transition": "planned";
    }
  | {
      "mycelium/transition": "proposed";
    }
  | {
      "mycelium/transition": "reverted";
      failure: Failure;
    }
  | {
      "mycelium/transition": "stopped";
      result: "stopped" | "blocked";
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
  turn: Resources["turn"];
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

/** At an impasse, the architect splits the behaviour or proposes a change of contract. */
export type Handler = (
  resources: CellResources,
  data: Input,
  context: Context,
) => Output | Promise<Output>;
