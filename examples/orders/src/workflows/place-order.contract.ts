// Generated from the manifest by `mycelium scaffold`. Change the manifest, not this file.

import type { Resources } from "../resources.js";
import type { Country, Line as Line2 } from "../resources.js";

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

export type { Country };

export type { Line2 };

export type Line = Line2 & {
  quantity: number;
};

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
