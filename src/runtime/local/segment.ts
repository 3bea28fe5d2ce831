import { messageOf } from "../data.js";
import { storedFormOf, unsavableKeys } from "../halts/halted-run.js";
import type { Hold } from "../halts/hold.js";
import { isResumable, Progress } from "../halts/progress.js";
import { digestOfPlan } from "../halts/remaining-steps.js";
import type { RunStore } from "../halts/store.js";
import { awaitStrays, waitsAt } from "../halts/waiting.js";
import type { Masker } from "../secrets/masker.js";
import type { Run, Scope } from "../steps/engine.js";
import { cancellation, Interruption, LEAST_PATIENCE_MS } from "../steps/interruption.js";
import type { Plan } from "../steps/plan.js";
import { failed, placeIn, type Position } from "../steps/result.js";
import { perform } from "../steps/step.js";
import { haveStopped } from "../steps/strays.js";
import { completion, walk, type Ending } from "../steps/walk.js";
import type { Failure, ResumeOptions, RunResult } from "../types.js";
import { usageIn } from "../usage.js";
import { LocalEngine, type Code, type Observers } from "./engine.js";
import { ResourceError, type Lease, type Resources } from "./resources.js";
import { Transactions } from "./transactions.js";

/** What all runs of one compiled workflow share. */
export interface Compiled {
  readonly plan: Plan;
  readonly code: Code;
  readonly resources: Resources;
  readonly store: RunStore;
  readonly observers: Observers;
}

/** One stretch of a run, from its start or a halt to an ending. */
export class Segment {
  private transactions: Transactions | undefined;
  private progress: Progress | undefined;

  constructor(
    private readonly compiled: Compiled,
    private readonly id: string,
    private readonly from: Position,
    /** Present in a resume. */
    private readonly hold?: Hold,
  ) {}

  async run(options: ResumeOptions, masker: Masker): Promise<RunResult> {
    const { from, hold } = this;
    const { plan, resources } = this.compiled;
    const lease = resources.standingLease ?? (await resources.lease().catch(asResourceError));
    if (lease instanceof ResourceError) {
      return this.resultOf({ ...from, status: "failed", failure: resourceFailure(from.at, lease) });
    }
    const { signal, graceMs: patienceMs = LEAST_PATIENCE_MS } = options;
    const scope = this.scopeOf(lease, options, masker);
    const { run, interruption } = scope;
    // A cell of a resume that finishes meanwhile is saved, and so is not run again.
    const patience = hold && { isPatient: true, patienceMs };
    const cancel = (): void =>
      interruption.interrupt({ ...cancellation(signal?.reason), ...patience });
    if (signal?.aborted) cancel();
    signal?.addEventListener("abort", cancel);

    let ending: Ending;
    try {
      ending = await walk(perform, plan, from, scope, hold?.unfinished.input);
      if (hold || ending.status === "halted") await awaitStrays(plan, ending, scope);
      const passedOver = this.progress?.outdated.passedOver()?.failure;
      if (passedOver && (ending.status !== "failed" || !isResumable(ending.failure))) {
        ending = failedWith(ending, passedOver);
      }
      const refusal = this.transactions && (await this.transactions.refusal(scope));
      if (refusal && ending.status !== "failed") ending = failedWith(ending, refusal);
    } catch (error) {
      interruption.interrupt(cancellation(error));
      await haveStopped([], scope, hold || this.transactions ? LEAST_PATIENCE_MS : 0);
      await lease.release("failed").catch(asResourceError);
      throw error;
    } finally {
      signal?.removeEventListener("abort", cancel);
    }
    if (ending.status === "halted") ending = await this.halt(ending, lease);
    else if (lease !== resources.standingLease) ending = await this.release(ending, lease);
    const result = this.resultOf(ending);
    return run.usage ? { ...result, usage: run.usage } : result;
  }

  private scopeOf(lease: Lease, options: ResumeOptions, masker: Masker): Scope {
    const { hold } = this;
    const { plan, code, resources, observers } = this.compiled;
    const { signal, onStep, graceMs = 0, maxSteps = 100_000, traceLimit = 10_000 } = options;
    const interruption = new Interruption(signal !== undefined || hold !== undefined);
    if (resources.hasTransactions) this.transactions = new Transactions(resources, lease);
    const { transactions } = this;
    const progress =
      hold &&
      new Progress(
        plan,
        hold.unfinished.notes,
        hold,
        interruption,
        (step) => resources.transactionsOf(step),
        options.outdated,
      );
    this.progress = progress;
    const run: Run = {
      engine: new LocalEngine(code, lease.values, observers, transactions),
      masker,
      onStep,
      graceMs,
      maxSteps,
      traceLimit,
      keepers: (progress ?? transactions) && [progress, transactions].filter((it) => !!it),
      served: hold?.unfinished.served,
      stepsTaken: 0,
      usage: hold?.unfinished.usage ?? usageIn(this.from.trace),
    };
    return { run, interruption, error: undefined };
  }

  /**
   * The store and a transaction cannot commit as one. So the store is written first, to show that
   * it works, and again after the commit: a run never waits beyond steps that were rolled back.
   */
  private async halt(halted: Ending & { status: "halted" }, lease: Lease): Promise<Ending> {
    const { id, hold } = this;
    const { plan, store } = this.compiled;
    const digest = digestOfPlan(plan);
    const { position } = halted;
    const unsavable = unsavableKeys(position);
    if (unsavable.size > 0) {
      const reasons = [...unsavable].map(([key, culprit]) => `${plan.named(key)} holds ${culprit}`);
      const why = `${reasons.join("; ")}, which JSON cannot`;
      return this.release(this.notSaved(halted, why, { keys: [...unsavable.keys()] }), lease);
    }
    if (hold) {
      const ending = await this.release(halted, lease);
      return this.saving(ending, () => hold.halt({ digest, position }));
    }
    const run = { id, workflow: plan.workflow.id, revision: 1, digest, position };
    const isUnconfirmed = this.transactions?.isUsed;
    const saved = await this.saving(halted, () =>
      store.save(storedFormOf({ ...run, isUnconfirmed })),
    );
    const ending = await this.release(saved, lease);
    if (saved.status === "halted" && ending.status === "failed") await store.remove(id);
    return isUnconfirmed ? this.saving(ending, () => store.save(storedFormOf(run))) : ending;
  }

  private async release(given: Ending, lease: Lease): Promise<Ending> {
    const hold = this.transactions?.isUsed ? this.hold : undefined;
    const ending = hold
      ? await this.saving(given, () => hold.write({ kind: "committing" }))
      : given;
    // The commit stands. A note that the store has missed is saved with the run's ending.
    const onCommit = async (resource: string): Promise<void> =>
      this.hold?.write({ kind: "committed", resource }).catch(() => undefined);
    const error = await lease.release(ending.status, onCommit).catch(asResourceError);
    if (!error || ending.status === "failed") return ending;
    return failedWith(ending, resourceFailure(this.lastStepOf(ending), error));
  }

  /** Writes to the store, unless the run has failed already. */
  private async saving(ending: Ending, write: () => Promise<void>): Promise<Ending> {
    try {
      if (ending.status !== "failed") await write();
      return ending;
    } catch (cause) {
      return this.notSaved(ending, messageOf(cause), { cause });
    }
  }

  private notSaved(ending: Ending, why: string, details: Partial<Failure>): Ending {
    const where = placeIn(this.compiled.plan, this.lastStepOf(ending));
    const what = `${ending.status}, but the run cannot be saved: ${why}`;
    return failedWith(ending, failed(where, "not-saved", what, details).failure);
  }

  private lastStepOf({ trace }: Ending): string {
    return trace.at(-1)?.cell ?? this.from.at;
  }

  private resultOf(ending: Ending): RunResult {
    const { id } = this;
    const { data, trace } = ending;
    switch (ending.status) {
      case "completed":
        return completion(id, ending);
      case "halted": {
        const waiting = waitsAt(this.compiled.plan, ending.position);
        return { id, status: "halted", data, trace, waiting };
      }
      case "failed":
        return { id, status: "failed", data, trace, error: ending.failure };
    }
  }
}

function failedWith({ data, trace }: Ending, failure: Failure): Ending {
  return { status: "failed", data, trace, failure };
}

function asResourceError(error: unknown): ResourceError {
  if (error instanceof ResourceError) return error;
  throw error;
}

export function resourceFailure(
  at: string,
  { message, cause }: Pick<Error, "message" | "cause">,
): Failure {
  return { kind: "resource", message, cell: at, path: [at], keys: [], cause };
}
