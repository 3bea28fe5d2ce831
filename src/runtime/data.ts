import { isTruthy, type View } from "../manifest/evaluate.js";
import { isPlainObject } from "../schema/json-equality.js";
import { preview } from "../schema/preview.js";
import type { Data } from "./types.js";

export { type Data, isTruthy, preview, type View };

export const SIGNAL_PREFIX = "mycelium/";
export const TRANSITION_SIGNAL = "mycelium/transition";
export const HALT_SIGNAL = "mycelium/halt";

/** Changes seen over a map without being made, so that a step that fails leaves nothing behind. */
export class Layer implements View {
  constructor(
    private readonly top: Data,
    private readonly below?: View,
  ) {}

  get(key: string): unknown {
    const value = own(this.top, key);
    return value === undefined ? this.below?.get(key) : value;
  }

  whole(): unknown {
    const below = this.below?.whole() ?? {};
    return isPlainObject(below) ? { ...below, ...this.top } : below;
  }
}

export function own(data: Data, key: string): unknown {
  return Object.hasOwn(data, key) ? data[key] : undefined;
}

export function put(data: Data, key: string, value: unknown): void {
  if (key !== "__proto__") data[key] = value;
  else
    Reflect.defineProperty(data, key, {
      value,
      enumerable: true,
      writable: true,
      configurable: true,
    });
}

export function merge(data: Data, changes: Data): void {
  for (const key of Object.keys(changes)) put(data, key, changes[key]);
}

const DEEPEST = 500;

/** A copy that shares no data, only such instances as a stream. As in JSON, a key set to undefined is left out. */
export function copyOf(value: unknown, depth = 0): unknown {
  if (typeof value !== "object" || value === null) return value;
  if (depth > DEEPEST)
    throw new RangeError(`it contains itself, or is over ${DEEPEST} levels deep`);
  if (Array.isArray(value)) return value.map((item) => copyOf(item, depth + 1));
  if (!isPlainObject(value)) return copyOfInstance(value, depth);
  const copy: Data = {};
  for (const key of Object.keys(value)) {
    const item = value[key];
    if (item !== undefined) put(copy, key, copyOf(item, depth + 1));
  }
  return copy;
}

function copyOfInstance(value: object, depth: number): object {
  const inner = (item: unknown): unknown => copyOf(item, depth + 1);
  // A Buffer's own `slice` shares its bytes.
  if (value instanceof Uint8Array) return Uint8Array.prototype.slice.call(value);
  if (value instanceof Date && value.constructor === Date) return new Date(value);
  if (value instanceof Set && value.constructor === Set) return new Set([...value].map(inner));
  if (!(value instanceof Map) || value.constructor !== Map) return value;
  return new Map([...(value as Map<unknown, unknown>)].map(([key, item]) => [key, inner(item)]));
}

/** For what a user's code throws, which may be any value, or an error of another realm. */
export function messageOf(thrown: unknown): string {
  if (typeof thrown === "string") return thrown;
  const hasMessage = typeof thrown === "object" && thrown !== null && "message" in thrown;
  return hasMessage && typeof thrown.message === "string" ? thrown.message : preview(thrown);
}
