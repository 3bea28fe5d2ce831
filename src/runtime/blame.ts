import { inQuotes } from "../syntax/spelling.js";
import { isIndex, isWithin } from "./steps/result.js";
import type { Failure, TraceEntry } from "./types.js";

/** The cell whose code most likely made a run go wrong. */
export interface Blame {
  readonly id: string;
  readonly message: string;
  /** Of its step. */
  readonly path: readonly string[];
  /** Present where a later step refused the value that it wrote under this key. */
  readonly key?: string;
  /** What the cell was shown and what it returned, where the run kept them. */
  readonly input?: unknown;
  readonly output?: unknown;
}

/** Of each value that a brief quotes of a run. */
export const MOST_QUOTED_BYTES = 4000;

type Fault = Omit<Failure, "kind" | "policy"> & { readonly kind: string; readonly policy?: string };

type Step = Pick<TraceEntry, "id" | "path" | "status" | "changes"> & {
  readonly error?: Fault;
  readonly steps?: readonly Step[];
};

/** A run's result, or the same as JSON: a line of MYCELIUM_TRACE_FILE, or what `run` prints. */
export interface EndedRun {
  /** The data as the run left it. A key that no step wrote is the run's input. */
  readonly data?: object;
  readonly error?: Fault;
  readonly trace: readonly Step[];
}

/** The step itself did wrong. */
const OWN_FAULTS = ["cell-output", "threw", "no-edge", "error-edge", "timeout", "policy"];
/** A value did wrong, and came from an earlier step. */
const VALUE_FAULTS = ["cell-input", "workflow-output", "not-saved"];
/** Wrong even where an edge led on from it, which a throw or a time-out need not be. */
const BREACHES = ["cell-output", "no-edge"];
/** These turn a call away before the cell is reached. */
const TURNED_AWAY = ["circuit-breaker", "bulkhead", "rate-limiter"];

/** Undefined where no cell is at fault: bad input, a resource, a named function, a cancelled run. */
export function blameOf({ error, trace }: EndedRun): Blame | undefined {
  const steps = flattened(trace);
  const breaches = steps.flatMap((step) => step.error ?? []).filter(isBreach);
  const suspects = [...(error ? causesFirst(error) : []), ...breaches];
  return suspects.map((fault) => blameFor(fault, steps)).find((blame) => blame !== undefined);
}

function isBreach({ kind }: Fault): boolean {
  return BREACHES.includes(kind);
}

/** A handler that ends the run at `:error` only passes on the failure that led to it. */
function causesFirst(fault: Fault): Fault[] {
  if (!isFault(fault.cause)) return [fault];
  return fault.kind === "error-edge" ? causesFirst(fault.cause) : [fault];
}

function isFault(value: unknown): value is Fault {
  return typeof value === "object" && value !== null && "kind" in value && "path" in value;
}

function blameFor(fault: Fault, steps: readonly Step[]): Blame | undefined {
  if (fault.function !== undefined) return undefined;
  if (VALUE_FAULTS.includes(fault.kind)) return blameWriter(fault, steps);
  if (!OWN_FAULTS.includes(fault.kind)) return undefined;
  if (TURNED_AWAY.includes(fault.policy ?? "")) return undefined;

  const { id, message, path, input, output } = fault;
  const within = steps.findLast(({ path }) => isSamePath(path, fault.path))?.steps;
  if (!within) return id === undefined ? undefined : { id, message, path, input, output };
  // A join or a workflow ran out of time or attempts, while one of its cells was at work.
  const cell = flattened(within).findLast((step) => isCell(step) && step.status === "failed");
  if (cell?.id === undefined || cell.error?.function !== undefined) return undefined;
  return { id: cell.id, message, path: cell.path };
}

function blameWriter({ keys, message, path }: Fault, steps: readonly Step[]): Blame | undefined {
  const writtenBy = (step: Step): string | undefined =>
    keys.find((key) => Object.hasOwn(step.changes, key));
  // What an item writes is in no map but its own.
  const isInSight = (step: Step): boolean =>
    isWithin(path, step.path.slice(0, step.path.findLastIndex(isIndex) + 1));
  const writer = steps.findLast(
    (step) => (isCell(step) || isCellForEach(step)) && isInSight(step) && !!writtenBy(step),
  );
  if (writer?.id === undefined) return undefined;
  const key = writtenBy(writer) ?? "";
  return {
    id: writer.id,
    message: `It wrote the key ${inQuotes(key)}, and ${message}`,
    path: writer.path,
    key,
    output: writer.changes,
  };
}

/** In the order in which they ended. */
function flattened(trace: readonly Step[]): Step[] {
  return trace.flatMap((step) => [...flattened(step.steps ?? []), step]);
}

function isCell({ id, steps }: Step): boolean {
  return id !== undefined && steps === undefined;
}

function isCellForEach({ steps: [item] = [] }: Step): boolean {
  return item !== undefined && isIndex(item.path.at(-1)) && isCell(item);
}

function isSamePath(a: readonly string[], b: readonly string[]): boolean {
  return a.length === b.length && a.every((name, at) => name === b[at]);
}
