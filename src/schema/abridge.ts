// Large JSON values, cut down to what can be read and kept.
import { counted, wellFormed } from "../syntax/words.js";
import { isPlainObject } from "./json-equality.js";

const PLAIN_TEXT = /^[ !#-[\]-~]*$/;

/** How many bytes a value takes as JSON. Past `most` it stops counting, and gives Infinity. */
export function sizeOf(value: unknown, most: number): number {
  let size = 0;
  const count = (part: unknown): boolean => {
    if (typeof part === "string") size += part.length > most ? Infinity : sizeOfText(part);
    else if (Array.isArray(part)) return (size += part.length + 2) <= most && part.every(count);
    else if (isPlainObject(part)) {
      const keys = Object.keys(part);
      size += 2 * keys.length + 2;
      return size <= most && keys.every((key) => count(key) && count(part[key]));
    } else size += typeof part === "number" ? `${part}`.length : "false".length;
    return size <= most;
  };
  return count(value) ? size : Infinity;
}

/** Whether it takes no more bytes as JSON. Most values are so far below that they need no count. */
export function fitsIn(value: unknown, bytes: number): boolean {
  return roomAfter(value, bytes) >= 0 || sizeOf(value, bytes) <= bytes;
}

const LONGEST_NUMBER = 25;
const LONGEST_CHARACTER = "\\u0000".length;

/** What is left of the room at the least. It stops below 0. */
function roomAfter(value: unknown, room: number): number {
  if (typeof value === "string") return room - LONGEST_CHARACTER * value.length - 2;
  let left = room - LONGEST_NUMBER;
  if (typeof value !== "object" || value === null) return left;
  if (Array.isArray(value)) {
    for (let at = 0; at < value.length && left >= 0; at++) left = roomAfter(value[at], left - 1);
  } else if (isPlainObject(value)) {
    for (const key in value) {
      if (left < 0) break;
      left = roomAfter(value[key], roomAfter(key, left - 2));
    }
  }
  return left;
}

function sizeOfText(text: string): number {
  if (PLAIN_TEXT.test(text)) return text.length + 2;
  return new TextEncoder().encode(JSON.stringify(text)).length;
}

interface Cut {
  readonly items: number;
  readonly characters: number;
  readonly keys: number;
  readonly depth: number;
}

/** Ever shorter. A map's own keys go last, since they say most. */
const CUTS: readonly Cut[] = [
  { items: 10, characters: 1000, keys: 200, depth: 10 },
  { items: 3, characters: 200, keys: 200, depth: 6 },
  { items: 2, characters: 80, keys: 50, depth: 3 },
  { items: 0, characters: 40, keys: 200, depth: 1 },
  { items: 0, characters: 20, keys: 10, depth: 1 },
];
const LAST_CUT: Cut = { items: 0, characters: 0, keys: 0, depth: 0 };

/**
 * The very same value where it fits. Else one of the same kind, with the beginnings of its lists,
 * maps and texts, each followed by words such as "… 99,990 more items".
 */
export function abridged<Value>(value: Value, bytes: number): Value {
  if (fitsIn(value, bytes)) return value;
  for (const cut of CUTS) {
    const shorter = cutDown(value, cut);
    if (fitsIn(shorter, bytes)) return shorter as Value;
  }
  return cutDown(value, LAST_CUT) as Value;
}

const REST_KEY = "…";
// With the character itself, V8 would hold the whole library as two-byte text, and read it more slowly.
const REST = /\u2026 ([\d,]+) more (?:item|key|character)s?$/;

function cutDown(value: unknown, cut: Cut): unknown {
  const inner = (part: unknown): unknown => cutDown(part, { ...cut, depth: cut.depth - 1 });
  if (typeof value === "string") {
    const [words = ""] = REST.exec(value.slice(-40)) ?? [];
    const length = value.length - words.length;
    if (length <= cut.characters) return value;
    const kept = wellFormed(value.slice(0, cut.characters));
    return kept + restOf(length - kept.length + countIn(words), "character");
  }
  if (Array.isArray(value)) {
    const before = countIn(value.at(-1));
    const length = value.length - Math.sign(before);
    const kept = value.slice(0, cut.depth > 0 ? Math.min(cut.items, length) : 0).map(inner);
    const more = length - kept.length + before;
    return more > 0 ? [...kept, restOf(more, "item")] : kept;
  }
  if (!isPlainObject(value)) return value;
  const before = countIn(value[REST_KEY]);
  const keys = Object.keys(value).filter((key) => before === 0 || key !== REST_KEY);
  const kept = keys.slice(0, cut.depth > 0 ? cut.keys : 0).map((key) => [key, inner(value[key])]);
  const more = keys.length - kept.length + before;
  return Object.fromEntries(more > 0 ? [...kept, [REST_KEY, restOf(more, "key")]] : kept);
}

function restOf(count: number, noun: string): string {
  return `… ${counted(count, `more ${noun}`)}`;
}

/** What an earlier cut left out, where these are its words. */
function countIn(words: unknown): number {
  const isWords = typeof words === "string" && words.startsWith("… ");
  return isWords ? Number(REST.exec(words)?.[1]?.replaceAll(",", "") ?? 0) : 0;
}
