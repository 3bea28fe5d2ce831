import { rmSync } from "node:fs";
import { join } from "node:path";
import { stageAfter } from "../../gate/check.js";
import { withCleanCheckout } from "../../gate/checkout.js";
import { PACKAGE_CHECK, packageAdvice } from "../../gate/checks/imports.js";
import { readPlan, type Plan } from "../../gate/checks/plan.js";
import { failingIn } from "../../gate/checks/red.js";
import { runTestsOf } from "../../gate/checks/tests.js";
import { runChecks, type CheckedVerdict } from "../../gate/gate.js";
import { tidied, type TestRun } from "../../gate/runners/test-run.js";
import { excerptOf } from "../../gate/verdict.js";
import { pathsChangedBetween } from "../../git/trees.js";
import { NEW_CYCLE, ROLE_AT, type Cycle, type TurnStep } from "../../journal/cycle.js";
import type { Failure } from "../../journal/events.js";
import { PHASE_OF } from "../../journal/roles.js";
import { planFileOf } from "../../project/cell-files.js";
import { counted } from "../../syntax/words.js";
import { assign } from "../assign.js";
import { loggerOf } from "../cell-log.js";
import type { AgentResult, Job } from "../job.js";
import { proposeLessons, reflectOn } from "../reflection.js";
import type { CycleMail } from "./mail.js";
import {
  commitPlan,
  diffOf,
  headOf,
  mark,
  revert,
  saveDraft,
  treeWithCodeOf,
  type Draft,
  type Trees,
} from "./phase-commits.js";

const LONGEST_ERROR = 1500;

export interface Kept {
  readonly kind: "kept";
  /** The commit that the turn began on. */
  readonly from: string;
  /** The worker's last words. */
  readonly words?: string;
  readonly plan?: Plan;
  /** The tests that now fail, after a tester. */
  readonly failing?: string;
  /** What a coder changed. */
  readonly diff?: string;
}

export type TurnEnd =
  | Kept
  | { readonly kind: "reverted"; readonly failure: Failure; readonly trees: Trees }
  | { readonly kind: "stopped" | "blocked"; readonly message: string };

/** A turn whose worker has stopped, as the gate found it. */
interface Judged extends CheckedVerdict {
  /** After the tester's turn: the tests that fail, with their errors. Absent where none does. */
  readonly failing?: string;
  readonly step: TurnStep;
  readonly attempt: number;
  readonly agentResult: AgentResult;
  readonly draft: Draft;
  readonly plan?: Plan;
}

export function cycleOf({ context, cell }: Job): Cycle {
  return context.journal.read().jobOf(cell.id)?.cycle ?? NEW_CYCLE;
}

export function moveCycle({ context, cell }: Job, changes: Partial<Cycle>): void {
  context.journal.append({ type: "cycle", cell: cell.id, changes });
}

/** Takes the turns of one job. A turn that a crash cut short is taken up where it was. */
export class Turns {
  private readonly testRuns = new Map<string, TestRun>();
  private readonly say: (text: string) => void;

  constructor(
    private readonly job: Job,
    private readonly mail: CycleMail,
  ) {
    this.say = loggerOf(job.context, job.cell.id, "launcher");
  }

  /** `known` is why the code that the cell started with does not pass. */
  async take(step: TurnStep, known?: Failure): Promise<TurnEnd> {
    const { job } = this;
    const { turn, reverts } = cycleOf(job);
    const attempt = reverts + 1;
    const from = turn?.from ?? (await headOf(job));
    // The collecting branch may have moved since the turn began.
    const opening = await treeWithCodeOf(job, from);
    const isArchitect = ROLE_AT[step] === "architect";

    let agentResult: AgentResult = {};
    // A plan is in no commit, so an architect that was cut short starts again.
    if (isArchitect || !turn?.isOver) {
      moveCycle(job, { turn: { from, isOver: false } });
      agentResult = await this.assign(step, attempt, known);
      if (agentResult.stopped !== undefined)
        return { kind: "stopped", message: agentResult.stopped };
      moveCycle(job, { turn: { from, isOver: true } });
    }

    job.context.journal.append({ type: "phase", cell: job.cell.id, phase: "gate", attempt });
    const planning = isArchitect ? takePlan(job) : {};
    const draft = await saveDraft(job, { from, opening });
    const ruling = await this.judge(step, draft.trees, planning.failure);
    return this.settle({ ...ruling, step, attempt, agentResult, draft, plan: planning.plan });
  }

  /** The gate, for one role's part. Like the whole gate, it takes no worker's word. */
  private async judge(
    step: TurnStep,
    { from, to }: Trees,
    planFailure?: Failure,
  ): Promise<CheckedVerdict & Pick<Judged, "failing">> {
    if (step === "blue" && from === to) return { warnings: [], warningsOnCode: [], checks: [] };
    const { context, cell, change, contractChange } = this.job;
    const mayDropTests =
      (change ?? contractChange ?? context.journal.read().jobOf(cell.id)?.crossCheck) !== undefined;
    const turn = { role: ROLE_AT[step], planFailure, mayDropTests, testRuns: this.testRuns };
    const attempt = { repository: context.repository, start: from, commit: to, turn };
    return withCleanCheckout(context, to, async (checkout) => {
      const submission = { ...checkout, cell, stage: stageAfter(step), attempt };
      const verdict = await runChecks(submission);
      if (verdict.failure || step !== "red") return verdict;
      const failing = failingIn(await runTestsOf(submission)).map(({ name, error = "" }) => {
        return `${name}\n${tidied(`${error}\n`, checkout.folder).slice(0, LONGEST_ERROR)}`;
      });
      return { ...verdict, failing: failing.join("\n\n") || undefined };
    });
  }

  private async assign(step: TurnStep, attempt: number, known?: Failure): Promise<AgentResult> {
    const { job } = this;
    const { built, left, reverted } = cycleOf(job);
    const lastRefusal = job.context.journal.read().jobOf(job.cell.id)?.failure;
    return assign(job, attempt, reverted ? lastRefusal : known, {
      ...{ step, built, left },
      handoff: this.mail.handoffTo(ROLE_AT[step]),
      revertedDiff: reverted ? await diffOf(job, reverted) : undefined,
    });
  }

  private async settle(judged: Judged): Promise<TurnEnd> {
    const { job } = this;
    const { step, draft, agentResult, plan, failing, failure, checks, warnings } = judged;
    if (failure?.check === PACKAGE_CHECK)
      return { kind: "blocked", message: packageAdvice(failure) };
    job.context.journal.append({ type: "judged", cell: job.cell.id, checks, warnings, failure });
    proposeLessons(job, agentResult.closing, !failure);
    if (failure) return this.undo(judged, failure);
    await (plan ? this.keepPlan(plan) : this.keep(judged));
    const diff = step === "green" ? await diffOf(job, draft.trees) : undefined;
    return {
      kind: "kept",
      from: draft.from,
      words: agentResult.closing?.words,
      plan,
      failing,
      diff,
    };
  }

  private async keep({ step, draft, failing, agentResult }: Judged): Promise<void> {
    const { context, cell } = this.job;
    if (draft.trees.from === draft.trees.to) {
      this.say(`the ${ROLE_AT[step]} left it as it is`);
      return;
    }
    const name = step === "red" && failing === undefined ? "COVERED" : markOf(step);
    const subject = `[${name}] ${this.title()}`;
    const agent = context.journal.read().jobOf(cell.id)?.history.at(-1)?.agent;
    const body = [agentResult.closing?.words, `By the ${ROLE_AT[step]}, ${agent}.`];
    await mark(this.job, draft, { subject, body });
    this.say(subject);
  }

  private async keepPlan({ behaviours, contractChange }: Plan): Promise<void> {
    const subject = contractChange
      ? "[PLAN] Propose a change of contract"
      : `[PLAN] List ${counted(behaviours.length, "behaviour")}`;
    const body = [contractChange ?? behaviours.map(({ title }) => `- ${title}`).join("\n")];
    // The commit changes the tests, and after a crash that must not be laid at the architect's door.
    moveCycle(this.job, { turn: null });
    await commitPlan(this.job, cycleOf(this.job).beforeTest, { subject, body });
    this.say(subject);
  }

  private async undo(
    { step, attempt, agentResult, draft }: Judged,
    refusal: Failure,
  ): Promise<TurnEnd> {
    const { job } = this;
    const { context, cell } = job;
    const { trees } = draft;
    const summary = [refusal.summary, agentResult.remark].filter(Boolean).join(" ");
    const failure = { ...refusal, summary };
    const message = { subject: `${markOf(step)}: ${this.title()}`, body: [summary] };
    const commit = trees.from === trees.to ? undefined : await revert(job, draft, message);
    const changed =
      ROLE_AT[step] === "architect"
        ? undefined
        : await pathsChangedBetween(context.repository, trees.from, trees.to);
    const reflection = reflectOn(job, { failure, changed, closing: agentResult.closing });
    context.journal.append({ type: "refused", cell: cell.id, attempt, failure, reflection });
    const kept = commit ? ` "git show ${commit.slice(0, 12)}" has the attempt.` : "";
    this.say(`[REVERT] ${markOf(step)}, by ${failure.check}: ${summary}${kept}`);
    for (const line of excerptOf(failure)) this.say(`  ${line}`);
    return { kind: "reverted", failure, trees };
  }

  private title(): string {
    return cycleOf(this.job).left[0]?.title ?? "The plan";
  }
}

function markOf(step: TurnStep): string {
  return step.startsWith("mend") ? "MEND" : PHASE_OF[ROLE_AT[step]].toUpperCase();
}

/** Reads the architect's file, and removes it. */
function takePlan({ cell, worktree }: Job): ReturnType<typeof readPlan> {
  const planning = readPlan(cell, worktree.folder);
  rmSync(join(worktree.folder, planFileOf(cell)), { force: true, recursive: true });
  return planning;
}
