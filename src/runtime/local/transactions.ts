import { inQuotes } from "../../syntax/spelling.js";
import { messageOf } from "../data.js";
import type { Attempt, Awaitable, Keeper, Scope } from "../steps/engine.js";
import { LEAST_PATIENCE_MS } from "../steps/interruption.js";
import type { CellPlan, StepPlan } from "../steps/plan.js";
import { failed, isWithin, type Failed, type StepResult } from "../steps/result.js";
import { haveStopped } from "../steps/strays.js";
import type { Failure, Undo } from "../types.js";
import type { Lease, Resources } from "./resources.js";

/** A step that is under way. */
interface OpenStep {
  /** The transactions that its cells have been given so far. */
  readonly used: Set<string>;
  readonly undos: Map<string, Undo>;
  /** Those from before it began, which its savepoints do not cover. */
  readonly earlier: readonly HalfStep[];
}

/** What a failed step left in a transaction. */
interface HalfStep {
  readonly plan: StepPlan;
  readonly resource: string;
  /** Goes on from the resource's name. */
  readonly why: string;
}

/** Keeps the halves of failed steps out of what one run commits. */
export class Transactions implements Keeper {
  private readonly open = new Map<StepPlan, OpenStep>();
  /** For each join, the end of the latest member's turn. */
  private readonly turns = new Map<string, Promise<unknown>>();
  private halves: HalfStep[] = [];
  private savepoints = 0;
  /** Whether any cell has been given a transaction. */
  isUsed = false;

  constructor(
    private readonly resources: Resources,
    private readonly lease: Lease,
  ) {}

  /** To be told of each call of a cell. */
  noteCall(cell: CellPlan): void {
    const names = this.resources.transactionsOf(cell);
    if (names.length === 0) return;
    this.isUsed = true;
    for (const [{ place }, { used }] of this.open) {
      if (isWithin(cell.place.path, place.path)) for (const name of names) used.add(name);
    }
  }

  around(plan: StepPlan, scope: Scope, step: Attempt): Awaitable<StepResult> {
    const names = this.resources.transactionsOf(plan);
    if (names.length === 0) return step(scope);
    if (!names.some((name) => this.resources.named(name)?.savepoint !== undefined)) {
      return this.whole(plan, scope, step);
    }
    // Members take turns, as going back to a savepoint would undo what another has done since.
    const join = JSON.stringify(plan.place.path.slice(0, -1));
    const take = (): Promise<StepResult> => this.whole(plan, scope, step);
    const turn = this.turns.get(join)?.then(take) ?? take();
    this.turns.set(join, turn);
    return turn;
  }

  async startOver(plan: StepPlan, scope: Scope): Promise<string | undefined> {
    if (!this.open.has(plan)) return undefined;
    const half = await this.undo(plan, scope);
    if (half) return `the resource ${inQuotes(half.resource)} ${half.why}`;
    return (await this.begin(plan))?.failure.message;
  }

  /** Why the run may not commit. It first waits for strays, which would write after a rollback. */
  async refusal(scope: Scope): Promise<Failure | undefined> {
    const [half] = this.halves;
    if (!half) return undefined;
    const waits = this.halves.map(({ plan }) =>
      haveStopped(plan.place.path, scope, LEAST_PATIENCE_MS),
    );
    await Promise.all(waits);
    const what = `failed, and the resource ${inQuotes(half.resource)} ${half.why}`;
    const end = this.resources.isBrought(half.resource)
      ? "So roll it back."
      : 'So it was closed as "failed", and nothing was committed.';
    return failed(half.plan, "resource", `${what}. ${end}`).failure;
  }

  private async whole(plan: StepPlan, scope: Scope, step: Attempt): Promise<StepResult> {
    try {
      const result = (await this.begin(plan)) ?? (await step(scope));
      if (result.status !== "failed") return result;
      return { ...result, isHalfDone: (await this.undo(plan, scope)) !== undefined };
    } finally {
      this.open.delete(plan);
    }
  }

  private async begin(plan: StepPlan): Promise<Failed | undefined> {
    const undos = new Map<string, Undo>();
    this.open.set(plan, { used: new Set(), undos, earlier: [...this.halves] });
    for (const name of this.resources.transactionsOf(plan)) {
      const definition = this.resources.named(name);
      if (!definition?.savepoint) continue;
      try {
        const savepoint = `step_${++this.savepoints}`;
        undos.set(name, await definition.savepoint(this.lease.values.get(name), savepoint));
      } catch (cause) {
        const why = `set no savepoint: ${messageOf(cause)}`;
        this.halves.push({ plan, resource: name, why });
        const what = `did not start, as the resource ${inQuotes(name)} ${why}`;
        return failed(plan, "resource", what, { cause });
      }
    }
    return undefined;
  }

  /** Takes back what a step has done. Gives what is left of it, if anything. */
  private async undo(plan: StepPlan, scope: Scope): Promise<HalfStep | undefined> {
    const step = this.open.get(plan);
    if (!step) return undefined;
    const isOwn = (half: HalfStep): boolean =>
      isWithin(half.plan.place.path, plan.place.path) && !step.earlier.includes(half);
    for (const resource of step.used) {
      const why = await obstacleToUndo(step.undos.get(resource), plan, scope);
      if (why !== undefined) this.halves.push({ plan, resource, why });
      else this.halves = this.halves.filter((half) => half.resource !== resource || !isOwn(half));
    }
    return this.halves.find(isOwn);
  }
}

async function obstacleToUndo(
  undo: Undo | undefined,
  { place }: StepPlan,
  scope: Scope,
): Promise<string | undefined> {
  if (!undo) return "cannot undo one step, as it has no savepoint function";
  if (!(await haveStopped(place.path, scope))) return "cannot undo a step that is still running";
  try {
    await undo();
    return undefined;
  } catch (error) {
    return `did not undo the step: ${messageOf(error)}`;
  }
}
