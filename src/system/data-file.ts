// Data that a person or an agent writes: settings, a run's input, a plan.
import { isUtf8 } from "node:buffer";
import { readFileSync } from "node:fs";
import { valueOf } from "../schema/read-value.js";
import { toJson, type Json } from "../schema/value.js";
import { hasRoundedNumber } from "../syntax/json/exact.js";
import { LIMITS } from "../syntax/limits.js";
import type { Problem } from "../syntax/problem.js";
import { readTree } from "../syntax/read.js";
import { locationOf, type Source, type Span } from "../syntax/source.js";
import type { Spelling } from "../syntax/spelling.js";
import { withinEncoding } from "../syntax/stray-text.js";
import { reportAmbiguities } from "../syntax/yaml/ambiguity.js";
import { Refusal, type RefusalCode } from "./refusal.js";

/** Nobody writes a file this long by hand, and forms would take many times its room. */
const MOST_HAND_WRITTEN = 1_000_000;

/**
 * Read as a manifest in that spelling is, so it takes the same files and names the same faults.
 * `path` is where the text was read from, if anywhere.
 */
export function readData(
  source: Source,
  spelling: Spelling,
  path?: string,
): { data?: Json; fault?: Problem } {
  const { text } = source;
  // Data may hold U+FFFD itself, so only the bytes tell whether decoding put it there.
  const isMisencoded = path !== undefined && text.includes("\ufffd") && !isUtf8(readFileSync(path));
  const isLong = text.length > MOST_HAND_WRITTEN && text.length <= LIMITS.characters;
  const data = isLong && spelling === "json" && !isMisencoded ? strictJsonIn(text) : undefined;
  if (data !== undefined) return { data };

  const tree = readTree({ file: `data.${spelling}`, text });
  const { root, problems } = isMisencoded ? withinEncoding(tree, source) : tree;
  const faults = [...problems];
  reportAmbiguities(root, (problem) => faults.push(problem));
  const [fault] = faults;
  if (fault) return { fault: { ...fault, span: { ...fault.span, source } } };
  return { data: root && toJson(valueOf(root)) };
}

/** Undefined where the text is anything else, is nested past the limit, or has a number that would be rounded. */
function strictJsonIn(text: string): Json | undefined {
  const isWithin = (value: Json, depth: number): boolean =>
    depth >= 0 &&
    (typeof value !== "object" ||
      Object.values(value ?? {}).every((it) => isWithin(it, depth - 1)));
  try {
    const data = JSON.parse(text) as Json;
    return isWithin(data, LIMITS.nesting) && !hasRoundedNumber(text) ? data : undefined;
  } catch {
    return undefined;
  }
}

/** Names the file, the line and the column. */
export function refusalAt(
  code: RefusalCode,
  { span, message }: { span: Span; message: string },
): Refusal {
  const location = locationOf(span);
  const { line, character } = location.range.start;
  return new Refusal(
    code,
    `Correct ${location.file}:${line + 1}:${character + 1}: ${message}`,
    [],
    location,
  );
}
