import { isPlainObject } from "../../schema/json-equality.js";
import { inQuotes } from "../../syntax/spelling.js";
import { messageOf, type Data } from "../data.js";
import { unsavableKeys } from "../halts/halted-run.js";
import { withFewerItems } from "../steps/abridged-entry.js";
import type { Failure, FailureKind, TraceEntry } from "../types.js";

/** Why a value cannot be sent. */
export interface Obstacle {
  readonly why: string;
  readonly keys: string[];
}

export function bytesOf(value: unknown): number {
  return new TextEncoder().encode(JSON.stringify([value])).length - "[]".length;
}

/** Temporal would change what is not JSON without a word, and stall on what is too large. */
export function obstacleIn(value: unknown, maxBytes = Infinity): Obstacle | undefined {
  const isMap = isPlainObject(value);
  const data = isMap ? value : { value };
  const lost = unsavableKeys({ at: "", data, trace: [] });
  if (lost.size > 0) {
    const reasons = [...lost].map(([key, what]) => `${isMap ? inQuotes(key) : "it"} holds ${what}`);
    return { why: `${reasons.join("; ")}, which JSON cannot`, keys: isMap ? [...lost.keys()] : [] };
  }
  const bytes = bytesOf(value);
  return bytes > maxBytes ? tooLarge(bytes, maxBytes, isMap ? value : {}) : undefined;
}

export function tooLarge(bytes: number, maxBytes: number, data: Data): Obstacle {
  const sizes = Object.entries(data).map(([key, value]) => ({ key, size: bytesOf(value) }));
  const largest = sizes.sort((a, b) => b.size - a.size)[0]?.key;
  const why = `it takes ${bytes} bytes, and a payload holds ${maxBytes}`;
  if (largest === undefined) return { why, keys: [] };
  return { why: `${why}; ${inQuotes(largest)} is the largest key`, keys: [largest] };
}

/** The latest entries that fit. */
export function traceWithin(whole: readonly TraceEntry[], maxBytes: number): TraceEntry[] {
  const trace = bytesOf(whole) > maxBytes ? whole.map(withFewerItems) : whole;

  let room = maxBytes;
  const tooOld = trace.findLastIndex((entry) => (room -= bytesOf(entry) + ",".length) < 0);
  return trace.slice(tooOld + 1);
}

/** What was thrown, as JSON. An Error keeps its name, message, stack and its own JSON fields. */
export type Thrown = { readonly error: Data } | { readonly value: unknown };

const MOST_THROWN_BYTES = 16_000;

export function packThrown(thrown: unknown): Thrown {
  const fits = (value: unknown): boolean => !obstacleIn(value, MOST_THROWN_BYTES);
  const words = messageOf(thrown).slice(0, MOST_THROWN_BYTES);
  if (!(thrown instanceof Error)) return { value: fits(thrown) ? thrown : words };
  const { name, stack } = thrown;
  const fields = Object.entries({ ...Object.fromEntries(Object.entries(thrown)), name, stack });
  return { error: { ...Object.fromEntries(fields.filter(([, v]) => fits(v))), message: words } };
}

export function unpackThrown(thrown: Thrown): unknown {
  if (!("error" in thrown)) return thrown.value;
  const error = new Error();
  for (const [key, value] of Object.entries(thrown.error)) {
    const enumerable = !["name", "message", "stack"].includes(key);
    Reflect.defineProperty(error, key, { value, enumerable, writable: true, configurable: true });
  }
  return error;
}

/** Those whose cause is the failure that led to them, and not something thrown. */
const CHAINED: readonly FailureKind[] = ["error-edge", "policy"];

function isChained({ kind, cause }: Failure): boolean {
  return CHAINED.includes(kind) && isPlainObject(cause) && "kind" in cause && "path" in cause;
}

/** A failure that is JSON. An input or an output that is larger than `maxBytes` is left out. */
export function packFailure(failure: Failure, maxBytes: number): Failure {
  const kept = <T>(value: T): T | undefined => (obstacleIn(value, maxBytes) ? undefined : value);
  const packed = { ...failure, input: kept(failure.input), output: kept(failure.output) };
  if (failure.cause === undefined) return packed;
  const { cause } = failure;
  return {
    ...packed,
    cause: isChained(failure) ? packFailure(cause as Failure, maxBytes / 2) : packThrown(cause),
  };
}

export function unpackFailure(failure: Failure): Failure {
  const { cause } = failure;
  if (cause === undefined) return failure;
  return {
    ...failure,
    cause: isChained(failure) ? unpackFailure(cause as Failure) : unpackThrown(cause as Thrown),
  };
}
