import type { Bound, NumberSchema, Size } from "./schema.js";

export function isNumberSchema(schema: { readonly kind: string }): schema is NumberSchema {
  return schema.kind === "int" || schema.kind === "double" || schema.kind === "number";
}

export function isWithin(value: number, { min, max }: Pick<NumberSchema, "min" | "max">): boolean {
  const isAboveMin = !min || (min.exclusive ? value > min.value : value >= min.value);
  return isAboveMin && (!max || (max.exclusive ? value < max.value : value <= max.value));
}

export function hasSize(size: number, { min = 0, max = Infinity }: Size): boolean {
  return size >= min && size <= max;
}

/** The numbers that are in both; undefined where one is for ints and the other for doubles. */
export function commonNumbers(a: NumberSchema, b: NumberSchema): NumberSchema | undefined {
  if (a.kind !== b.kind && a.kind !== "number" && b.kind !== "number") return undefined;
  const kind = a.kind === "number" ? b.kind : a.kind;
  const min = tighter(a.min, b.min, 1);
  const max = tighter(a.max, b.max, -1);
  return { kind, ...(min && { min }), ...(max && { max }) };
}

function tighter(a: Bound | undefined, b: Bound | undefined, inward: 1 | -1): Bound | undefined {
  if (!a || !b) return a ?? b;
  if (a.value === b.value) return a.exclusive ? a : b;
  return (a.value - b.value) * inward > 0 ? a : b;
}
