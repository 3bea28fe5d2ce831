// Generated from the manifest by `mycelium scaffold`. Change the manifest, not this file.
// Contract fe08919cb2e3cc2f

import type { Resources } from "../../resources.js";

export type Input = {
  "customer-id": string;
};

export type Output =
  | {
      "mycelium/transition": "found";
      customer: {
        name: string;
        email: string;
        country: "DE" | "FR" | "US";
        member: boolean;
        "past-orders": number;
      };
    }
  | {
      "mycelium/transition": "unknown";
      reason: "unknown-customer";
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
  error?: { kind: string; cell: string; message: string };
}

/** Reads the customer's name, address, country and standing. */
export type Handler = (
  resources: CellResources,
  data: Input,
  context: Context,
) => Output | Promise<Output>;
