import type { Data, View } from "../data.js";
import { Masker } from "../secrets/masker.js";
import type { CellContext, Failure, RunOptions, Usage } from "../types.js";
import type { Meter } from "../usage.js";
import type { Interruption } from "./interruption.js";
import type { CellPlan, StepPlan } from "./plan.js";
import { keyOf, keysAlong, type Path, type Resumption, type StepResult } from "./result.js";

export type Awaitable<T> = T | Promise<T>;

/** All that the step logic needs from the world. The logic itself has no clock, timer or I/O. */
export interface Engine {
  /** In milliseconds, from any origin. */
  now(): number;
  /** Gives a function that calls the action off. */
  after(ms: number, action: () => void): () => void;
  callCell(plan: CellPlan, input: Data, context: CellContext): unknown;
  /** True where `callCell` gives a result that has been through the post-interceptors. */
  readonly reviewsResults?: boolean;
  callFunction(name: string, ...args: unknown[]): unknown;
  /** Makes attempts at a step under its `:resilience`. */
  withPolicies(plan: StepPlan, scope: Scope, attempt: Attempt): Promise<StepResult>;
  /** Wraps each step whole, where something watches them. */
  readonly around?: (
    plan: StepPlan,
    run: Run,
    step: () => Awaitable<StepResult>,
  ) => Awaitable<StepResult>;
}

export type Attempt = (scope: Scope) => Awaitable<StepResult>;

/** Performs a step of any kind. A join and a workflow, which hold other steps, are handed this. */
export type Perform = (
  plan: StepPlan,
  view: View,
  scope: Scope,
  resumption?: Resumption,
) => Awaitable<StepResult>;

/** Keeps something in step with a run: its transactions, or the record of its progress. */
export interface Keeper {
  /** Wraps each step whole. */
  around(
    plan: StepPlan,
    scope: Scope,
    step: Attempt,
    view: View,
    resumption?: Resumption,
  ): Awaitable<StepResult>;
  /** Called before a step is tried again. Gives the reason, if there is one, why it may not be. */
  startOver(plan: StepPlan, scope: Scope): Promise<string | undefined>;
}

/** One call of `run` or `resume`. */
export interface Run extends Required<Pick<RunOptions, "graceMs" | "maxSteps" | "traceLimit">> {
  readonly engine: Engine;
  readonly masker: Masker;
  readonly onStep: RunOptions["onStep"];
  /** Outermost first. Most runs have none. */
  readonly keepers?: readonly Keeper[];
  /** The waiting steps that a resume is for. Others go on waiting. */
  readonly served?: readonly Path[];
  /** Where this holds between two outermost steps, or two items of one, the walk halts before the second. */
  readonly isBreakDue?: () => boolean;
  stepsTaken: number;
  strays?: Set<Stray>;
  usage?: Usage;
}

/** Cells that answer at once would otherwise keep timers and signals from ever being heard. */
const STEPS_BETWEEN_YIELDS = 4096;

/** Counts a step that is about to begin. Now and then it gives a promise, which is to be awaited. */
export function countStep(run: Run): Promise<void> | undefined {
  if (++run.stepsTaken % STEPS_BETWEEN_YIELDS !== 0) return undefined;
  return new Promise((resolve) => run.engine.after(0, resolve));
}

const servedKeys = new WeakMap<readonly Path[], ReadonlySet<string>>();

/** Whether the resume is for the waiting step at this path, or for one inside it. */
export function isServed({ served }: Run, path: Path): boolean {
  if (!served) return true;
  const keys = servedKeys.get(served) ?? new Set(served.flatMap(keysAlong));
  servedKeys.set(served, keys);
  return keys.has(keyOf(path));
}

/** A call that was interrupted, and has yet to end. */
export interface Stray {
  readonly path: Path;
  /** Never rejects. */
  readonly ended: Promise<unknown>;
  /** By the engine's clock. From then on, nothing waits for it. */
  readonly deadline: number;
}

/** What a step is performed under. */
export interface Scope {
  readonly run: Run;
  readonly interruption: Interruption;
  /** The failure that led to this step. */
  readonly error: Failure | undefined;
  /** Present under a cell that has a prompt. */
  readonly meter?: Meter;
}
