// What every check is given, and what it gives back.
import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Repository } from "../git/repository.js";
import { ROLE_AT, type TurnStep } from "../journal/cycle.js";
import type { EventOf, Failure } from "../journal/events.js";
import type { Evidence } from "../journal/evidence.js";
import type { Role } from "../journal/roles.js";
import type { ProjectCell } from "../project/cells.js";
import type { Explorer } from "./behaviour/explorer.js";
import type { CellInCheckout } from "./checkout.js";
import type { TestRun } from "./runners/test-run.js";

/**
 * How much of the cell is to be there. In the test-first cycle, a role answers for its own part.
 * The second worker of a cross-check owes whole code, and no tests.
 */
export type Stage = "whole" | "plan" | "failing-test" | "code" | "second";

/** One worker's attempt, as commits. */
export interface Attempt {
  readonly repository: Repository;
  /** The commit or tree that the worker started from. */
  readonly start: string;
  /** The one that it left. */
  readonly commit: string;
  /** The collecting branch's commit that `start` was made on. Absent for one role's turn. */
  readonly base?: string;
  /** True under `--change`. */
  readonly isChange?: boolean;
  readonly turn?: RoleTurn;
  /** Present where the code was to change, for a cause that no check can read. */
  readonly request?: Pick<EventOf<"requested">, "cause" | "code">;
  /** True where the code, if it passes, is yet to be held against a second worker's. */
  readonly awaitsCrossCheck?: boolean;
  /** How the worker ended. */
  readonly ending?: Pick<EventOf<"finished">, "remark" | "whyUnchanged">;
}

/** An attempt by one role, in test-first mode. */
export interface RoleTurn {
  readonly role: Role;
  /** What is wrong with the architect's plan, which is in no commit. */
  readonly planFailure?: Failure;
  /** True where the cell is to behave differently, so that an old test may have become wrong. */
  readonly mayDropTests: boolean;
  /** By the digest of the cell's two files. One turn's result is what the next is held against. */
  readonly testRuns: Map<string, TestRun>;
}

/** A cell's code in some folder, to be judged. */
export interface Submission extends CellInCheckout {
  readonly stage: Stage;
  /** True for a worker's finished code, on its way to a branch. */
  readonly isDelivered?: boolean;
  /** Present where the types of many cells were looked at together: those that are known to pass. */
  readonly wellTyped?: Promise<ReadonlySet<ProjectCell>>;
  /** Present where a worker has just handed the code in. */
  readonly attempt?: Attempt;
}

export interface CheckResult {
  /** It has the check's name, unless it gives a more exact one. */
  readonly failure?: Omit<Failure, "check"> & { readonly check?: string };
  /** True where the work may be merged only once the user has seen the warnings, and approves. */
  readonly needsConsent?: boolean;
  /** True where the check had no way to judge this cell. */
  readonly skipped?: boolean;
  /** What is worth knowing, but no reason to refuse the cell. */
  readonly warnings?: readonly string[];
  readonly evidence?: Evidence;
}

export interface Check {
  readonly name: string;
  /** True where it judges how the code was handed in. Its refusal then says nothing of the cell. */
  readonly isAboutDelivery?: boolean;
  /** What the next worker should do differently, after a refusal. */
  readonly advice?: string;
  appliesTo(submission: Submission): boolean;
  /** `explorer` gives the one process in which all the checks call the cell. */
  run(submission: Submission, explorer: () => Explorer): CheckResult | Promise<CheckResult>;
}

/** True for a whole cell in TypeScript, which the gate can call by itself. */
export function isCallable({ cell, stage }: Submission): boolean {
  return !cell.language && (stage === "whole" || stage === "second");
}

/** True where such a cell has its tests too. */
export function isFinished({ cell, stage }: Submission): boolean {
  return !cell.language && stage === "whole";
}

/** A function that was not written as a cell may do without a test file of its own. */
export function hasTests({ cell: { impl, files }, folder }: CellInCheckout): boolean {
  return !(impl?.call ?? impl?.fakes[0]) || existsSync(join(folder, files.test));
}

/** True where the cell's source is to work. */
export function hasCode({ stage }: Submission): boolean {
  return stage !== "plan" && stage !== "failing-test";
}

/** The stage that a step of the test-first cycle brings a cell to. */
export function stageAfter(step: TurnStep): Stage {
  if (ROLE_AT[step] === "architect") return "plan";
  return step === "red" ? "failing-test" : "code";
}
