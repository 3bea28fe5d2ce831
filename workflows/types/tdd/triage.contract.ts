// Generated from the manifest by `mycelium scaffold`. Change the manifest, not this file.
// Contract 8cf01fcccb55cd3d

import type { Resources } from "../../../src/build/resources.js";

export type Input = {
  attempt: Attempt;
  attempts: Attempt;
  failure: Failure;
};

export type Output =
  | {
      "mycelium/transition": "again";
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

/** Turns a refusal of the finished cell into work. Wrong behaviour gets a test first, and anything else goes to the owner of the file. */
export type Handler = (
  resources: CellResources,
  data: Input,
  context: Context,
) => Output | Promise<Output>;
