// Generated from the manifest by `mycelium scaffold`. Change the manifest, not this file.
// Contract 18ee5086f570d09e

import type { Resources } from "../../../src/build/resources.js";

export type Input = {
  attempt: Attempt;
  attempts: Attempt;
  failure: Failure;
};

export type Output =
  | {
      "mycelium/transition": "again";
      attempt: Attempt;
      "awaits-gate": false;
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

/** Records the refusal, and counts the attempt. */
export type Handler = (
  resources: CellResources,
  data: Input,
  context: Context,
) => Output | Promise<Output>;
