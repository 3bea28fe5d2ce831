// Generated from the manifest by `mycelium scaffold`. Change the manifest, not this file.
// Contract aef01c43a4e8e0c5

export type Input = {
  subtotal: Cents;
  "ship-to": Country;
  customer: {
    country: Country;
    "past-orders": number;
  };
};

export type Output = {
  risk: number;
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

/** Scores how likely the order is to be fraud. */
export type Handler = (
  resources: CellResources,
  data: Input,
  context: Context,
) => Output | Promise<Output>;
