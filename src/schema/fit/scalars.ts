import { accepts } from "../accepts.js";
import { isNumberSchema } from "../bounds.js";
import { plain, type PlainSchema } from "../multi.js";
import { childrenOf } from "../parts.js";
import type { NumberSchema, Schema, Size } from "../schema.js";
import type { Value } from "../value.js";
import { numbersNear, samplesOf, textOfLength } from "./samples.js";
import {
  type Fit,
  FITS,
  INT_AS_DOUBLE,
  shownBy,
  TOO_LITTLE,
  UNDECIDED,
  worstOf,
} from "./verdict.js";

export function fitValue(value: Value, reader: Schema): Fit {
  const answer = accepts(reader, value);
  if (answer !== false) return answer ? FITS : UNDECIDED;
  const inJavaScript = accepts(reader, value, { intAsDouble: true });
  if (inJavaScript === undefined) return UNDECIDED;
  return inJavaScript ? INT_AS_DOUBLE : shownBy(value);
}

/** A mismatch if one of the producer's samples shows one. */
export function fitBySamples(producer: Schema, reader: Schema, more: readonly Value[] = []): Fit {
  const values = [...more.filter((value) => accepts(producer, value)), ...samplesOf(producer)];
  return shownBy(values.find((value) => fitValue(value, reader).verdict === "mismatch"));
}

/**
 * Between two neighbouring numbers that the schemas name, all ints fare alike, and so do all
 * doubles. Trying one of each stretch is therefore a proof.
 */
export function fitNumbers(producer: NumberSchema, reader: Schema): Fit {
  const marks: number[] = [];
  let hasBounds = false;
  const reached = new Set([plain(reader)]);
  for (const part of reached) {
    if (isNumberSchema(part)) marks.push(...[part.min, part.max].flatMap((it) => it?.value ?? []));
    hasBounds ||= part.kind === "not" || (isNumberSchema(part) && marks.length > 0);
    for (const value of part.kind === "enum" ? part.values : []) {
      if (value.kind === "int" || value.kind === "double") marks.push(value.value);
    }
    if (!["or", "and", "not"].includes(part.kind)) continue;
    for (const child of childrenOf(part)) reached.add(plain(child));
  }
  const probes = numbersNear(producer, [...marks, 1]);
  const isPlain = !producer.min && !producer.max;
  return worstOf(["int", "double"], (kind) => {
    const fits = probes.filter((it) => it.kind === kind).map((it) => fitValue(it, reader));
    const worst = worstOf(fits, (fit) => fit);
    const takesSome = fits.some(({ verdict }) => verdict !== "mismatch");
    return worst.verdict === "mismatch" && isPlain && hasBounds && takesSome ? TOO_LITTLE : worst;
  });
}

export function fitText(
  producer: Schema & { kind: "string" | "pattern" },
  reader: PlainSchema,
): Fit {
  if (reader.kind === "pattern") {
    if (producer.kind === "string") return TOO_LITTLE;
    return producer.source === reader.source ? FITS : UNDECIDED;
  }
  if (reader.kind !== "string") return fitBySamples(producer, reader);
  const size = producer.kind === "string" ? producer : {};
  const length = sizeOutside(size, reader);
  if (length === undefined) return FITS;
  if (producer.kind === "pattern") return UNDECIDED;
  const isPlain = producer.min === undefined && producer.max === undefined;
  return isPlain ? TOO_LITTLE : shownBy(textOfLength(length));
}

/** A size that the producer allows and the reader does not. */
export function sizeOutside(producer: Size, reader: Size): number | undefined {
  const least = Math.max(0, Math.ceil(producer.min ?? 0));
  if (least < (reader.min ?? 0)) return least;
  if (reader.max === undefined) return undefined;
  const tooMany = Math.max(least, Math.floor(reader.max) + 1);
  return tooMany <= (producer.max ?? Infinity) ? tooMany : undefined;
}
