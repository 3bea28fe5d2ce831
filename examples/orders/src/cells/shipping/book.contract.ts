// Generated from the manifest by `mycelium scaffold`. Change the manifest, not this file.
// Contract a4db27777e3c5c1c

import type { Resources } from "../../resources.js";

import type { Country } from "../../resources.js";

export type Input = {
  "order-id": string;
  "ship-to": Country;
};

export type Output = {
  tracking: string;
};

export type { Country };

export interface CellResources {
  carrier: Resources["carrier"];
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

/** Books the parcel with the carrier, under the order's id. */
export type Handler = (
  resources: CellResources,
  data: Input,
  context: Context,
) => Output | Promise<Output>;
