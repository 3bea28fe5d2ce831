// Generated from the manifest by `mycelium scaffold`. Change the manifest, not this file.
// Contract 5ff4939cf5089bb9

import type { Country, Customer } from "../../resources.js";

export type Input = {
  subtotal: Cents;
  "ship-to": Country;
  customer: PartOfCustomer;
};

export type Output = {
  risk: number;
};

export type { Country };

export type { Customer };

/** Whole euro cents. */
export type Cents = number & { readonly __brand?: "Cents" };

export type PartOfCustomer = {
  country: Customer["country"];
  pastOrders: Customer["pastOrders"] & number;
};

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

/** Scores how likely the order is to be fraud. */
export type Handler = (
  resources: CellResources,
  data: Input,
  context: Context,
) => Output | Promise<Output>;
