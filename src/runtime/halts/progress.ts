import type { View } from "../../manifest/evaluate.js";
import { messageOf } from "../data.js";
import { errorEdgeOf, isForgiven, targetOf } from "../steps/edges.js";
import type { Attempt, Keeper, Scope } from "../steps/engine.js";
import { LEAST_PATIENCE_MS, type Interruption } from "../steps/interruption.js";
import { templateOf } from "../steps/items.js";
import type { Plan, StepPlan } from "../steps/plan.js";
import { stepsWithin } from "../steps/planner.js";
import { keyOf, type Failed, type Resumption, type StepResult } from "../steps/result.js";
import { straysIn } from "../steps/strays.js";
import { packFailure, unpackFailure } from "../temporal/payload.js";
import type { Failure, ResumeOptions, RunResult, Usage } from "../types.js";
import { unsavableKeys } from "./halted-run.js";
import {
  branchAt,
  treeOf,
  type Branch,
  type Finish,
  type Note,
  type Outcome,
  type Unfinished,
  type Visit,
} from "./notes.js";
import { OutdatedSteps } from "./outdated.js";

/** Where a resume's notes go. */
export interface Notebook {
  /** Resolves once the notes would outlive the process. */
  write(...notes: Note[]): Promise<void>;
}

/** A workflow, a join or a list that is under way. */
interface Frame {
  readonly turns: readonly number[];
  /** How often it has taken each of its steps. */
  readonly counts: Map<string, number>;
}

const MOST_FAILURE_BYTES = 1_000_000;

/**
 * Notes each step of a resume as it begins and finishes. The next resume walks from the halt again,
 * and a step that had finished gives its outcome without being taken.
 */
export class Progress implements Keeper {
  private readonly earlier: Branch;
  private readonly frames = new Map<string, Frame>([[keyOf([]), { turns: [], counts: new Map() }]]);
  /** For each member of a join, whether it is optional. */
  private readonly members: ReadonlyMap<StepPlan, boolean>;
  private usage: Usage | undefined;
  readonly outdated: OutdatedSteps;
  /** True once a cell has been called: in a run without transactions, no finished step lies ahead. */
  hasCaughtUp = false;

  constructor(
    plan: Plan,
    earlier: readonly Note[],
    private readonly notebook: Notebook,
    /** That of the whole run, which stops where a note cannot be written. */
    private readonly interruption: Interruption,
    private readonly transactionsOf: (plan: StepPlan) => readonly string[] = () => [],
    choice?: ResumeOptions["outdated"],
  ) {
    this.earlier = treeOf(earlier);
    this.outdated = new OutdatedSteps(plan, earlier, choice);
    const members = stepsWithin(plan).flatMap((step) => (step.kind === "join" ? step.members : []));
    this.members = new Map(members.map(({ plan: member, optional }) => [member, optional]));
  }

  async around(
    plan: StepPlan,
    scope: Scope,
    step: Attempt,
    view: View,
    resumption?: Resumption,
  ): Promise<StepResult> {
    const visit = this.enter(plan);
    // A cell that halted is not called again.
    if (resumption?.pause.kind === "cell" && !plan.transforms) return step(scope);
    const { note } = branchAt(this.earlier, visit);
    if (note?.kind === "finished") {
      const known = resultOf(plan, note);
      const verdict = this.outdated.judge(plan, note, view);
      if (typeof verdict !== "string") return verdict;
      if (verdict === "keep" && (known.status !== "failed" || this.isHandled(plan, known))) {
        if (!this.members.has(templateOf(plan))) scope.run.stepsTaken--;
        return known;
      }
    }

    if (plan.kind === "cell") {
      this.hasCaughtUp = true;
      await this.write(scope, { kind: "began", ...visit });
    }
    const given = this.outdated.givenTo(plan, view);
    const wasCalledOff = scope.interruption.reason !== undefined;
    const began = scope.run.engine.now();
    const result = await step(scope);
    const ms = scope.run.engine.now() - began;
    if (
      result.status !== "failed" ||
      (!scope.interruption.reason && this.isHandled(plan, result))
    ) {
      const outcome = outcomeOf(result);
      // What a failed step did in a transaction is never committed.
      const uses = result.status === "failed" ? [] : this.transactionsOf(plan);
      if (result.status !== "failed" && (uses.length > 0 || !outcome)) {
        this.outdated.noteProvisional(Object.keys(result.changes));
      }
      await this.write(scope, outcome && { kind: "finished", ...visit, outcome, ms, uses, given });
    } else {
      const isOver = plan.kind === "cell" && (wasCalledOff || !wasCutOff(plan, result, scope));
      await this.write(scope, isOver ? { kind: "dropped", ...visit } : undefined);
    }
    return result;
  }

  /** A retry of a workflow or a join takes all of its steps anew, as it does in any run. */
  async startOver(plan: StepPlan, scope: Scope): Promise<undefined> {
    const { kind, place } = plan;
    const frame = this.frames.get(keyOf(place.path));
    if (kind === "cell" || !frame) return;
    const visit = { place, turns: frame.turns };
    frame.counts.clear();
    this.outdated.forget(plan);
    branchAt(this.earlier, visit).inner.clear();
    await this.write(scope, { kind: "dropped", ...visit });
  }

  private enter({ kind, place }: StepPlan): Visit {
    const outer = this.frames.get(keyOf(place.path.slice(0, -1)));
    // Its name, or for an item its index.
    const name = place.path.at(-1) ?? "";
    const turn = outer?.counts.get(name) ?? 0;
    outer?.counts.set(name, turn + 1);
    const turns = [...(outer?.turns ?? []), turn];
    if (kind !== "cell") this.frames.set(keyOf(place.path), { turns, counts: new Map() });
    return { place, turns };
  }

  private isHandled(plan: StepPlan, result: Failed): boolean {
    const optional = this.members.get(templateOf(plan));
    if (optional !== undefined) return optional && isForgiven(result);
    return (errorEdgeOf(plan, result)?.target ?? "error") !== "error";
  }

  private async write({ run: { usage } }: Scope, note?: Note): Promise<void> {
    const notes: Note[] = note ? [note] : [];
    if (usage && usage !== this.usage) notes.push({ kind: "used", usage });
    this.usage = usage;
    try {
      if (notes.length > 0) await this.notebook.write(...notes);
    } catch (cause) {
      const message = `was stopped, as the run cannot be saved: ${messageOf(cause)}`;
      const patience = { isPatient: true, patienceMs: LEAST_PATIENCE_MS };
      this.interruption.interrupt({ kind: "not-saved", message, cause, ...patience });
    }
  }
}

/** An edge to :error is the manifest's own ending. Any other failure can be tried again. */
export function isResumable({ kind }: Failure): boolean {
  return kind !== "error-edge";
}

/** Adds to a resume's result the steps that its caller must know of. */
export function withStepsNamed(
  result: RunResult,
  { cutOff, rolledBack }: Pick<Unfinished, "cutOff" | "rolledBack">,
): RunResult {
  const isRolledBack = result.status === "failed" && rolledBack.length > 0;
  return { ...result, ...(cutOff.length > 0 && { cutOff }), ...(isRolledBack && { rolledBack }) };
}

function wasCutOff({ place }: StepPlan, { failure }: Failed, scope: Scope): boolean {
  const ranOut = failure.kind === "timeout" || failure.policy === "timeout";
  return ranOut || !!scope.interruption.reason || straysIn(scope.run, place.path).length > 0;
}

/** Undefined where JSON cannot hold it. Such a cell stays begun, and so is named. */
function outcomeOf(result: StepResult): Outcome | undefined {
  const { steps, usage } = result;
  const data = result.status === "failed" ? {} : result.changes;
  const pause = result.status === "halted" ? result.pause : undefined;
  if (unsavableKeys({ at: "", data, trace: steps ?? [], pause }).size > 0) return undefined;
  if (result.status !== "failed") return result;
  const failure = packFailure(result.failure, MOST_FAILURE_BYTES);
  return { status: "failed", failure, member: result.member?.place.cell, steps, usage };
}

function resultOf(plan: StepPlan, { outcome, ms: earlierMs }: Finish): StepResult {
  if (outcome.status === "halted") return { ...outcome, earlierMs };
  if (outcome.status === "completed") {
    // The manifest may have been mended since.
    const { label, target } = outcome;
    return { ...outcome, label, target: targetOf(plan.step, label) ?? target, earlierMs };
  }
  const failure = unpackFailure(outcome.failure);
  // A step's own time-out is known by its very path.
  const path = keyOf(failure.path) === keyOf(plan.place.path) ? plan.place.path : failure.path;
  const members = plan.kind === "join" ? plan.members : [];
  const member = members.find((it) => it.plan.place.cell === outcome.member)?.plan;
  return { ...outcome, failure: { ...failure, path }, member, earlierMs };
}
