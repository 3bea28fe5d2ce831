// Generated from the manifest by `mycelium scaffold`. Change the manifest, not this file.
// Contract e3dd4b7625030286

import type { Resources } from "../../resources.js";

import type { Line } from "../../resources.js";

export type Input = {
  "order-id": string;
};

export type Output =
  | {
      "mycelium/transition": "found";
      "customer-id": string;
      purchase: Purchase;
    }
  | {
      "mycelium/transition": "unknown";
      reason: "unknown-order";
    };

export type { Line };

export type Purchase = {
  "placed-at": string;
  "payment-id": string;
  /** The total, less shipping. */
  "paid-for-goods": Cents;
  items: PartOfItem[];
};

/** Whole euro cents. */
export type Cents = number & { readonly __brand?: "Cents" };

export type PartOfItem = {
  price: Cents;
  sku: Line["sku"];
  quantity: Line["quantity"] & number;
};

export interface CellResources {
  store: Resources["store"];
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

/** Reads what was bought in the order, when, and by whom. */
export type Handler = (
  resources: CellResources,
  data: Input,
  context: Context,
) => Output | Promise<Output>;
