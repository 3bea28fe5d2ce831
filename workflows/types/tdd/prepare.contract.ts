// Generated from the manifest by `mycelium scaffold`. Change the manifest, not this file.
// Contract e1440b84074a8f4d

import type { Resources } from "../../../src/build/resources.js";

export type Input = Record<string, never>;

export type Output =
  | {
      "mycelium/transition": "plan";
      base: Commit;
      start: Commit;
    }
  | {
      "mycelium/transition": "red";
      base: Commit;
      start: Commit;
    }
  | {
      "mycelium/transition": "green";
      base: Commit;
      start: Commit;
    }
  | {
      "mycelium/transition": "blue";
      base: Commit;
      start: Commit;
    }
  | {
      "mycelium/transition": "rethink";
      base: Commit;
      start: Commit;
    }
  | {
      "mycelium/transition": "decide";
      base: Commit;
      start: Commit;
    }
  | {
      "mycelium/transition": "mend-code";
      base: Commit;
      start: Commit;
    }
  | {
      "mycelium/transition": "mend-test";
      base: Commit;
      start: Commit;
    }
  | {
      "mycelium/transition": "gate";
      base: Commit;
      start: Commit;
    };

export type Commit = string;

export interface CellResources {
  git: Resources["git"];
  cycle: Resources["cycle"];
  journal: Resources["journal"];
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

/** Brings the cell's branch and worktree up to the collecting branch, and finds its place in the cycle. */
export type Handler = (
  resources: CellResources,
  data: Input,
  context: Context,
) => Output | Promise<Output>;
