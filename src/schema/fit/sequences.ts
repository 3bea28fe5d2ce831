import { hasSize } from "../bounds.js";
import { hasMaps } from "../parts.js";
import { printSchema } from "../print.js";
import type { Schema } from "../schema.js";
import { type Collection, collectionOfSize, sampleOf, tupleWith } from "./samples.js";
import { sizeOutside } from "./scalars.js";
import { type Compare, type Fit, FITS, shownBy, UNDECIDED, within, worstOf } from "./verdict.js";

export type Sequence = Collection | (Schema & { readonly kind: "tuple" });

export function isSequence(schema: Schema): schema is Sequence {
  return ["vector", "sequential", "set", "tuple"].includes(schema.kind);
}

export function fitSequences(producer: Sequence, reader: Sequence, compare: Compare): Fit {
  const isOtherKind =
    (producer.kind === "set") !== (reader.kind === "set") ||
    (producer.kind === "sequential" && reader.kind !== "sequential");
  if (isOtherKind) return shownBy(sampleOf(producer));
  const count =
    reader.kind === "tuple" ? { min: reader.items.length, max: reader.items.length } : reader;
  const wanted = (at: number): Schema | undefined =>
    reader.kind === "tuple" ? reader.items[at] : reader.item;

  if (producer.kind === "tuple") {
    const { items } = producer;
    if (!hasSize(items.length, count)) return shownBy(tupleWith(items));
    return worstOf(items.entries(), ([at, item]) => {
      return within(compare(item, wanted(at) ?? item), (value) => tupleWith(items, at, value));
    });
  }

  const size = sizeOutside(producer, count);
  const ofSize = size === undefined ? FITS : shownBy(collectionOfSize(producer, size));
  if (ofSize.verdict === "mismatch" || producer.max === 0) return ofSize;
  if (reader.kind === "tuple") {
    const items = reader.items.map(() => producer.item);
    return size === undefined ? fitSequences({ kind: "tuple", items }, reader, compare) : UNDECIDED;
  }
  const least = Math.max(1, producer.min ?? 0);
  const ofItems = within(compare(producer.item, reader.item), (it) =>
    collectionOfSize(producer, least, it),
  );
  // Two items may be the same once the keys that the reader does not declare are left out.
  const mayRepeat =
    reader.kind === "set" &&
    hasMaps(reader.item) &&
    printSchema(reader.item) !== printSchema(producer.item);
  return worstOf([ofItems, ofSize, mayRepeat ? UNDECIDED : FITS], (fit) => fit);
}
