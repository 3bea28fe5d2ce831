import type { CheckRecord } from "../journal/events.js";
import type { Evidence } from "../journal/evidence.js";
import { refusePlugAndPlay } from "../project/package-manager.js";
import { withoutKeys } from "../system/keys.js";
import { withExplorer, type Explorer } from "./behaviour/explorer.js";
import type { Check, CheckResult, Submission } from "./check.js";
import { ambient } from "./checks/ambient.js";
import { assertions } from "./checks/assertions.js";
import { callers } from "./checks/callers.js";
import { commands } from "./checks/commands.js";
import { contract } from "./checks/contract.js";
import { failsOnOldCode } from "./checks/fails-on-old-code.js";
import { fakes } from "./checks/fakes.js";
import { files } from "./checks/files.js";
import { helpers } from "./checks/helpers.js";
import { imports } from "./checks/imports.js";
import { keys } from "./checks/keys.js";
import { mutants } from "./checks/mutants.js";
import { oldTests } from "./checks/old-tests.js";
import { outcomes } from "./checks/outcomes.js";
import { ownership } from "./checks/ownership.js";
import { packages, watchingPackages } from "./checks/packages.js";
import { plan } from "./checks/plan.js";
import { red } from "./checks/red.js";
import { request } from "./checks/request.js";
import { state } from "./checks/state.js";
import { tests } from "./checks/tests.js";
import { types } from "./checks/types.js";
import { ProbeEnded } from "./probe/probe.js";
import { hasSystemSandbox, withPackagesKnown } from "./runners/confinement.js";
import { failureWithoutKeys, type Verdict } from "./verdict.js";

/** Every check of a cell, in order. `work`, `test`, `land`, `verify` and the Test Explorer all run this list. */
export const CHECKS: readonly Check[] = [
  ownership,
  packages,
  keys,
  plan,
  files,
  imports,
  helpers,
  ambient,
  fakes,
  types,
  contract,
  state,
  tests,
  red,
  outcomes,
  assertions,
  request,
  callers,
  mutants,
  commands,
  failsOnOldCode,
  oldTests,
];

export interface CheckedVerdict extends Verdict {
  /** Those that apply, in order. One that was not reached is "skipped". */
  readonly checks: CheckRecord[];
  /** Those of the warnings that hold however the code was handed in. */
  readonly warningsOnCode: string[];
  /** The check that refused. */
  readonly refusedBy?: Check;
  /** True where the user must see the warnings, and approve, before the work is merged. */
  readonly needsConsent?: boolean;
}

/** Runs the checks that apply. The first that fails ends it. */
export async function runChecks(given: Submission, among = CHECKS): Promise<CheckedVerdict> {
  const mistyped = new AbortController();
  const signal = AbortSignal.any([given.signal, mistyped.signal]);
  const submission = withPackagesKnown({ ...given, signal });
  if (!submission.cell.language) refusePlugAndPlay(submission.around.project.root);
  const wanted = among.filter((check) => check.appliesTo(submission));
  const make = (): Promise<Outcome[]> =>
    withExplorer(submission, (explorer) => outcomesOf(wanted, submission, explorer, mistyped));
  return verdictFrom(wanted, await (submission.hosts?.inTurn(make) ?? make()), submission.env);
}

/** The result of `types` may be still to come. */
type Outcome = [Check, Promise<CheckResult>];

async function verdictFrom(
  wanted: readonly Check[],
  made: readonly Outcome[],
  env: NodeJS.ProcessEnv,
): Promise<CheckedVerdict> {
  const checks = wanted.map(({ name }): CheckRecord => ({ name, result: "skipped" }));
  let needsConsent = false;
  const warnings: string[] = [];
  const warningsOnCode: string[] = [];
  let evidence: Evidence | undefined;
  for (const [index, [check, outcome]] of made.entries()) {
    const { name } = check;
    const result = await outcome;
    const said = (result.warnings ?? []).map((warning) => withoutKeys(warning, env));
    warnings.push(...said);
    if (!check.isAboutDelivery) warningsOnCode.push(...said);
    evidence ??= result.evidence;
    if (!result.skipped) checks[index] = { name, result: result.failure ? "failed" : "passed" };
    needsConsent ||= result.needsConsent === true;
    if (!result.failure) continue;
    const failure = failureWithoutKeys({ check: name, ...result.failure }, env);
    return { failure, refusedBy: check, warnings, warningsOnCode, checks };
  }
  return { warnings, warningsOnCode, checks, needsConsent, evidence };
}

/**
 * Makes the checks in turn, until one fails or throws. The type checker takes seconds to start, so
 * those of the code go on beside it, unless the cell may reach past its fakes. `mistyped` ends them.
 */
async function outcomesOf(
  wanted: readonly Check[],
  submission: Submission,
  explorer: () => Explorer,
  mistyped: AbortController,
): Promise<Outcome[]> {
  const isEnclosed = submission.cell.contracts.every(({ step }) => step.cell.ambient.length === 0);
  const made: Outcome[] = [];
  let typing: Promise<unknown> | undefined;
  for (const check of wanted) {
    if (check.isAboutDelivery) await typing;
    if (mistyped.signal.aborted) break;
    const isAside = check === types && isEnclosed;
    const outcome = resultOf(check, submission, explorer);
    made.push([check, outcome]);
    const hasPassed = outcome.then(
      ({ failure }) => !failure,
      () => false,
    );
    if (isAside) typing = hasPassed.then((is) => is || mistyped.abort());
    else if (!(await hasPassed)) break;
  }
  return made;
}

async function resultOf(
  check: Check,
  submission: Submission,
  explorer: () => Explorer,
): Promise<CheckResult> {
  try {
    return await check.run(submission, explorer);
  } catch (error) {
    if (error instanceof ProbeEnded) return { failure: error.failure };
    throw error;
  }
}

/** Outside the system's sandbox, a worker's tests can change the user's packages as they are run. */
export async function runChecksWatchingPackages(submission: Submission): Promise<CheckedVerdict> {
  if (!packages.appliesTo(submission) || hasSystemSandbox(submission)) return runChecks(submission);
  const verdict = await watchingPackages(submission.around.project, () => runChecks(submission));
  const { failure, refusedBy, checks } = await runChecks(submission, [packages]);
  if (!failure) return verdict;
  const updated = verdict.checks.map((old) => checks.find(({ name }) => name === old.name) ?? old);
  return { ...verdict, failure, refusedBy, checks: updated };
}
