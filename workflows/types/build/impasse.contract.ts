// Generated from the manifest by `mycelium scaffold`. Change the manifest, not this file.
// Contract 2d6805c2ad5cf7f0

import type { Resources } from "../../../src/build/resources.js";

export type Input = {
  attempts: Attempt;
  failure: Failure;
};

export type Output = {
  result: "impasse";
  message: string;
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

/** Says why the cell could not be built, what was tried, and where its work is kept. */
export type Handler = (
  resources: CellResources,
  data: Input,
  context: Context,
) => Output | Promise<Output>;
