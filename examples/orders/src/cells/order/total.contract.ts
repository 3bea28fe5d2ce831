// Generated from the manifest by `mycelium scaffold`. Change the manifest, not this file.
// Contract 55a676beb01142a8

export type Input = {
  subtotal: Cents;
  discount: Cents;
  tax: Cents;
  shipping: Cents;
};

export type Output = {
  total: Cents;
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

/** Adds up what is to be paid, which is the subtotal less the discount, plus tax and shipping. */
export type Handler = (
  resources: CellResources,
  data: Input,
  context: Context,
) => Output | Promise<Output>;
