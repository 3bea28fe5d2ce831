import { exitNamedBy } from "../../manifest/exits.js";
import { describeFaults, keysAtFault } from "../contract/shape.js";
import { Layer, merge, type Data } from "../data.js";
import type { Failure, RunResult, TraceEntry } from "../types.js";
import { abridgedEntry, FEWEST_WHOLE_STEPS, MOST_BYTES_OF_AN_OLD_STEP } from "./abridged-entry.js";
import { errorEdgeOf } from "./edges.js";
import { countStep, type Perform, type Run, type Scope } from "./engine.js";
import type { Plan, StepPlan } from "./plan.js";
import {
  entryOf,
  failed,
  interrupted,
  placeIn,
  summaryOf,
  type Completed,
  type Failed,
  type Pause,
  type Position,
  type Resumption,
  type StepResult,
} from "./result.js";

export type Ending = { readonly data: Data; readonly trace: readonly TraceEntry[] } & (
  | { readonly status: "completed"; readonly exit?: string }
  | { readonly status: "halted"; readonly position: Position }
  | { readonly status: "failed"; readonly failure: Failure }
);

/** The result of a run that has completed. */
export function completion(id: string, ending: Ending & { status: "completed" }): RunResult {
  const { status, exit, data, trace } = ending;
  return exit === undefined ? { id, status, data, trace } : { id, status, exit, data, trace };
}

/** Follows a workflow's edges from a position to an ending. `input` is that of a resume. */
export async function walk(
  perform: Perform,
  plan: Plan,
  from: Position,
  scope: Scope,
  input?: Data,
): Promise<Ending> {
  const { run } = scope;
  const walker = new Walker(plan, from, scope, input);
  run.masker.learnValid(from.data);
  if (input ?? from.trace.length > 0) run.masker.learnFrom({ input, trace: from.trace });
  for (;;) {
    const breather = countStep(run);
    if (breather) await breather;
    const started = walker.startStep(perform);
    const result = started instanceof Promise ? await started : started;
    const ending = walker.finishStep(run.masker.afterStep(result));
    if (ending) return ending;
    if (plan.path.length === 0 && run.isBreakDue?.()) return walker.halt();
  }
}

/** For a step that has been counted. */
export function refusalToBegin(step: StepPlan, { run, interruption }: Scope): Failed | undefined {
  if (interruption.reason) return interrupted(step, interruption.reason);
  if (run.stepsTaken <= run.maxSteps) return undefined;
  return failed(step, "step-limit", `would pass the limit of ${run.maxSteps} steps`);
}

/** Owns one workflow's map and trace. The map is changed in place, and only between steps. */
class Walker {
  private readonly run: Run;
  private readonly data: Data;
  private readonly view: Layer;
  private readonly trace: TraceEntry[];
  private step: StepPlan;
  private scope: Scope;
  private resumption: Resumption | undefined;
  private spentBefore = 0;
  private began = 0;

  constructor(
    private readonly plan: Plan,
    { at, data, trace, error, pause }: Position,
    { run, interruption }: Scope,
    input?: Data,
  ) {
    this.run = run;
    // A saved position stays as it is, since a retry may resume from it again.
    this.data = input ? { ...data, ...(pause ? {} : input) } : data;
    this.view = new Layer(this.data);
    this.trace = [...trace];
    this.step = this.stepNamed(at);
    this.scope = { run, interruption, error };
    this.resumption = pause && { pause, input: input ?? {} };
    if (pause) this.spentBefore = this.trace.pop()?.ms ?? 0;
  }

  startStep(perform: Perform): StepResult | Promise<StepResult> {
    const { run, step, scope, resumption } = this;
    this.began = run.engine.now() - this.spentBefore;
    this.spentBefore = 0;
    this.resumption = undefined;
    return refusalToBegin(step, scope) ?? perform(step, this.view, scope, resumption);
  }

  finishStep(result: StepResult): Ending | undefined {
    switch (result.status) {
      case "completed": {
        if (result.target === undefined) {
          const what =
            result.label === undefined ? "no edge" : `no edge for ${this.plan.named(result.label)}`;
          const noEdge = failed(this.step, "no-edge", `has ${what}`);
          return this.finishStep({ ...noEdge, steps: result.steps, usage: result.usage });
        }
        // Before the merge, so that it holds the input as the cell had it.
        const failure = result.target === "error" ? this.errorEnding(result) : undefined;
        merge(this.data, result.changes);
        this.record(result, result.label, result.target);
        return failure ? this.fail(failure) : this.follow(result.target, result.label);
      }
      case "halted":
        this.record(result);
        return this.halt(result.pause, result.changes);
      case "failed": {
        const edge = this.scope.interruption.reason ? undefined : errorEdgeOf(this.step, result);
        this.record(result, edge?.label, edge?.target);
        if (!edge || edge.target === "error") return this.fail(result.failure);
        return this.follow(edge.target, edge.label, result.failure);
      }
    }
  }

  private follow(target: string, label?: string, error?: Failure): Ending | undefined {
    if (target === "end") return this.complete(target, this.exitOfPlainEnd(label));
    const exit = exitNamedBy(target, this.plan.workflow);
    if (exit !== undefined) return this.complete(target, exit);
    if (target === "halt") return this.halt();
    this.step = this.stepNamed(target);
    if (error !== this.scope.error) this.scope = { ...this.scope, error };
    return undefined;
  }

  private record(result: StepResult, label?: string, next?: string): void {
    const { trace, run } = this;
    const entry = entryOf(this.step.place, result, run.engine.now() - this.began, label, next);
    // Dropping in batches keeps the cost of a step constant.
    if (trace.push(entry) > 2 * run.traceLimit) this.latestTrace();
    const old = trace.length - 1 - Math.max(this.plan.steps.size, FEWEST_WHOLE_STEPS);
    const oldEntry = old < 0 ? undefined : trace[old];
    if (oldEntry) trace[old] = abridgedEntry(oldEntry, MOST_BYTES_OF_AN_OLD_STEP, run.masker);
    if (result.earlierMs === undefined) run.onStep?.(run.masker.told(entry));
  }

  private latestTrace(): TraceEntry[] {
    const excess = this.trace.length - this.run.traceLimit;
    if (excess > 0) this.trace.splice(0, excess);
    return this.trace;
  }

  /** The one that the last label names, else one that the data fits, else one to blame it by. */
  private exitOfPlainEnd(label?: string): string | undefined {
    const { outcomes, plainExits } = this.plan;
    if (label !== undefined && outcomes.has(label)) return label;
    const fits = (exit: string): boolean => outcomes.get(exit)?.read(this.view).faults.length === 0;
    return plainExits.find(fits) ?? plainExits[0];
  }

  private complete(target: string, exit?: string): Ending {
    const shape = exit === undefined ? this.plan.output : this.plan.outcomes.get(exit);
    const { data: output, faults = [] } = shape?.read(this.view) ?? {};
    if (faults.length === 0) {
      const data = output ? { ...this.data, ...output } : this.data;
      return { status: "completed", exit, data, trace: this.latestTrace() };
    }
    const end = placeIn(this.plan, target);
    const what = `was reached from ${this.plan.named(this.step.place.cell)} without the workflow's output`;
    const details = { keys: keysAtFault(faults) };
    return this.fail(
      failed(end, "workflow-output", `${what}: ${describeFaults(faults)}`, details).failure,
    );
  }

  halt(pause?: Pause, pending?: Data): Ending {
    const { data, step, scope } = this;
    const trace = this.latestTrace();
    const error = scope.error && summaryOf(scope.error);
    const position = { at: step.place.cell, data, trace, error, pause };
    return { status: "halted", data: { ...data, ...pending }, trace, position };
  }

  private fail(failure: Failure): Ending {
    return { status: "failed", data: this.data, trace: this.latestTrace(), failure };
  }

  private errorEnding({ label, changes: output }: Completed): Failure {
    const { step } = this;
    const { named } = this.plan;
    const input = step.kind === "cell" ? step.input.read(this.view).data : undefined;
    const cause = this.scope.error;
    const edge = label === undefined ? "its edge" : `the edge ${named(label)}`;
    const what = `took ${edge} to ${named("error")}${cause ? `, after ${cause.message}` : ""}`;
    return failed(step, "error-edge", what, { input, output, cause }).failure;
  }

  private stepNamed(name: string): StepPlan {
    const step = this.plan.steps.get(name);
    if (!step) throw new Error(`There is no step ${placeIn(this.plan, name).name}.`);
    return step;
  }
}
