// What the gate and its probe tell each other. The probe calls the cell, and judges nothing.
import type { DatePaths } from "../../schema/date-paths.js";
import type { Json, JsonObject } from "../../schema/value.js";
import type { CompiledModule } from "../../system/loader/compiled-modules.js";

/** One call of a cell. */
export interface Case {
  readonly input: JsonObject;
  /** Where the cell gets a `Date` for the input's text. */
  readonly dates?: DatePaths;
  readonly params: JsonObject;
  readonly fixture?: string;
  readonly error?: JsonObject;
  /** A method of a resource that is to fail, such as "db.save". */
  readonly failing?: string;
}

/** One small change to the cell's code: at this site, `to` takes the place of what is written. */
export interface Mutant {
  readonly site: number;
  readonly to: string | number | boolean;
}

/**
 * Which copy of the cell is called. "real" is its own file, and the others are instrumented:
 * "kept" is loaded once, "fresh" anew for each call, and "later" is fresh with the clock put forward.
 */
export type Copy = "real" | "kept" | "fresh" | "later";

export interface Batch {
  /** By their place among all the cases that were ever sent. */
  readonly cases: readonly number[];
  readonly copy: Copy;
  /** With one, only answers that differ from the cell's own come back, and at most `most` of them. */
  readonly mutation?: { readonly mutant: Mutant; readonly most: number };
}

/** All but the first are for host.ts alone. */
export type Request =
  | Calls
  /** Takes up the cell that the entry exports as `subject`. */
  | { readonly kind: "load"; readonly modules: readonly CompiledModule[] }
  | {
      readonly kind: "tests";
      readonly modules: readonly CompiledModule[];
      readonly expected: "pass" | "fail";
    }
  /** Asks whether the process is as it was before it loaded any of the project's code. */
  | { readonly kind: "look-around" };

export interface Calls {
  readonly kind: "calls";
  readonly newCases: readonly Case[];
  readonly batches: readonly Batch[];
  /** The facets in which a mutant's answer may differ and still count as the same. */
  readonly ignored: readonly string[];
  /** No call starts after this many milliseconds. */
  readonly withinMs: number;
}

export interface ResourceCall {
  /** Such as "db.save". A chain of calls has all its links, and all their arguments. */
  readonly method: string;
  readonly args: Json[];
  isAsync?: boolean;
  hasResult?: boolean;
  /** True where it was given a function, as a transaction is. */
  hasCallback?: boolean;
}

export interface Answer {
  /** "not-data": it cannot be copied, as a function cannot. "endless": it took too many steps. */
  readonly ending: "returned" | "threw" | "not-data" | "endless";
  readonly result?: unknown;
  readonly message?: string;
  readonly calls: readonly ResourceCall[];
  /** A method whose call had not settled when the cell returned. */
  readonly pending?: string;
  /** True where a resource threw, or its fake could not be made. */
  readonly resourceFailed?: boolean;
  /** A resource or a method that the fakes lack, where that may be why the cell threw. */
  readonly missing?: string;
  /** Which way each site went, as `featureOf` numbers them. */
  readonly features?: readonly number[];
  /** At each site that compares, the two values that came closest. */
  readonly comparisons?: readonly Comparison[];
}

export type Comparison = readonly [site: number, left: number | string, right: number | string];

export type Report =
  | {
      readonly kind: "answer";
      readonly batch: number;
      readonly case: number;
      readonly answer: Answer;
      /** In place of a result that JSON cannot hold: V8's serialization of it, in base64. */
      readonly serialized?: string;
    }
  | { readonly kind: "batch-done"; readonly batch: number }
  /** The cell called this method after it had returned. */
  | { readonly kind: "late"; readonly case: number; readonly method: string }
  /** Ends the reports on a request. A probe in a runner also says it once its cell has loaded. */
  | { readonly kind: "done"; readonly isWell: boolean };

export const WAYS = ["reached", "true", "false", "equal", "just-below", "just-above"] as const;
export type Way = (typeof WAYS)[number];

export function featureOf(site: number, way: Way): number {
  return site * WAYS.length + WAYS.indexOf(way);
}

export function siteOf(feature: number): number {
  return Math.floor(feature / WAYS.length);
}

// They speak through files, which every runner and every sandbox lets through. A report is a line of JSON.
export const REPORTS_FILE = "reports";

export function requestFile(number: number): string {
  return `request-${number}`;
}
