import type { Schema } from "../schema.js";
import type { Value } from "../value.js";

/** Whether a reader takes all that a producer may give. `inside` are the keys down to the fault. */
export type Fit =
  | { readonly verdict: "fits" }
  | ({ readonly inside: readonly string[] } & (
      | { readonly verdict: "int-as-double" }
      | {
          readonly verdict: "unproven";
          readonly because: "says-too-little" | "undecided" | "no-example";
        }
      /** The producer may give `value`, and the reader refuses it. */
      | { readonly verdict: "mismatch"; readonly value: Value }
    ));

export type Compare = (producer: Schema, reader: Schema) => Fit;

export const FITS: Fit = { verdict: "fits" };
export const INT_AS_DOUBLE: Fit = { verdict: "int-as-double", inside: [] };
export const TOO_LITTLE: Fit = { verdict: "unproven", because: "says-too-little", inside: [] };
export const UNDECIDED: Fit = { verdict: "unproven", because: "undecided", inside: [] };

/** A mismatch is claimed only with a value that shows it. */
export function shownBy(value: Value | undefined): Fit {
  return value ? { verdict: "mismatch", value, inside: [] } : UNDECIDED;
}

const GRAVITY = { fits: 0, "int-as-double": 1, unproven: 2, mismatch: 3 };

/** The gravest verdict, looking no further than the first mismatch. */
export function worstOf<Item>(items: Iterable<Item>, judge: (item: Item) => Fit): Fit {
  let worst = FITS;
  for (const item of items) {
    const fit = judge(item);
    // Where one example was too hard to build, trying again for every sibling could take hours.
    const isHopeless = fit.verdict === "unproven" && fit.because === "no-example";
    if (fit.verdict === "mismatch" || isHopeless) return fit;
    if (GRAVITY[fit.verdict] > GRAVITY[worst.verdict]) worst = fit;
  }
  return worst;
}

/** A part's verdict as that of the whole, whose value `around` builds from the part's. */
export function within(fit: Fit, around: (part: Value) => Value | undefined, key?: string): Fit {
  if (fit.verdict === "fits") return fit;
  const inside = key === undefined ? fit.inside : [key, ...fit.inside];
  if (fit.verdict !== "mismatch") return { ...fit, inside };
  const value = around(fit.value);
  return value ? { ...fit, value, inside } : { verdict: "unproven", because: "no-example", inside };
}
