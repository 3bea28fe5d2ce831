// Generated from the manifest by `mycelium scaffold`. Change the manifest, not this file.
// Contract 7d2ea8761da084a9

export type Input = {
  items: Item[];
  "ship-to": Country;
  customer: {
    member: boolean;
  };
};

export type Output = {
  shipping: Cents;
};

export type Item = {
  sku: string;
  quantity: number;
  price: Cents;
  grams: number;
};

export type Country = "DE" | "FR" | "US";

export type Cents = number;

export type CellResources = Record<string, never>;

export interface Context {
  /** Aborted when the run is cancelled or the cell's time is up. */
  signal: AbortSignal;
  /** None are given. */
  params: Record<string, unknown>;
  /** Present where another step's failure led here. */
  error?: { kind: string; cell: string; message: string };
}

/** Works out what the parcel costs. */
export type Handler = (
  resources: CellResources,
  data: Input,
  context: Context,
) => Output | Promise<Output>;
