// Generated from the manifest by `mycelium scaffold`. Change the manifest, not this file.
// Contract dc363ad0d7552528

import type { Customer } from "../../resources.js";

export type Input = {
  "order-id": string;
  customer: PartOfCustomer;
  reason: "too-late" | "not-returnable" | "not-approved";
};

export type Output = {
  status: "declined";
  message: Message;
};

export type { Customer };

export type PartOfCustomer = {
  name: Customer["name"];
};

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

/** Tells the customer in plain words why the return is declined. */
export type Handler = (
  resources: CellResources,
  data: Input,
  context: Context,
) => Output | Promise<Output>;
