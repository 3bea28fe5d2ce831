// The cells of workflows/build-cell.yaml, which says in what order they run.
import type { Handler as RunAgent } from "../../workflows/types/build/agent.contract.js";
import type { Handler as CrossCheck } from "../../workflows/types/build/cross-check.contract.js";
import type { Handler as Judge } from "../../workflows/types/build/gate.contract.js";
import type { Handler as Impasse } from "../../workflows/types/build/impasse.contract.js";
import type { Handler as Merge } from "../../workflows/types/build/merge.contract.js";
import type { Handler as Prepare } from "../../workflows/types/build/prepare.contract.js";
import type { Handler as Retry } from "../../workflows/types/build/retry.contract.js";
import type { Handler as Review } from "../../workflows/types/build/review.contract.js";
import { PACKAGE_CHECK, packageAdvice } from "../gate/checks/imports.js";
import { excerptOf } from "../gate/verdict.js";
import type { Failure } from "../journal/events.js";
import { TRANSITION } from "../project/contract/samples.js";
import { counted } from "../syntax/words.js";
import type { Resources } from "./resources.js";

const prepare: Prepare = async ({ git, journal }, data) => {
  journal.enter("preparing", data.attempt);
  return { [TRANSITION]: data["awaits-gate"] ? "finished" : "ready", ...(await git.prepare()) };
};

const runAgent: RunAgent = async ({ agent }, { attempt, failure }) => {
  const { stopped, remark = "" } = await agent(attempt, failure);
  if (stopped === undefined) return { [TRANSITION]: "finished", remark };
  return { [TRANSITION]: "stopped", result: "stopped", message: stopped };
};

const judge: Judge = async ({ git, gate, journal }, { attempt, base, start, remark }) => {
  journal.enter("gate", attempt);
  const commit = await git.save(attempt);
  const failure = await gate({ base, start, commit });
  if (!failure) return { [TRANSITION]: "passed", commit };
  if (failure.check === PACKAGE_CHECK) {
    return { [TRANSITION]: "request", result: "blocked", message: packageAdvice(failure) };
  }
  const summary = remark ? `${failure.summary} ${remark}` : failure.summary;
  return { [TRANSITION]: "refused", failure: { ...failure, summary } };
};

const crossCheck: CrossCheck = async (resources, { commit }) => {
  const { failure, stopped } = await resources["cross-check"](commit);
  if (stopped !== undefined)
    return { [TRANSITION]: "stopped", result: "stopped", message: stopped };
  return failure ? { [TRANSITION]: "differs", failure } : { [TRANSITION]: "over" };
};

const review: Review = (resources) => {
  const message = resources.review();
  if (message === undefined) return { [TRANSITION]: "approved" };
  return { [TRANSITION]: "held", result: "held", message };
};

const merge: Merge = async ({ git, journal }, { attempt, base, commit }) => {
  journal.enter("merging", attempt);
  const failure = await git.merge({ base, commit });
  if (failure) return { [TRANSITION]: "refused", failure };
  const message = git.isInPlace
    ? "Verified, in your checkout. Nothing was committed."
    : `Verified, and merged into ${git.collecting}.`;
  return { [TRANSITION]: "merged", result: "merged", message };
};

const retry: Retry = ({ journal }, { attempt, attempts, failure }) => {
  journal.refuse(attempt, failure);
  if (attempt >= attempts) return { [TRANSITION]: "exhausted" };
  return { [TRANSITION]: "again", attempt: attempt + 1, "awaits-gate": false };
};

const impasse: Impasse = ({ git, journal }, { attempts, failure }) => {
  const kept = git.isInPlace
    ? "Its last attempt is left in your checkout."
    : `Its attempts are kept on ${git.branch}.`;
  const lines = [
    `At an impasse after ${counted(attempts, "attempt")}: ${failure.summary}`,
    ...[...journal.history(), ...excerptOf(failure)].map((line) => `  ${line}`),
    `${kept} ${adviceAtImpasse(journal, failure)}`,
  ];
  return { result: "impasse", message: lines.join("\n") };
};

export function adviceAtImpasse(journal: Resources["journal"], { check }: Failure): string {
  if (check === "pre-commit")
    return 'If no code could satisfy the hook, mend the hook, or list it under "skipHooks".';
  return journal.hasAgentFailed()
    ? 'No worker ended well, so look at the agent\'s set-up and limits first: "mycelium doctor" helps.'
    : "Make its contract clearer, or split the cell.";
}

export const BUILD_STEPS = {
  "build/prepare": prepare,
  "build/agent": runAgent,
  "build/gate": judge,
  "build/cross-check": crossCheck,
  "build/review": review,
  "build/merge": merge,
  "build/retry": retry,
  "build/impasse": impasse,
};
