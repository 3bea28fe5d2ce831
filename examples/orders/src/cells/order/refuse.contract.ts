// Generated from the manifest by `mycelium scaffold`. Change the manifest, not this file.
// Contract 3db108270e87a6d9

import type { Customer } from "../../resources.js";

export type Input = {
  "order-id": string;
  customer: PartOfCustomer;
  refund?: PartOfRefund;
  "refund-status"?: RefundStatus;
  reason:
    | "unknown-product"
    | "bad-coupon"
    | "not-accepted"
    | "out-of-stock"
    | "card-declined"
    | "payment-failed"
    | "cannot-ship";
};

export type Output = {
  status: "refused";
  message: Message;
};

export type { Customer };

export type PartOfCustomer = {
  name: Customer["name"];
};

export type PartOfRefund = {
  amount: Cents;
};

export type RefundStatus = "made" | "owed";

export type Message = {
  subject: string;
  text: string;
};

/** Whole euro cents. */
export type Cents = number & { readonly __brand?: "Cents" };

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

/** Tells the customer in plain words why there is no order, and what became of any money. */
export type Handler = (
  resources: CellResources,
  data: Input,
  context: Context,
) => Output | Promise<Output>;
