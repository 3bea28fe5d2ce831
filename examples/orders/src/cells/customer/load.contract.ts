// Generated from the manifest by `mycelium scaffold`. Change the manifest, not this file.
// Contract 7073694c8b900160

import type { Resources } from "../../resources.js";

import type { Customer as Customer2 } from "../../resources.js";

export type Input = {
  "customer-id": string;
};

export type Output =
  | {
      "mycelium/transition": "found";
      customer: Customer;
    }
  | {
      "mycelium/transition": "unknown";
      reason: "unknown-customer";
    };

export type { Customer2 };

export type Customer = {
  name: Customer2["name"];
  email: Customer2["email"];
  country: Customer2["country"];
  member: Customer2["member"];
  pastOrders: Customer2["pastOrders"] & number;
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

/** Reads the customer's name, address, country and standing. */
export type Handler = (
  resources: CellResources,
  data: Input,
  context: Context,
) => Output | Promise<Output>;
