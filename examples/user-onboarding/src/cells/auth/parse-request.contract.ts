// Generated from the manifest by `mycelium scaffold`. Change the manifest, not this file.
// Contract 969c0018c9c9e352

export type Input = {
  request: Request;
};

export type Output =
  | {
      "mycelium/transition": "parsed";
      token: string;
    }
  | {
      "mycelium/transition": "anonymous";
      reason: "no-token";
    };

export type Request = {
  path: string;
  headers: { [key: string]: string };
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

/** Takes the session's token out of the request's authorization header. */
export type Handler = (
  resources: CellResources,
  data: Input,
  context: Context,
) => Output | Promise<Output>;
