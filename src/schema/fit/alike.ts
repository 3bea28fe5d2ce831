import type { Schema } from "../schema.js";

/** True only where the two are written alike. It allocates next to nothing, and so may say no too often. */
export function areAlike(a: Schema, b: Schema): boolean {
  if (a === b) return true;
  if (a.brand !== b.brand) return false;
  if (a.kind === "map" && b.kind === "map") {
    if (a.open !== b.open || a.restOf !== b.restOf) return false;
    if (a.closed !== b.closed || a.entries.length !== b.entries.length) return false;
    return a.entries.every(({ key, optional, doc, schema }, at) => {
      const other = b.entries[at];
      const isSameEntry = other?.key === key && other.optional === optional && other.doc === doc;
      return isSameEntry && areAlike(schema, other.schema);
    });
  }
  if ("item" in a && "item" in b) {
    return a.kind === b.kind && a.min === b.min && a.max === b.max && areAlike(a.item, b.item);
  }
  if (a.kind !== "or" || b.kind !== "or" || a.members.length !== b.members.length) return false;
  return a.members.every((member, at) => areAlike(member, b.members[at] ?? member));
}
