// Generated from the manifest by `mycelium scaffold`. Change the manifest, not this file.
// Contract 508b835517fe8b2e

import type { Resources } from "../../resources.js";

export type Input = {
  "user-id": string;
};

export type Output =
  | {
      "mycelium/transition": "found";
      profile: Profile;
    }
  | {
      "mycelium/transition": "not-found";
      reason: "unknown-user";
    };

export type Profile = {
  name: string;
  email: string;
  onboarded: boolean;
};

export interface CellResources {
  db: Resources["db"];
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

/** Reads the user's name, their address and whether they have finished onboarding. */
export type Handler = (
  resources: CellResources,
  data: Input,
  context: Context,
) => Output | Promise<Output>;
