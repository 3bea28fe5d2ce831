// Generated from the manifest by `mycelium scaffold`. Change the manifest, not this file.
// Contract 2bf1fcd572435d20

export type Input = {
  "order-id": string;
  customer: {
    name: string;
  };
  reason: "unknown-product" | "bad-coupon" | "not-accepted" | "out-of-stock" | "card-declined" | "payment-failed" | "cannot-ship";
  refund?: {
    amount: Cents;
  };
  "refund-status"?: "made" | "owed";
};

export type Output = {
  status: "refused";
  message: Message;
};

export type Cents = number;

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
  error?: { kind: string; cell: string; message: string };
}

/** Tells the customer in plain words why there is no order, and what became of any money. */
export type Handler = (
  resources: CellResources,
  data: Input,
  context: Context,
) => Output | Promise<Output>;
