// Generated from the manifest by `mycelium scaffold`. Change the manifest, not this file.
// Contract a0e2ab43449e5bc2

export type Input = {
  "order-id": string;
  "payment-id": string;
  total: Cents;
};

export type Output = {
  reason: "cannot-ship";
  refund: Refund;
};

/** Whole euro cents. */
export type Cents = number & { readonly __brand?: "Cents" };

export type Refund = {
  reference: string;
  "payment-id": string;
  amount: Cents;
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

/** Asks for the whole total back, with the order's id as the reference. */
export type Handler = (
  resources: CellResources,
  data: Input,
  context: Context,
) => Output | Promise<Output>;
