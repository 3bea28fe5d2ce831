// Generated from the manifest by `mycelium scaffold`. Change the manifest, not this file.
// Contract 94b04326cd0a431a

import type { Resources } from "../../../src/build/resources.js";

export type Input = {
  attempt: Attempt;
  base: Commit;
  commit: Commit;
};

export type Output =
  | {
      "mycelium/transition": "merged";
      result: "merged";
      message: string;
    }
  | {
      "mycelium/transition": "refused";
      failure: Failure;
    };

export type Attempt = number;

export type Commit = string;

export type Failure = {
  check: string;
  summary: string;
  detail?: string;
  input?: string;
  output?: string;
};

export interface CellResources {
  git: Resources["git"];
  journal: Resources["journal"];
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

/** Waits its turn in the merge queue, and moves the collecting branch. */
export type Handler = (
  resources: CellResources,
  data: Input,
  context: Context,
) => Output | Promise<Output>;
