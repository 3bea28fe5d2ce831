// Generated from the manifest by `mycelium scaffold`. Change the manifest, not this file.
// Contract f1542c4ea7eeef57

import type { Resources } from "../../resources.js";

import type { Customer } from "../../resources.js";

export type Input = {
  customer: PartOfCustomer;
  message: Message;
};

export type Output = Record<string, never>;

export type { Customer };

export type PartOfCustomer = {
  email: Customer["email"];
};

export type Message = {
  subject: string;
  text: string;
};

export interface CellResources {
  outbox: Resources["outbox"];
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

/** Sends the message to the customer's address. */
export type Handler = (
  resources: CellResources,
  data: Input,
  context: Context,
) => Output | Promise<Output>;
