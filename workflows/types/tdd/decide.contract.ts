// Generated from the manifest by `mycelium scaffold`. Change the manifest, not this file.
// Contract 75a18acf49b91aad

import type { Resources } from "../../../src/build/resources.js";

export type Input = Record<string, never>;

export type Output =
  | {
      "mycelium/transition": "waiting";
      result: "impasse";
      message: string;
    }
  | {
      "mycelium/transition": "declined";
    };

export interface CellResources {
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

/** A change of contract is for a person. No process has to wait for the answer. */
export type Handler = (
  resources: CellResources,
  data: Input,
  context: Context,
) => Output | Promise<Output>;
