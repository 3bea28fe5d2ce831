// Generated from the manifest by `mycelium scaffold`. Change the manifest, not this file.
// Contract 9d7546fe1395fcb2

import type { Resources } from "../../../src/build/resources.js";

export type Input = {
  base: Commit;
};

export type Output =
  | {
      "mycelium/transition": "red";
    }
  | {
      "mycelium/transition": "covered";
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

/** RED: adds a test that fails on an assertion or in the cell. One that passes at once, and fails on the stub, shows that the behaviour is there already. */
export type Handler = (
  resources: CellResources,
  data: Input,
  context: Context,
) => Output | Promise<Output>;
