// Generated from the manifest by `mycelium scaffold`. Change the manifest, not this file.
// Contract 868be6fc7236ef20

export type Input = {
  "order-id": string;
  customer: {
    name: string;
  };
  refund: {
    amount: Cents;
  };
  "refund-status": "made" | "owed";
};

export type Output = {
  status: "accepted";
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

/** Tells the customer that the return is accepted, and what became of the refund. */
export type Handler = (
  resources: CellResources,
  data: Input,
  context: Context,
) => Output | Promise<Output>;
