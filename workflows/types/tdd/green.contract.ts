// Generated from the manifest by `mycelium scaffold`. Change the manifest, not this file.
// Contract d371d42edbf581b5

import type { Resources } from "../../../src/build/resources.js";

export type Input = {
  base: Commit;
};

export type Output =
  | {
      "mycelium/transition": "green";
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

/** GREEN: makes every test pass, and cannot touch one. */
export type Handler = (
  resources: CellResources,
  data: Input,
  context: Context,
) => Output | Promise<Output>;
