import { START } from "../../manifest/workflow.js";
import type { Data } from "../data.js";
import { ResumeError } from "../errors.js";
import { admitResume } from "../halts/admission.js";
import type { SavedRun } from "../halts/halted-run.js";
import { Hold, loadFreeRun } from "../halts/hold.js";
import { isResumable, withStepsNamed } from "../halts/progress.js";
import { digestOfPlan, misfitAhead } from "../halts/remaining-steps.js";
import type { RunStore } from "../halts/store.js";
import { changed } from "../halts/waiting.js";
import { Masker } from "../secrets/masker.js";
import { admitInput } from "../steps/input.js";
import { cancellation } from "../steps/interruption.js";
import type { Plan } from "../steps/plan.js";
import { withResultDates } from "../steps/result-dates.js";
import { interrupted, placeIn, type Position } from "../steps/result.js";
import type { CompiledWorkflow, ResumeOptions, RunOptions, RunResult, Supplies } from "../types.js";
import type { Observers } from "./engine.js";
import { RunResources } from "./run-resources.js";
import { resourceFailure, Segment, type Compiled } from "./segment.js";
import { bind } from "./supplies.js";
import { inRunSpan, traceFileWriter, type RunListener } from "./tracing.js";

/** Starts and resumes the runs of one workflow, in this process. */
export class Runner implements CompiledWorkflow {
  readonly id: string;
  private readonly compiled: Compiled;
  private readonly resources: RunResources;
  private readonly listener: RunListener | undefined;

  /** Throws a CompileError where the plan needs something that is not supplied. */
  constructor(
    private readonly plan: Plan,
    supplies: Supplies,
    store: RunStore,
    private readonly observers: Observers = {},
  ) {
    this.compiled = { plan, ...bind(plan, supplies), store, observers };
    this.resources = new RunResources(plan, supplies.resources ?? {}, this.compiled.resources);
    this.id = plan.workflow.id;
    this.listener = traceFileWriter(this.id);
  }

  readonly run = (input: Data, options: RunOptions = {}): Promise<RunResult> =>
    this.runAs(crypto.randomUUID(), input, options);

  /** For a caller that must know the run's id before it ends. */
  runAs(id: string, input: Data, options: RunOptions): Promise<RunResult> {
    return this.observed((masker) => this.start(id, input, options, masker));
  }

  readonly resume = (
    id: string,
    input: Data = {},
    options: ResumeOptions = {},
  ): Promise<RunResult> => this.observed((masker) => this.goOn(id, input, options, masker));

  readonly close = (): Promise<void> => this.compiled.resources.close();

  private observed(work: (masker: Masker) => Promise<RunResult>): Promise<RunResult> {
    const { listener, observers } = this;
    const masker = observers.masker ?? new Masker(this.plan.secrets);
    const masked = (): Promise<RunResult> =>
      work(masker).then((result) => withResultDates(this.plan, masker.result(result)));
    const running = observers.tracer ? inRunSpan(observers.tracer, this.id, masked) : masked();
    if (!listener) return running;
    return running.then((result) => {
      listener(result, masker);
      return result;
    });
  }

  private async start(
    id: string,
    input: Data,
    options: RunOptions,
    masker: Masker,
  ): Promise<RunResult> {
    const { data, failure } = admitInput(this.plan, input);
    if (failure) return { id, status: "failed", data, trace: [], error: failure };
    const from = { at: START, data, trace: [] };
    const resources = this.resources.with(options.resources);
    if (typeof resources === "string") return unsupplied(id, from, resources);
    return await new Segment({ ...this.compiled, resources }, id, from).run(options, masker);
  }

  private async goOn(
    id: string,
    input: Data,
    options: ResumeOptions,
    masker: Masker,
  ): Promise<RunResult> {
    const { plan, store } = this.compiled;
    const saved = await loadFreeRun(store, id);
    this.checkResumable(saved);
    const { position: from } = saved;
    const unfinished = admitResume(plan, from, { input, at: options.at }, saved.unfinished);
    const isSame = saved.digest === digestOfPlan(plan);
    const misfit = isSame ? undefined : misfitAhead(plan, from, unfinished.input);
    if (misfit !== undefined) {
      throw changed(masker.learnFrom(from).learn(unfinished.input).message(misfit));
    }
    if (options.signal?.aborted) {
      const { failure } = interrupted(placeIn(plan, from.at), cancellation(options.signal.reason));
      const { data, trace } = from;
      return { id, status: "failed", data, trace, error: failure, resumable: true };
    }
    const resources = this.resources.with(options.resources);
    if (typeof resources === "string")
      return { ...unsupplied(id, from, resources), resumable: true };
    const hold = await Hold.take(store, saved, unfinished);
    try {
      this.observers.onResume?.(from.trace, unfinished.input);
      const result = await new Segment({ ...this.compiled, resources }, id, from, hold).run(
        options,
        masker,
      );
      const known = result.status === "failed" ? hold.remains : unfinished;
      return withStepsNamed(await leave(hold, result), known);
    } catch (error) {
      await hold.letGo();
      throw error;
    }
  }

  private checkResumable({ id, workflow, isUnconfirmed }: SavedRun): void {
    const { named } = this.plan;
    if (workflow !== this.id) {
      const message = `The run ${id} is of ${named(workflow)}, not ${named(this.id)}.`;
      throw new ResumeError("unknown-run", message);
    }
    if (!isUnconfirmed) return;
    const why = "the commit of its first steps is under way, or was cut off";
    throw new ResumeError("unknown-run", `The run ${id} has not halted: ${why}.`);
  }
}

function unsupplied(
  id: string,
  { at, data, trace }: Position,
  message: string,
): RunResult & { status: "failed" } {
  return { id, status: "failed", data, trace, error: resourceFailure(at, { message }) };
}

/** Removes a run that is over, and leaves any other for its next resume. */
async function leave(hold: Hold, result: RunResult): Promise<RunResult> {
  if (result.status === "failed" && isResumable(result.error)) {
    await hold.letGo();
    return { ...result, resumable: true };
  }
  if (result.status === "halted") return result;
  // The result stands. Another resume would come to the same one, and take no step.
  await hold.remove().catch(() => hold.letGo());
  return result;
}
