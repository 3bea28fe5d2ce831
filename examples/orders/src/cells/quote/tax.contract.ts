// Generated from the manifest by `mycelium scaffold`. Change the manifest, not this file.
// Contract 9e87dd16e9a2314d

import type { Country } from "../../resources.js";

export type Input = {
  subtotal: Cents;
  discount: Cents;
  "ship-to": Country;
};

export type Output = {
  tax: Cents;
};

export type { Country };

/** Whole euro cents. */
export type Cents = number & { readonly __brand?: "Cents" };

export type CellResources = Record<string, never>;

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

/** Works out the tax. */
export type Handler = (
  resources: CellResources,
  data: Input,
  context: Context,
) => Output | Promise<Output>;
