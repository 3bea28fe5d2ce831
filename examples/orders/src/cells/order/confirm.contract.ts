// Generated from the manifest by `mycelium scaffold`. Change the manifest, not this file.
// Contract 4f5ad9f212810daf

import type { Customer } from "../../resources.js";

export type Input = {
  "order-id": string;
  customer: PartOfCustomer;
  total: Cents;
  tracking: string;
};

export type Output = {
  status: "placed";
  message: Message;
};

export type { Customer };

export type PartOfCustomer = {
  name: Customer["name"];
};

/** Whole euro cents. */
export type Cents = number & { readonly __brand?: "Cents" };

export type Message = {
  subject: string;
  text: string;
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

/** Writes the confirmation, with the total and the tracking number. */
export type Handler = (
  resources: CellResources,
  data: Input,
  context: Context,
) => Output | Promise<Output>;
