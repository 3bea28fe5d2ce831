// Generated from the manifest by `mycelium scaffold`. Change the manifest, not this file.
// Contract 05442a619df790ae

import type { Resources } from "../../../src/build/resources.js";

export type Input = {
  attempt: Attempt;
  base: Commit;
  start: Commit;
  remark?: string;
};

export type Output =
  | {
      "mycelium/transition": "passed";
      commit: Commit;
    }
  | {
      "mycelium/transition": "request";
      result: "blocked";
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
  gate: Resources["gate"];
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

/** Commits what the worker left, and judges it whatever the worker said. A request for a package is for a person to answer, and uses up no attempt. */
export type Handler = (
  resources: CellResources,
  data: Input,
  context: Context,
) => Output | Promise<Output>;
