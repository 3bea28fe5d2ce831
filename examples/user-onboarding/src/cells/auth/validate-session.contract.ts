// Generated from the manifest by `mycelium scaffold`. Change the manifest, not this file.
// Contract 5b188de945c9e508

import type { Resources } from "../../resources.js";

export type Input = {
  token: string;
};

export type Output =
  | {
      "mycelium/transition": "valid";
      "user-id": string;
    }
  | {
      "mycelium/transition": "invalid";
      reason: "unknown-session" | "expired-session";
    };

export interface CellResources {
  db: Resources["db"];
  clock: Resources["clock"];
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

/** Finds whose session the token names, unless that session is unknown or over. */
export type Handler = (
  resources: CellResources,
  data: Input,
  context: Context,
) => Output | Promise<Output>;
