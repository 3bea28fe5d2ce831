import { START } from "../../manifest/workflow.js";
import { messageOf, type Data } from "../data.js";
import { ResumeError } from "../errors.js";
import { HALTED_RUN_VERSION, readHaltedRun, unsavableKeys } from "../halts/halted-run.js";
import { digestOfPlan, misfitAhead } from "../halts/remaining-steps.js";
import type { RunStore } from "../halts/store.js";
import { admitResume, changed, waitsAt } from "../halts/waiting.js";
import { Masker } from "../secrets/masker.js";
import type { Run } from "../steps/engine.js";
import { admitInput } from "../steps/input.js";
import { cancellation, Interruption } from "../steps/interruption.js";
import type { Plan } from "../steps/plan.js";
import { failed, interrupted, placeIn, type Position } from "../steps/result.js";
import { perform } from "../steps/step.js";
import { walk, type Ending } from "../steps/walk.js";
import type { CompiledWorkflow, Failure, RunOptions, RunResult, Supplies } from "../types.js";
import { usageIn } from "../usage.js";
import { LocalEngine, type Code, type Observers } from "./engine.js";
import { ResourceError, type Lease, type Resources } from "./resources.js";
import { bind } from "./supplies.js";
import { inRunSpan, traceFileWriter, type RunListener } from "./tracing.js";

/** One stretch of a run, from its start or a halt to an ending. */
interface Segment {
  readonly id: string;
  /** How often the run has halted so far. */
  readonly revision: number;
  readonly from: Position;
  readonly input?: Data;
}

type Options = RunOptions & Pick<Run, "masker">;

/** Puts resources, cancellation and the store around the step logic. */
export class Runner implements CompiledWorkflow {
  readonly id: string;
  private readonly code: Code;
  private readonly resources: Resources;
  private readonly listener: RunListener | undefined;
  private readonly digest: string;

  /** Throws a CompileError where the plan needs something that is not supplied. */
  constructor(
    private readonly plan: Plan,
    supplies: Supplies,
    private readonly store: RunStore,
    private readonly observers: Observers = {},
  ) {
    ({ code: this.code, resources: this.resources } = bind(plan, supplies));
    this.id = plan.workflow.id;
    this.digest = digestOfPlan(plan);
    this.listener = traceFileWriter(this.id);
  }

  readonly run = (input: Data, options: RunOptions = {}): Promise<RunResult> =>
    this.runAs(crypto.randomUUID(), input, options);

  /** For a caller that must know the run's id before it ends. */
  runAs(id: string, input: Data, options: RunOptions): Promise<RunResult> {
    return this.observed((masker) => this.start(id, input, { ...options, masker }));
  }

  readonly resume = (id: string, input: Data = {}, options: RunOptions = {}): Promise<RunResult> =>
    this.observed((masker) => this.goOn(id, input, { ...options, masker }));

  readonly close = (): Promise<void> => this.resources.close();

  private observed(work: (masker: Masker) => Promise<RunResult>): Promise<RunResult> {
    const { listener, observers } = this;
    const masker = new Masker(this.plan.secrets);
    const masked = (): Promise<RunResult> => work(masker).then((result) => masker.result(result));
    const running = observers.tracer ? inRunSpan(observers.tracer, this.id, masked) : masked();
    if (!listener) return running;
    return running.then((result) => {
      listener(result, masker);
      return result;
    });
  }

  private async start(id: string, input: Data, options: Options): Promise<RunResult> {
    const { data, failure } = admitInput(this.plan, input);
    if (failure) return { id, status: "failed", data, trace: [], error: failure };
    const from = { at: START, data, trace: [] };
    const lease = this.resources.standingLease ?? (await this.lease());
    if (lease instanceof ResourceError) return notStarted(id, from, lease);
    return await this.runSegment({ id, revision: 0, from }, lease, options);
  }

  private async goOn(id: string, given: Data, options: Options): Promise<RunResult> {
    const saved = readHaltedRun(id, await this.store.load(id));
    if (saved.workflow !== this.id) {
      const { named } = this.plan;
      throw new ResumeError(
        "unknown-run",
        `The run ${id} is of ${named(saved.workflow)}, not ${named(this.id)}.`,
      );
    }
    const { position: from, revision } = saved;
    const input = admitResume(this.plan, from, given);
    const misfit = saved.digest === this.digest ? undefined : misfitAhead(this.plan, from, input);
    if (misfit !== undefined) throw changed(misfit);
    if (options.signal?.aborted) {
      const { failure } = interrupted(
        placeIn(this.plan, from.at),
        cancellation(options.signal.reason),
      );
      return { id, status: "failed", data: from.data, trace: from.trace, error: failure };
    }
    if (!(await this.store.claim(id, revision))) {
      throw new ResumeError("already-resumed", `The run ${id} has been resumed by another caller.`);
    }
    const lease = await this.lease();
    if (lease instanceof ResourceError) {
      await this.store.save(saved);
      return notStarted(id, from, lease);
    }
    let result: RunResult | undefined;
    try {
      result = await this.runSegment({ id, revision, from, input }, lease, options);
      return result;
    } finally {
      if (result?.status !== "halted") await this.store.remove(id);
    }
  }

  private lease(): Promise<Lease | ResourceError> {
    return this.resources.lease().catch(asResourceError);
  }

  private async runSegment(
    segment: Segment,
    lease: Lease,
    { masker, ...options }: Options,
  ): Promise<RunResult> {
    const { signal, onStep, graceMs = 0, maxSteps = 100_000, traceLimit = 10_000 } = options;
    const engine = new LocalEngine(this.code, lease.values, this.observers);
    const usage = usageIn(segment.from.trace);
    const run: Run = {
      engine,
      masker,
      onStep,
      graceMs,
      maxSteps,
      traceLimit,
      stepsTaken: 0,
      usage,
    };
    const interruption = new Interruption(signal !== undefined);
    const cancel = (): void => interruption.interrupt(cancellation(signal?.reason));
    if (signal?.aborted) cancel();
    signal?.addEventListener("abort", cancel);

    let ending: Ending;
    try {
      ending = await walk(
        perform,
        this.plan,
        segment.from,
        { run, interruption, error: undefined },
        segment.input,
      );
    } catch (error) {
      interruption.interrupt(cancellation(error));
      await lease.release("failed").catch(asResourceError);
      throw error;
    } finally {
      signal?.removeEventListener("abort", cancel);
    }
    if (ending.status === "halted") ending = await this.save(segment, ending);
    if (lease !== this.resources.standingLease) ending = await this.release(segment, lease, ending);
    const result = this.resultOf(segment.id, ending);
    return run.usage ? { ...result, usage: run.usage } : result;
  }

  /** Before the resources close, so that a run that cannot be saved commits nothing. */
  private async save(
    { id, revision }: Segment,
    ending: Ending & { status: "halted" },
  ): Promise<Ending> {
    const { position } = ending;
    const notSaved = (why: string, details: { keys?: string[]; cause?: unknown }): Ending => {
      const what = `halted, but the run cannot be saved: ${why}`;
      const { failure } = failed(placeIn(this.plan, position.at), "not-saved", what, details);
      return { ...ending, status: "failed", failure };
    };
    const unsavable = unsavableKeys(position);
    if (unsavable.size > 0) {
      const reasons = [...unsavable].map(
        ([key, culprit]) => `${this.plan.named(key)} holds ${culprit}`,
      );
      return notSaved(`${reasons.join("; ")}, which JSON cannot`, { keys: [...unsavable.keys()] });
    }
    try {
      const header = { version: HALTED_RUN_VERSION, id, workflow: this.id, revision: revision + 1 };
      await this.store.save({ ...header, digest: this.digest, position });
      return ending;
    } catch (cause) {
      return notSaved(messageOf(cause), { cause });
    }
  }

  private async release({ id, from }: Segment, lease: Lease, ending: Ending): Promise<Ending> {
    const error = await lease.release(ending.status).catch(asResourceError);
    if (!error || ending.status === "failed") return ending;
    if (ending.status === "halted") await this.store.remove(id);
    const failure = resourceFailure(ending.trace.at(-1)?.cell ?? from.at, error);
    return { ...ending, status: "failed", failure };
  }

  private resultOf(id: string, ending: Ending): RunResult {
    const { data, trace } = ending;
    switch (ending.status) {
      case "completed":
        return { id, status: "completed", data, trace };
      case "halted":
        return { id, status: "halted", data, trace, waiting: waitsAt(this.plan, ending.position) };
      case "failed":
        return { id, status: "failed", data, trace, error: ending.failure };
    }
  }
}

function asResourceError(error: unknown): ResourceError {
  if (error instanceof ResourceError) return error;
  throw error;
}

function notStarted(id: string, { at, data, trace }: Position, error: ResourceError): RunResult {
  return { id, status: "failed", data, trace, error: resourceFailure(at, error) };
}

function resourceFailure(at: string, { message, cause }: ResourceError): Failure {
  return { kind: "resource", message, cell: at, path: [at], keys: [], cause };
}
