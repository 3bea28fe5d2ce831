// Generated from the manifest by `mycelium scaffold`. Change the manifest, not this file.
// Contract 26cea19d554f7957

export type Input = {
  amount: Cents;
  status: RefundStatus;
};

export type Output = {
  text: string;
};

/** Whole euro cents. */
export type Cents = number & { readonly __brand?: "Cents" };

export type RefundStatus = "made" | "owed";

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

/** The sentence that tells a customer where their refund stands. */
export type Handler = (amount: Input["amount"], status: Input["status"]) => Output["text"];
