// Generated from the manifest by `mycelium scaffold`. Change the manifest, not this file.
// Contract 440e49066f0a4a22

export type Input = {
  amount: Cents;
};

export type Output = {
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

/** Writes an amount for a person. */
export type Handler = (amount: Input["amount"]) => Output["text"];
