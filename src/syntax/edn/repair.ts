import type { Form } from "../form.js";
import { positionAt, type Source } from "../source.js";
import { Scanner } from "./scanner.js";

// A missing quote or bracket is noticed far from where it is missing. Text that failed to read is
// therefore surveyed, and read again with what the survey and the indentation give away.

export interface Damage {
  /** The start of the string that lacks its closing quote. */
  readonly cutAt?: number;
  /** By closing bracket: how many are lacking; negative where there are too many. */
  readonly lacking: Map<string, number>;
}

export function closerOf(opener: string): string {
  if (opener.endsWith("(")) return ")";
  return opener.endsWith("[") ? "]" : "}";
}

export function surveyDamage(text: string): Damage {
  const cutAt = unclosedStringIn(text);
  const lacking = new Map<string, number>();
  const scanner = new Scanner(text, cutAt);
  for (let token = scanner.next(); token !== "end"; token = scanner.next()) {
    if (token !== "open" && token !== "close") continue;
    const bracket = text.charAt(scanner.end - 1);
    const closer = token === "open" ? closerOf(bracket) : bracket;
    lacking.set(closer, (lacking.get(closer) ?? 0) + (token === "open" ? 1 : -1));
  }
  return { cutAt, lacking };
}

/** A string that runs over a line's end and stops right before a word has taken another's quote. */
function unclosedStringIn(text: string): number | undefined {
  const scanner = new Scanner(text);
  for (let token = scanner.next(); token !== "end"; token = scanner.next()) {
    const { start, end } = scanner;
    if (token === "unclosed-string") return start;
    if (token !== "string" || !/[\r\n]/.test(text.slice(start, end))) continue;
    if (/[^\s,;)\]}]/.test(text.charAt(end))) return start;
  }
  return undefined;
}

export function columnOf(source: Source, offset: number): number {
  return positionAt(source, offset).character;
}

export function startsLine({ text }: Source, offset: number): boolean {
  let at = offset - 1;
  while (text[at] === " " || text[at] === "\t") at--;
  return at < 0 || text[at] === "\n" || text[at] === "\r";
}

/** In a map with an odd number of forms, the index of the one that most likely has no partner. */
export function unpairedIndex(items: readonly Form[]): number {
  for (let index = 0; index < items.length; index += 2) {
    const [key, value, next] = items.slice(index, index + 3);
    if (!key || !value || key.kind !== items[0]?.kind) return index;
    if (value.kind !== key.kind) continue;
    const { source } = key;
    const nextStartsLine = next !== undefined && startsLine(source, next.start);
    const standsAsKey = startsLine(source, value.start) && !nextStartsLine;
    if (standsAsKey || (next?.kind !== key.kind && !nextStartsLine)) return index;
  }
  return items.length - 1;
}
