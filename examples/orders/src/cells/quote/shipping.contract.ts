// Generated from the manifest by `mycelium scaffold`. Change the manifest, not this file.
// Contract 74147b7bf1809b11

import type { Country, Customer, Line as Line2 } from "../../resources.js";

export type Input = {
  items: Item[];
  "ship-to": Country;
  customer: PartOfCustomer;
};

export type Output = {
  shipping: Cents;
};

export type { Country };

export type { Customer };

export type { Line2 };

export type Item = Line & {
  price: Cents;
  grams: number;
};

export type PartOfCustomer = {
  member: Customer["member"];
};

/** Whole euro cents. */
export type Cents = number & { readonly __brand?: "Cents" };

export type Line = Line2 & {
  quantity: number;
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

/** Works out what the parcel costs. */
export type Handler = (
  resources: CellResources,
  data: Input,
  context: Context,
) => Output | Promise<Output>;
