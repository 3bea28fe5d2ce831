import { labelOf, type Agent } from "../agents/agent.js";
import { agentNamed } from "../agents/registry.js";
import { DEFAULT_RUN_DOLLARS } from "../agents/settings.js";
import type { Allowance } from "../journal/events.js";
import type { AttemptRecord } from "../journal/jobs.js";
import type { Ledger } from "../journal/ledger.js";
import { dollars } from "../journal/usage.js";
import { counted } from "../syntax/words.js";

export interface Limits {
  readonly attemptTurns: number;
  readonly cellTurns?: number;
  readonly cellDollars?: number;
  readonly runTurns?: number;
  /** Absent where the user has set none, and the default holds. */
  readonly runDollars?: number;
}

const MEASURES = {
  turns: {
    noun: "turns",
    ofCell: "cellTurns",
    ofRun: "runTurns",
    least: 1,
    words: (amount: number) => counted(amount, "turn"),
  },
  costUsd: {
    noun: "cost",
    ofCell: "cellDollars",
    ofRun: "runDollars",
    least: 1e-4,
    words: dollars,
  },
} as const;
type Measure = keyof typeof MEASURES;

/** With less, an attempt is likely to be cut off, and its money wasted. */
const USEFUL_DOLLARS = 2;
/** By default, one attempt may not use up the run's money, nor keep the others waiting for it. */
const DEFAULT_ATTEMPT_DOLLARS = DEFAULT_RUN_DOLLARS / 4;

export interface Request {
  readonly run: string;
  readonly cell: string;
  readonly agent: Agent;
  readonly limits: Limits;
  /** How many agents may work at once. */
  readonly jobs: number;
}

export type Grant =
  | { readonly kind: "allowed"; readonly allowance: Allowance }
  | { readonly kind: "spent"; readonly message: string }
  /** All that is left is lent to attempts that are under way, and may not need it. */
  | { readonly kind: "lent" };

/**
 * What the next attempt may spend. An agent tells its cost only as it ends, so what is left of the
 * run's limit is shared out beforehand among the attempts that may run at once.
 */
export function grantFor(ledger: Ledger, request: Request): Grant {
  const { run, cell, agent, jobs } = request;
  const limits = {
    ...request.limits,
    runDollars: request.limits.runDollars ?? DEFAULT_RUN_DOLLARS,
  };
  const isDefault = (request.limits.runDollars ?? request.limits.cellDollars) === undefined;
  const allowance: Allowance = {};
  for (const measure of agent.reports) {
    const { ofCell, ofRun, least, words } = MEASURES[measure];
    const bounds =
      measure === "turns" ? [limits.attemptTurns] : isDefault ? [DEFAULT_ATTEMPT_DOLLARS] : [];
    for (const [scope, setting] of [
      ["cell", ofCell],
      ["run", ofRun],
    ] as const) {
      const limit = limits[setting];
      if (limit === undefined) continue;
      const attempts = ledger
        .attemptsAt(scope === "cell" ? cell : undefined)
        .filter(({ start }) => start.run === run);
      const { spent, lent, borrowers } = accountOf(ledger, attempts, measure);
      if (limit - spent < least) {
        const message = `The ${scope}'s limit of ${words(limit)} is spent: raise ${setting}, or launch again once this run has ended.`;
        return { kind: "spent", message };
      }
      const left = limit - spent - lent;
      const useful = setting === "runDollars" ? Math.min(USEFUL_DOLLARS, limit / 4) : least;
      if (left < least || (left < useful && lent > 0)) return { kind: "lent" };
      const sharers = scope === "cell" ? 1 : Math.min(jobs, liveJobsIn(ledger)) - borrowers;
      const fair = Math.max(left / Math.max(1, sharers), Math.min(left, useful));
      const share = Math.floor(fair / least + 1e-6) / (1 / least);
      bounds.push(Math.max(least, share));
    }
    if (bounds.length > 0) allowance[measure] = Math.min(...bounds);
  }
  return { kind: "allowed", allowance };
}

/** One line for each limit that is set, and that this agent gives no figure for. */
export function warningsOn(agent: Agent, limits: Limits): string[] {
  if (agent.isPerson) return [];
  return (["turns", "costUsd"] as const)
    .filter(
      (measure) =>
        !agent.reports.includes(measure) || (measure === "costUsd" && agent.mayTellNoCost),
    )
    .flatMap((measure) => {
      const { noun, ofCell, ofRun } = MEASURES[measure];
      const set = [ofCell, ofRun].filter((setting) => limits[setting] !== undefined);
      if (set.length === 0) return [];
      if (agent.reports.includes(measure))
        return `${set.join(" and ")} can hold the agent ${labelOf(agent)} only if its program reports a cost.`;
      return `the agent ${labelOf(agent)} reports no ${noun}, so ${set.join(" and ")} cannot hold it.`;
    });
}

function accountOf(
  ledger: Ledger,
  attempts: readonly AttemptRecord[],
  measure: Measure,
): { spent: number; lent: number; borrowers: number } {
  const account = { spent: 0, lent: 0, borrowers: 0 };
  for (const attempt of attempts) {
    const [allowed = 0, used] = [attempt.allowance[measure], attempt.usage?.[measure]];
    if (isUnderWay(ledger, attempt)) {
      account.spent += used ?? 0;
      account.lent += Math.max(0, allowed - (used ?? 0));
      account.borrowers++;
    } else {
      // An agent that was ended before it told its cost may have spent all that it was allowed.
      const isOwed = measure === "costUsd" && !agentNamed(attempt.agent)?.mayTellNoCost;
      account.spent += used ?? (isOwed ? allowed : 0);
    }
  }
  return account;
}

function isUnderWay(ledger: Ledger, attempt: AttemptRecord): boolean {
  const job = ledger.jobOf(attempt.cell);
  return (
    job?.start === attempt.start &&
    job.turn === attempt &&
    job.attempt === attempt.attempt &&
    job.phase === "agent" &&
    ledger.isLive(job)
  );
}

function liveJobsIn(ledger: Ledger): number {
  return ledger.allJobs().filter((job) => ledger.isLive(job)).length;
}
