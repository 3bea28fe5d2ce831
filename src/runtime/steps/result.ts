import type { Naming } from "../../syntax/spelling.js";
import type { Data } from "../data.js";
import type { Failure, FailureKind, Place, TraceEntry, Usage } from "../types.js";
import type { Reason } from "./interruption.js";
import type { NamedPlace, Plan, StepPlan } from "./plan.js";

/** A step changes nothing itself: the walk applies the changes of one that completed. */
export type StepResult = Completed | Halted | Failed;

interface Extras {
  readonly steps?: readonly TraceEntry[];
  readonly usage?: Usage;
  /** Present where an earlier resume took the step: how long it took then. */
  readonly earlierMs?: number;
}

export interface Completed extends Extras {
  readonly status: "completed";
  readonly label: string | undefined;
  /** Undefined for a join's member. */
  readonly target: string | undefined;
  readonly changes: Data;
}

export interface Halted extends Extras {
  readonly status: "halted";
  readonly pause: Pause;
  /** For people to see. The step gives its changes anew when it completes. */
  readonly changes: Data;
}

export interface Failed extends Extras {
  readonly status: "failed";
  readonly failure: Failure;
  /** The member that made a join fail. */
  readonly member?: StepPlan;
  /** True where it left changes in a transaction that cannot take them back. */
  readonly isHalfDone?: boolean;
}

/** How far a workflow has come. In a halted run it is JSON. */
export interface Position {
  readonly at: string;
  readonly data: Data;
  readonly trace: readonly TraceEntry[];
  readonly error?: Failure;
  /** Absent where the step is to run from its beginning. */
  readonly pause?: Pause;
}

/** The inside of a step that halted before it completed. */
export type Pause =
  | {
      readonly kind: "cell";
      readonly result: Data;
      readonly reason?: unknown;
      readonly usage?: Usage;
    }
  | { readonly kind: "workflow"; readonly position: Position }
  /** The members of an `each` are its items, in order. */
  | { readonly kind: "join" | "each"; readonly members: readonly MemberState[] };

export interface MemberState {
  readonly entry: TraceEntry;
  readonly pause?: Pause;
}

export interface Resumption {
  readonly pause: Pause;
  readonly input: Data;
}

type Details = Partial<Omit<Failure, "kind" | "message" | keyof Place>>;

/** `what` goes on from the step's name. */
export function failed(
  { place, name }: NamedPlace,
  kind: FailureKind,
  what: string,
  details?: Details,
): Failed {
  const message = `${name} ${what}`;
  return { status: "failed", failure: { kind, message, ...place, keys: [], ...details } };
}

export function interrupted(
  where: NamedPlace,
  { kind, message, patienceMs: _ms, isPatient: _isPatient, ...details }: Reason,
): Failed {
  return failed(where, kind, message, details);
}

export type Path = Place["path"];

/** Whether the step at `path` is the one at `outer`, or lies inside it. */
export function isWithin(path: Path, outer: Path): boolean {
  return outer.every((name, depth) => path[depth] === name);
}

/** The same for many outer paths, of which a long list may have thousands. */
export function isWithinAny(outers: readonly Path[]): (path: Path) => boolean {
  const keys = new Set(outers.map(keyOf));
  return (path) => keysAlong(path).some((key) => keys.has(key));
}

export function isIndex(name: string | undefined): boolean {
  return name !== undefined && /^\d+$/.test(name);
}

/** An item's index stands with its step, as in `price[3] > start`. */
export function nameOf(path: Path, named: Naming = String): string {
  const names: string[] = [];
  for (const name of path) {
    names.push(names.length > 0 && isIndex(name) ? `${names.pop() ?? ""}[${name}]` : name);
  }
  return names.map(named).join(" > ");
}

/** From a name as messages give it, such as `review[3] > ask`. */
export function pathIn(name: string): Path {
  const names = name.replace(/\[(\d+)\]/g, ">$1").split(">");
  return names.map((it) => it.trim().replace(/^:/, ""));
}

/** Tells paths apart, in a Map or a Set. */
export function keyOf(path: Path): string {
  return JSON.stringify(path);
}

/** The keys of this path and of all that it lies within. */
export function keysAlong(path: Path): string[] {
  return path.map((_, depth) => keyOf(path.slice(0, depth + 1)));
}

/** A place in a workflow that need not be a step of it, such as its end. */
export function placeIn(plan: Plan, cell: string): NamedPlace {
  const path = [...plan.path, cell];
  return { place: { cell, path }, name: nameOf(path, plan.named) };
}

/** A failure without the values that may be large or may not be JSON. */
export function summaryOf(failure: Failure): Failure {
  const { kind, message, cell, id, path, keys, policy } = failure;
  return { kind, message, cell, id, path, keys, policy, function: failure.function };
}

export function entryOf(
  { cell, id, path }: Place,
  result: StepResult,
  ms: number,
  label?: string,
  next?: string,
): TraceEntry {
  const changes = result.status === "failed" ? {} : result.changes;
  const entry = { cell, id, path, status: result.status, label, next, ms, changes };
  if (result.earlierMs !== undefined) entry.ms = result.earlierMs;
  if (result.status === "failed") Object.assign(entry, { error: summaryOf(result.failure) });
  if (result.steps) Object.assign(entry, { steps: result.steps });
  if (result.usage) Object.assign(entry, { usage: result.usage });
  return entry;
}
