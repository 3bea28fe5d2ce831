// Generated from the manifest by `mycelium scaffold`. Change the manifest, not this file.

import type { Resources } from "../resources.js";
import type { Line as Line2 } from "../resources.js";

export type Input = {
  "return-id": string;
  "order-id": string;
  lines: Line[];
  damaged: boolean;
};

export type Output = {
  status: "accepted" | "declined";
};

export type ResumeInput = {
  approved: boolean;
  approver: string;
};

export type { Line2 };

export type Line = Line2 & {
  quantity: number;
};

/** The type argument of `compile`. */
export interface Workflow {
  id: "return-order";
  input: Input;
  output: Output;
  resume: ResumeInput;
  resources: {
    store: Resources["store"];
    clock: Resources["clock"];
    outbox: Resources["outbox"];
    warehouse: Resources["warehouse"];
    payments: Resources["payments"];
  };
}
