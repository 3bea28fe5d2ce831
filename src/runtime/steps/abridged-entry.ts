import { abridged, fitsIn } from "../../schema/abridge.js";
import type { Masker } from "../secrets/masker.js";
import type { TraceEntry } from "../types.js";
import { isIndex } from "./result.js";

/** A loop would otherwise hold on to every version of a large value. */
export const FEWEST_WHOLE_STEPS = 10;
export const MOST_BYTES_OF_AN_OLD_STEP = 4000;

interface Traced<Step> {
  readonly path: readonly string[];
  readonly status: string;
  readonly steps?: readonly Step[];
}

const FEW_ITEMS = 100;

/** For a trace that is too large, so that one long list does not crowd out all the other steps. */
export function withFewerItems<Step extends Traced<Step>>(step: Step): Step {
  const { steps } = step;
  if (!steps) return step;
  const failed = steps.filter(({ status }) => status === "failed");
  const notable = new Set([...steps.slice(-FEW_ITEMS), ...failed.slice(0, FEW_ITEMS)]);
  const kept = isIndex(steps[0]?.path.at(-1)) ? steps.filter((it) => notable.has(it)) : steps;
  return { ...step, steps: kept.map(withFewerItems) };
}

/** With the changes of each step in it cut to this size. */
export function abridgedEntry(entry: TraceEntry, bytes: number, masker: Masker): TraceEntry {
  const { changes, steps } = entry;
  const fits = fitsIn(changes, bytes);
  if (fits && !steps) return entry;
  return {
    ...entry,
    // Masked first, since half a secret would not be known for one.
    changes: fits ? changes : abridged(masker.value(changes), bytes),
    ...(steps && { steps: steps.map((step) => abridgedEntry(step, bytes, masker)) }),
  };
}
