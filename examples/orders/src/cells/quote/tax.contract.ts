// Generated from the manifest by `mycelium scaffold`. Change the manifest, not this file.
// Contract 528fe5d472aa933d

export type Input = {
  subtotal: Cents;
  discount: Cents;
  "ship-to": Country;
};

export type Output = {
  tax: Cents;
};

export type Cents = number;

export type Country = "DE" | "FR" | "US";

export type CellResources = Record<string, never>;

export interface Context {
  /** Aborted when the run is cancelled or the cell's time is up. */
  signal: AbortSignal;
  /** None are given. */
  params: Record<string, unknown>;
  /** Present where another step's failure led here. */
  error?: { kind: string; cell: string; message: string };
}

/** Works out the tax. */
export type Handler = (
  resources: CellResources,
  data: Input,
  context: Context,
) => Output | Promise<Output>;
