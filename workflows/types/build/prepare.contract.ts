// Generated from the manifest by `mycelium scaffold`. Change the manifest, not this file.
// Contract 3548c844aa69b90c

import type { Resources } from "../../../src/build/resources.js";

export type Input = {
  attempt: Attempt;
  "awaits-gate": boolean;
};

export type Output =
  | {
      "mycelium/transition": "ready";
      base: Commit;
      start: Commit;
    }
  | {
      "mycelium/transition": "finished";
      base: Commit;
      start: Commit;
    };

export type Attempt = number;

export type Commit = string;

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

/** Brings the cell's branch and worktree up to the collecting branch, keeping earlier work. Work that was finished but never judged goes straight to the gate. */
export type Handler = (
  resources: CellResources,
  data: Input,
  context: Context,
) => Output | Promise<Output>;
