import { abridged, sizeOf } from "../../schema/abridge.js";
import type { Masker } from "../secrets/masker.js";
import type { TraceEntry } from "../types.js";

/** A loop would otherwise hold on to every version of a large value. */
export const FEWEST_WHOLE_STEPS = 10;
export const MOST_BYTES_OF_AN_OLD_STEP = 4000;

/** With the changes of each step in it cut to this size. */
export function abridgedEntry(entry: TraceEntry, bytes: number, masker: Masker): TraceEntry {
  const { changes, steps } = entry;
  const fits = sizeOf(changes, bytes) <= bytes;
  if (fits && !steps) return entry;
  return {
    ...entry,
    // Masked first, since half a secret would not be known for one.
    changes: fits ? changes : abridged(masker.value(changes), bytes),
    ...(steps && { steps: steps.map((step) => abridgedEntry(step, bytes, masker)) }),
  };
}
