// Generated from the manifest by `mycelium scaffold`. Change the manifest, not this file.
// Contract 11b2c14becfa2e84

import type { Resources } from "../../../src/build/resources.js";

export type Input = {
  attempt: Attempt;
  failure?: Failure;
};

export type Output =
  | {
      "mycelium/transition": "finished";
      remark: string;
    }
  | {
      "mycelium/transition": "stopped";
      result: "stopped";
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
  agent: Resources["agent"];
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

/** Gives a fresh worker the brief, with the last failure if there is one, and waits for it. */
export type Handler = (
  resources: CellResources,
  data: Input,
  context: Context,
) => Output | Promise<Output>;
