// Generated from the manifest by `mycelium scaffold`. Change the manifest, not this file.
// Contract 657a1715078a542b

import type { Line as Line2 } from "../../resources.js";

export type Input = {
  "return-id": string;
  lines: Line[];
  purchase: Purchase;
};

export type Output = {
  refund: Refund;
};

export type { Line2 };

export type Line = Line2 & {
  quantity: number;
};

export type Purchase = {
  "placed-at": string;
  "payment-id": string;
  /** The total, less shipping. */
  "paid-for-goods": Cents;
  items: PartOfItem[];
};

export type Refund = {
  reference: string;
  "payment-id": string;
  amount: Cents;
};

/** Whole euro cents. */
export type Cents = number & { readonly __brand?: "Cents" };

export type PartOfItem = {
  price: Cents;
  sku: Line2["sku"];
  quantity: Line2["quantity"] & number;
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

/** Works out the refund, with the return's id as its reference. What was not bought is worth 0. */
export type Handler = (
  resources: CellResources,
  data: Input,
  context: Context,
) => Output | Promise<Output>;
