// A decision as the shell and the chat show it.
import { isPlainObject, jsonEquals } from "../../schema/json-equality.js";
import type { CellResult, Decision } from "./decision.js";

/** The letter of a reading, by its place. */
export function letterOf(index: number): string {
  return String.fromCharCode("a".charCodeAt(0) + index);
}

export function isSameResult(one: CellResult, other: CellResult): boolean {
  return one.transition === other.transition && jsonEquals(one.output ?? {}, other.output ?? {});
}

/** The place of the reading that is picked; -1 where none is, or the result is the person's own. */
export function pickedReadingOf({ readings, picked }: Decision): number {
  return picked ? readings.findIndex((reading) => isSameResult(reading, picked)) : -1;
}

/** As a person may type it back: `declined { reason: "late" }`. */
export function describeResult({ transition, output }: CellResult): string {
  const words = [transition, output && describeValue(output)];
  return words.filter(Boolean).join(" ");
}

export function describeInput({ input, fixture }: Decision): string {
  return describeValue(input) + (fixture === undefined ? "" : `, with the fixture ${fixture}`);
}

function describeValue(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(describeValue).join(", ")}]`;
  if (!isPlainObject(value)) return JSON.stringify(value);
  const pairs = Object.entries(value).map(([key, item]) => {
    return `${/^[a-z][\w-]*$/i.test(key) ? key : JSON.stringify(key)}: ${describeValue(item)}`;
  });
  return pairs.length === 0 ? "{}" : `{ ${pairs.join(", ")} }`;
}
