import type { Span } from "../syntax/source.js";
import type { Json, Value } from "./value.js";

/** The one schema tree. Every spelling is read into it, and every use is derived from it. */
export type Schema = Branded & Kinds;

export interface Branded {
  /** What its values stand for, such as "Cents". The checker tells brands apart, and a run cannot. */
  readonly brand?: string;
}

type Kinds =
  | { readonly kind: "any" | "nil" | "boolean" | "symbol" | "uuid" }
  /** JSON Schema's `date-time` is stricter: a whole time, with its offset. Code may get it `asDate`. */
  | { readonly kind: "inst"; readonly byJsonSchema?: true; readonly asDate?: true }
  | { readonly kind: "keyword"; readonly qualified: boolean }
  /** JSON Schema counts its length in code points. */
  | ({ readonly kind: "string"; readonly byJsonSchema?: true } & Size)
  | { readonly kind: "pattern"; readonly source: string }
  | NumberSchema
  | { readonly kind: "enum"; readonly values: readonly Value[] }
  | { readonly kind: "or" | "and"; readonly members: readonly Schema[] }
  | { readonly kind: "not"; readonly schema: Schema }
  | MapSchema
  | ({ readonly kind: "map-of"; readonly key: Schema; readonly value: Schema } & Size)
  | ({ readonly kind: "vector" | "sequential" | "set"; readonly item: Schema } & Size)
  | { readonly kind: "tuple"; readonly items: readonly Schema[] }
  | MultiSchema
  | RefSchema
  /** Something that cannot be reasoned about, such as `:fn`. Without an enforcer, a run accepts any value. */
  | OpaqueSchema;

export interface OpaqueSchema {
  readonly kind: "opaque";
  readonly text: string;
  /** True where the text is no schema. That has its finding, so nothing more is said of it. */
  readonly faulty?: boolean;
  readonly enforcer?: Enforcer;
}

/** What a run knows of a schema that is opaque to the checker. */
export interface Enforcer {
  faultsOf(value: unknown): { path: string[]; message: string }[];
  /** The keys and items that it declares for this value. That is no schema to validate by. */
  outlineFor(value: object): Schema;
  /** The keys that it may declare for a map, all optional. */
  keys(): MapSchema;
  /** Values that may fit. */
  samples(): Json[];
  /** All that it refers to, as text. */
  references(): string;
}

/** Inclusive bounds on a length or a count. */
export interface Size {
  readonly min?: number;
  readonly max?: number;
}

export interface NumberSchema {
  readonly kind: "int" | "double" | "number";
  readonly min?: Bound;
  readonly max?: Bound;
}

export interface Bound {
  readonly value: number;
  readonly exclusive: boolean;
}

export interface MapSchema {
  readonly kind: "map";
  readonly entries: readonly Entry[];
  /** Whether a key that it does not declare is refused. Otherwise that is left out, unless it is open. */
  readonly closed: boolean;
  /**
   * Other keys are kept. It is "implied" by such as `additionalProperties`, which is no mark of ours,
   * and "handed-on" in the input of a cell whose output carries the rest.
   */
  readonly open?: "marked" | "implied" | "handed-on";
  /** In a cell's output: the keys that lead to the maps of its input, one of whose rest it carries. */
  readonly restOf?: readonly string[];
  /** Of a contract that is more than a map of keys: all that it says. Only a run holds data to it. */
  readonly asWritten?: Schema;
}

export interface Entry {
  /** The manifest's spelling, without the colon. */
  readonly key: string;
  readonly optional: boolean;
  readonly schema: Schema;
  readonly doc?: string;
  /** True where the doc is a comment in the project's code. A change to that makes no cell stale. */
  readonly isComment?: boolean;

  /** Absent where the key's name decides. It asks nothing of a cell, so no digest holds it. */
  readonly secret?: boolean;
  /** Of the key. No part of the contract: compare and hash schemas by `printSchema`. */
  readonly span?: Span;
}

/** A union of maps, told apart by the value under one key. */
export interface MultiSchema {
  readonly kind: "multi";
  readonly key: string;
  readonly branches: readonly { readonly tag: Value; readonly schema: Schema }[];
  readonly fallback?: Schema;
}

/** A named schema. It may contain itself; `resolve` gives the same object every time. */
export interface RefSchema {
  readonly kind: "ref";
  readonly name: string;
  readonly resolve: () => Schema;
  readonly origin?: Origin;
  /** What its definition says of it. */
  readonly doc?: string;
  /** Of a `Pick` or an `Omit`, which has no name of its own: how it is written. */
  readonly selection?: Selection;
}

/** Some keys of a map, or such a selection with other maps beside it. */
export type Selection =
  | { readonly by: "Pick" | "Omit"; readonly from: Schema; readonly keys: readonly SelectedKey[] }
  | { readonly by: "&"; readonly members: readonly Schema[] };

export interface SelectedKey {
  readonly key: string;
  readonly span: Span;
}

/** The export of the project's code that a schema is taken from. */
export interface Origin {
  /** Relative to the project's root. */
  readonly file: string;
  readonly name: string;
  /** A value, such as a zod schema. Otherwise it is a type. */
  readonly isValidator: boolean;
  /** Whether it is what a validator takes, or by default what it gives. */
  readonly side?: "input" | "output";
  /** As `$from` spells it, if that is not `file#name`. */
  readonly reference?: string;
  /** Where it is imported from, if not from its file. */
  readonly package?: string;
  /** What the original says and the schema does not, each as "path: what". */
  readonly notCarried?: readonly string[];
}

export const ANY: Schema = { kind: "any" };
export const DATE: Schema = { kind: "inst", asDate: true };
export const NIL: Schema = { kind: "nil" };
export const EMPTY_MAP: MapSchema = { kind: "map", entries: [], closed: false };
