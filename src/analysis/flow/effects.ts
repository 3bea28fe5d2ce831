import type { Entry, MapSchema } from "../../schema/schema.js";
import type { Condition } from "./conditions.js";

/** Something that happens to the data map between two steps. */
export type Effect =
  | Write
  | { readonly kind: "narrow"; readonly condition: Condition; readonly keys: readonly string[] }
  /** Nothing is known from here on of these keys, or of any: so nothing is reported of them. */
  | { readonly kind: "forget"; readonly keys?: readonly string[] };

export interface Write {
  readonly kind: "write";
  readonly keys: MapSchema;
  /** The step that writes; absent for the workflow's input. */
  readonly by?: string;
}

/** Who gave a key its value. */
export interface Producer {
  /** Absent for the workflow's input. */
  readonly step?: string;
  readonly entry: Entry;
}

export const FORGET_ALL: Effect = { kind: "forget" };

/** Keys in the `mycelium/` namespace speak to the runtime, and never stay in the map. */
export function isSignal(key: string): boolean {
  return key.startsWith("mycelium/");
}

export function write(keys: MapSchema, by?: string): Write {
  if (!keys.entries.some(({ key }) => isSignal(key))) return { kind: "write", keys, by };
  const entries = keys.entries.filter(({ key }) => !isSignal(key));
  return { kind: "write", keys: { ...keys, entries }, by };
}

export function allOptional(keys: MapSchema): MapSchema {
  return { ...keys, entries: keys.entries.map((entry) => ({ ...entry, optional: true })) };
}
