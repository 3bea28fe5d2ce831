// Apart from the shape of a status, so that the extension can advise without loading zod.

/** Why a cell that no worker has touched is pending. */
export const REASONS = {
  unwritten: "not written yet",
  unverified: "written, not verified yet",
  unchecked: "waiting for its cross-check",
  stale: "its contract changed",
} as const;
