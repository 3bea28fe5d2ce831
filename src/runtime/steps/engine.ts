import type { Data, View } from "../data.js";
import { Masker } from "../secrets/masker.js";
import type { CellContext, Failure, RunOptions, Usage } from "../types.js";
import type { Meter } from "../usage.js";
import type { Interruption } from "./interruption.js";
import type { CellPlan, StepPlan } from "./plan.js";
import type { Resumption, StepResult } from "./result.js";

export type Awaitable<T> = T | Promise<T>;

/** All that the step logic needs from the world. The logic itself has no clock, timer or I/O. */
export interface Engine {
  /** In milliseconds, from any origin. */
  now(): number;
  /** Gives a function that calls the action off. */
  after(ms: number, action: () => void): () => void;
  callCell(plan: CellPlan, input: Data, context: CellContext): unknown;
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

/** One call of `run` or `resume`. */
export interface Run extends Required<Pick<RunOptions, "graceMs" | "maxSteps" | "traceLimit">> {
  readonly engine: Engine;
  readonly masker: Masker;
  readonly onStep: RunOptions["onStep"];
  stepsTaken: number;
  usage?: Usage;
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
