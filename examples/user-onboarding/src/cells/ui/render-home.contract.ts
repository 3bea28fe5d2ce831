// Generated from the manifest by `mycelium scaffold`. Change the manifest, not this file.
// Contract 5a0b85eb0a7f24ae

export type Input = {
  profile: Profile;
};

export type Output = {
  html: string;
};

export type Profile = {
  name: string;
  email: string;
  onboarded: boolean;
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

/** Writes the user's home page. */
export type Handler = (
  resources: CellResources,
  data: Input,
  context: Context,
) => Output | Promise<Output>;
