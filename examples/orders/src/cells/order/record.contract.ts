// Generated from the manifest by `mycelium scaffold`. Change the manifest, not this file.
// Contract b1fd58e670e42537

import type { Resources } from "../../resources.js";

export type Input = {
  "order-id": string;
  "customer-id": string;
  items: Item[];
  total: Cents;
  shipping: Cents;
  "payment-id": string;
};

export type Output = Record<string, never>;

export type Item = {
  sku: string;
  quantity: number;
  price: Cents;
  grams: number;
};

export type Cents = number;

export interface CellResources {
  store: Resources["store"];
  clock: Resources["clock"];
}

export interface Context {
  /** Aborted when the run is cancelled or the cell's time is up. */
  signal: AbortSignal;
  /** None are given. */
  params: Record<string, unknown>;
  /** Present where another step's failure led here. */
  error?: { kind: string; cell: string; message: string };
}

/** Saves the order as placed now. */
export type Handler = (
  resources: CellResources,
  data: Input,
  context: Context,
) => Output | Promise<Output>;
