// Generated from the manifest by `mycelium scaffold`. Change the manifest, not this file.

import type { Resources } from "../resources.js";

export type Input = {
  "order-id": string;
  "customer-id": string;
  lines: Line[];
  "ship-to": Country;
  card: string;
  coupon?: string;
};

export type Output = {
  status: "placed" | "refused";
};

export type ResumeInput = Record<string, unknown>;

export type Line = {
  sku: string;
  quantity: number;
};

export type Country = "DE" | "FR" | "US";

/** The type argument of `compile`. */
export interface Workflow {
  id: "place-order";
  input: Input;
  output: Output;
  resume: ResumeInput;
  resources: {
    store: Resources["store"];
    clock: Resources["clock"];
    outbox: Resources["outbox"];
    warehouse: Resources["warehouse"];
    payments: Resources["payments"];
    carrier: Resources["carrier"];
  };
}
