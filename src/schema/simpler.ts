import type { Json } from "./value.js";

/** Values that are one step simpler than this one, whatever their schema. */
export function simplerThan(value: Json): Json[] {
  if (value === null) return [];
  if (typeof value === "boolean") return value ? [false] : [];
  if (typeof value === "number") return simplerNumbers(value);
  if (typeof value === "string") {
    const halves = [value.slice(0, value.length / 2), value.slice(Math.ceil(value.length / 2))];
    return value === "" ? [] : ["", ...halves, value.slice(1), value.slice(0, -1)];
  }
  if (Array.isArray(value)) {
    return [
      ...value.map((_, index) => value.toSpliced(index, 1)),
      ...value.flatMap((item, index) =>
        simplerThan(item).map((simpler) => value.with(index, simpler)),
      ),
    ];
  }
  const entries = Object.entries(value);
  return [
    ...entries.map((_, index) => entries.toSpliced(index, 1)),
    ...entries.flatMap(([key, item], index) =>
      simplerThan(item).map((simpler) => entries.with(index, [key, simpler])),
    ),
  ].map((some) => Object.fromEntries(some));
}

/** Zero, and then ever closer to the number, so that a threshold is found in a few steps. */
function simplerNumbers(value: number): number[] {
  const whole = Math.trunc(value);
  const closer: number[] = [];
  for (let gap = whole; gap !== 0; gap = Math.trunc(gap / 2)) closer.push(whole - gap);
  return whole === value ? closer : [...closer, whole];
}
