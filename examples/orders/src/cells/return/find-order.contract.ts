// Generated from the manifest by `mycelium scaffold`. Change the manifest, not this file.
// Contract f57a58d47aad605f

import type { Resources } from "../../resources.js";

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

export type Purchase = {
  "placed-at": string;
  "payment-id": string;
  /** The total, less shipping. */
  "paid-for-goods": Cents;
  items: {
    sku: string;
    quantity: number;
    price: Cents;
  }[];
};

export type Cents = number;

export interface CellResources {
  store: Resources["store"];
}

export interface Context {
  /** Aborted when the run is cancelled or the cell's time is up. */
  signal: AbortSignal;
  /** None are given. */
  params: Record<string, unknown>;
  /** Present where another step's failure led here. */
  error?: { kind: string; cell: string; message: string };
}

/** Reads what was bought in the order, when, and by whom. */
export type Handler = (
  resources: CellResources,
  data: Input,
  context: Context,
) => Output | Promise<Output>;
