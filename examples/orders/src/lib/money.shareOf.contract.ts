// Generated from the manifest by `mycelium scaffold`. Change the manifest, not this file.
// Contract fa80c154579c65bb

export type Input = {
  amount: Cents;
  part: number;
  whole: number;
};

export type Output = {
  share: Cents;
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

/** The amount's share for that part of a whole. Of a whole of 0, it is 0. */
export type Handler = (
  amount: Input["amount"],
  part: Input["part"],
  whole: Input["whole"],
) => Output["share"];
