// Holds a cell that has passed the gate against a second worker's version, which is never merged.
import type { Agent } from "../../agents/agent.js";
import { compareCells, type Compared, type Disagreement } from "../../gate/behaviour/compare.js";
import { withCleanCheckout } from "../../gate/checkout.js";
import { runChecksWatchingPackages, type CheckedVerdict } from "../../gate/gate.js";
import { excerptOf } from "../../gate/verdict.js";
import { CROSS_CHECK, NEW_CROSS_CHECK, type CrossCheck } from "../../journal/cross-check.js";
import type { Failure } from "../../journal/events.js";
import { SECOND } from "../../journal/roles.js";
import { counted } from "../../syntax/words.js";
import { assignSecond } from "../assign.js";
import { loggerOf } from "../cell-log.js";
import type { Job } from "../job.js";
import { askWhichIsRight, disputeMessage, hasChosenFirst } from "./question.js";
import { removeSecondFolder, SecondFolder } from "./second-folder.js";

/** With neither, it is over, and the work goes on. */
export interface CrossCheckEnd {
  /** What the first worker is told for its extra turn. */
  readonly failure?: Failure;
  /** Why the cell stays pending. */
  readonly stopped?: string;
}

const DIFFERS =
  "But another worker wrote it from the same contract, and the two do not do the same with this input:";

export async function crossCheck(job: Job, commit: string): Promise<CrossCheckEnd> {
  const { context, cell, launch } = job;
  const scope = launch.crossCheckOf(cell.id);
  const agent = launch.agentFor(cell.id, 1, SECOND);
  const verdict = context.journal
    .read()
    .verdictsOf(cell.id)
    .findLast((one) => one.awaitsCrossCheck);
  if (!scope || !agent || !verdict) return {};
  const changes = verdict.evidence?.open.flatMap((point) => point.changes) ?? [];
  const isBegun = context.journal.read().jobOf(cell.id)?.crossCheck !== undefined;
  const checking = new CrossChecking(job, agent, { commit, code: verdict.code, changes });
  return scope === "always" || changes.length > 0 || isBegun ? checking.run() : checking.finish();
}

/** The first worker's code, as the gate passed it. */
interface FirstWork {
  readonly commit: string;
  /** Its digest. */
  readonly code: string;
  /** Those of its open points. */
  readonly changes: string[];
}

class CrossChecking {
  private readonly second: SecondFolder;
  private readonly say: (text: string) => void;

  constructor(
    private readonly job: Job,
    private readonly agent: Agent,
    private readonly first: FirstWork,
  ) {
    this.second = new SecondFolder(job.context, job.cell, first.commit);
    this.say = loggerOf(job.context, job.cell.id, "launcher");
  }

  async run(): Promise<CrossCheckEnd> {
    const { context, cell } = this.job;
    if (this.state().isWaived)
      return this.finish("Two workers read its contract differently, and you left that open.");
    const { failure, stopped } = await this.haveSecondWritten();
    if (stopped !== undefined) return cannotGoOn(stopped);
    if (failure)
      return this.finish(
        `It is not cross-checked, as the second worker's code was refused: ${failure.summary}`,
      );

    const { inputs, difference, crash } = await this.compare();
    if (crash) return this.afterCrash(crash);
    if (difference)
      return this.state().hasDiffered ? this.putToUser(difference) : this.tellBoth(difference);
    if (inputs === 0)
      return this.finish("It is not cross-checked, as no input could be tried on both versions.");
    const { code, changes } = this.first;
    context.journal.append({ type: "agreed", cell: cell.id, code, changes });
    this.say(`the second worker agrees, on ${counted(inputs, "input")}`);
    return this.finish();
  }

  finish(warning?: string): CrossCheckEnd {
    const { context, cell } = this.job;
    context.journal.append({
      type: "cross-checked",
      cell: cell.id,
      code: this.first.code,
      warning,
    });
    if (warning !== undefined)
      loggerOf({ ...context, report: context.warn }, cell.id, "launcher")(warning);
    return {};
  }

  /** Code that is kept from an earlier launch is judged before another worker is paid for. */
  private async haveSecondWritten(): Promise<CrossCheckEnd> {
    const { context, cell, launch } = this.job;
    let failure: Failure | undefined;
    if (this.state().hasSecond && (await this.second.isWritten())) {
      ({ failure } = await this.judge());
      if (!failure) return {};
    } else {
      removeSecondFolder(context, cell.id);
      this.move({ hasSecond: true });
    }
    for (let attempt = 1; attempt <= launch.attempts; attempt++) {
      const end = await this.giveTurn(attempt, failure);
      if (!end.failure) return end;
      ({ failure } = end);
    }
    return { failure };
  }

  private async tellBoth({ shown }: Disagreement): Promise<CrossCheckEnd> {
    this.say(`the second worker differs, so each gets one more turn. The input: ${shown}`);
    const failure = { check: CROSS_CHECK, summary: DIFFERS, input: shown };
    const before = await this.second.read();
    const end = await this.giveTurn(1, failure);
    // To break its code must not take its reading out of the comparison.
    if (end.failure ?? end.stopped) await this.second.resetTo(before);
    if (end.stopped !== undefined) return cannotGoOn(end.stopped);
    this.move({ hasDiffered: true }, failure);
    return { failure };
  }

  private afterCrash({ isFirst, failure: crash }: NonNullable<Compared["crash"]>): CrossCheckEnd {
    const what = `${crash.summary} The input: ${crash.input ?? "unknown"}`;
    if (!isFirst)
      return this.finish(`It is not cross-checked, as the second worker's code failed. ${what}`);
    if (this.state().hasDiffered)
      return { stopped: `It fails where a second worker's code does not. ${what}` };
    const failure = { check: CROSS_CHECK, ...crash };
    this.move({ hasDiffered: true }, failure);
    return { failure };
  }

  private putToUser(difference: Disagreement): CrossCheckEnd {
    if (hasChosenFirst(this.job, difference))
      return this.finish(
        "The second worker still differs, on an input for which you chose the first's answer.",
      );
    return { stopped: disputeMessage(askWhichIsRight(this.job, difference)) };
  }

  private async giveTurn(attempt: number, told: Failure | undefined): Promise<CrossCheckEnd> {
    const { job, second } = this;
    const { context, cell } = job;
    await second.openWith(await second.read());
    const { stopped, remark } = await assignSecond(
      { ...job, worktree: second },
      this.agent,
      attempt,
      told,
    );
    if (stopped !== undefined) return { stopped };
    context.journal.append({ type: "phase", cell: cell.id, phase: "gate", attempt });
    const { failure: refusal, checks, warnings } = await this.judge();
    const failure = refusal && {
      ...refusal,
      summary: [refusal.summary, remark].filter(Boolean).join(" "),
    };
    context.journal.append({ type: "judged", cell: cell.id, checks, warnings, failure });
    if (!failure) return {};
    this.say(`the second worker's code is refused (${failure.check}): ${failure.summary}`);
    for (const line of excerptOf(failure)) this.say(`  ${line}`);
    return { failure };
  }

  private async judge(): Promise<CheckedVerdict> {
    const { second } = this;
    const { context, cell } = this.job;
    await second.resetTo(await second.read());
    // The clean checkout is not read. Its turn bounds how many gates run at once, and gives the slot.
    return withCleanCheckout(context, this.first.commit, (checkout) =>
      runChecksWatchingPackages({ ...checkout, folder: second.folder, cell, stage: "second" }),
    );
  }

  private compare(): Promise<Compared> {
    const { context, cell } = this.job;
    return withCleanCheckout(context, this.first.commit, (checkout) =>
      compareCells({ ...checkout, cell }, { ...checkout, cell, folder: this.second.folder }),
    );
  }

  private state(): CrossCheck {
    return this.job.context.journal.read().jobOf(this.job.cell.id)?.crossCheck ?? NEW_CROSS_CHECK;
  }

  private move(changes: Partial<CrossCheck>, failure?: Failure): void {
    this.job.context.journal.append({
      type: "cross-check",
      cell: this.job.cell.id,
      changes,
      failure,
    });
  }
}

function cannotGoOn(why: string): CrossCheckEnd {
  const advice =
    "Its code is kept. Launch again to go on from there, or with --no-cross-check to do without.";
  return {
    stopped: `It has passed the gate, but its second worker cannot work. ${why}\n${advice}`,
  };
}
