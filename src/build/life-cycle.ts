import { readFileSync } from "node:fs";
import { checksPassed, describeChecks, excerptOf } from "../gate/verdict.js";
import { verifyAt } from "../gate/verify.js";
import { pathsChangedBetween } from "../git/trees.js";
import type { EventOf, Failure } from "../journal/events.js";
import { compile, memoryStore, type WorkflowTypes } from "../runtime/index.js";
import { describeHistory, historyOf } from "../status/attempt-history.js";
import { shippedFile } from "../system/installation.js";
import { idWord } from "../system/shell-word.js";
import { assign } from "./assign.js";
import { loggerOf } from "./cell-log.js";
import { crossCheck } from "./cross-check/cross-check.js";
import { removeSecondFolder } from "./cross-check/second-folder.js";
import type { Job } from "./job.js";
import { proposeLessons, reflectOn, type FailedAttempt } from "./reflection.js";
import { noteRequest, requestOf } from "./request.js";
import type { BuildResources } from "./resources.js";
import { BUILD_STEPS } from "./steps.js";
import type { Workspace } from "./target.js";
import { cycleResourcesOf } from "./tdd/resources.js";
import { CYCLE_STEPS } from "./tdd/steps.js";

export type JobEnd = Pick<EventOf<"ended">, "result" | "message">;

/** A stopped job waits this long for its agent to die and for git to finish its step. */
const GRACE_MS = 30_000;

/** Runs the cell's life cycle, which is a workflow of our own, on our own runtime. */
export async function runJob(
  job: Job,
  start: { "awaits-gate": boolean; failure?: Failure },
): Promise<JobEnd> {
  const isTestFirst = job.launch.isTestFirst(job.cell.id);
  const given = isTestFirst ? cycleResourcesOf(job, resourcesOf(job)) : resourcesOf(job);
  // The test-first cycle ends in cells of the ordinary one.
  const manifests = [
    "workflows/build-cell.yaml",
    ...(isTestFirst ? ["workflows/tdd-cell.yaml"] : []),
  ];
  const resources = Object.entries(given).map(([name, resource]: [string, unknown]) => {
    return [name, { open: () => resource }] as const;
  });
  const lifeCycle = compile<WorkflowTypes & { output: JobEnd }>(
    isTestFirst ? "tdd-cell" : "build-cell",
    {
      manifests: Object.fromEntries(
        manifests.map((file) => [file, readFileSync(shippedFile(file), "utf8")]),
      ),
      cells: { ...BUILD_STEPS, ...CYCLE_STEPS },
      resources: Object.fromEntries(resources),
      store: memoryStore(),
    },
  );
  const { signal } = job.context;
  const run = await lifeCycle.run(
    { ...start, attempt: 1, attempts: job.launch.attempts },
    { signal, graceMs: GRACE_MS },
  );
  if (run.status === "completed") return { result: run.data.result, message: run.data.message };
  signal.throwIfAborted();
  const cause = run.status === "failed" ? run.error.cause : undefined;
  throw cause instanceof Error
    ? cause
    : new Error(run.status === "failed" ? run.error.message : "It halted.");
}

/** The cell is merged whatever becomes of this. Windows removes no folder that a program has open. */
async function removeMerged(
  worktree: Workspace["worktree"],
  commit: string,
  say: (text: string) => void,
): Promise<void> {
  try {
    if (await worktree.remove(commit)) return;
    say(`${worktree.folder} was edited after the gate, so it is kept`);
  } catch (error) {
    say(`its worktree is left for "mycelium clean" (${String(error)})`);
  }
}

export function heldMessage(cell: string): string {
  return `Verified, and waiting for your approval. "mycelium changes ${idWord(cell)}" shows it.`;
}

function resourcesOf(job: Job): BuildResources {
  const { context, launch, cell, collecting, worktree } = job;
  const say = loggerOf(context, cell.id, "launcher");
  const record = context.journal.read().jobOf(cell.id);
  let needsConsent = false;
  let latest: Omit<FailedAttempt, "failure"> = {};
  return {
    git: {
      branch: worktree.branch,
      collecting: collecting.name,
      isInPlace: job.inPlace !== undefined,
      async prepare() {
        const base = await collecting.tip();
        const start = await worktree.prepare(cell, base);
        await noteRequest(job, start);
        return { base, start };
      },
      save(attempt) {
        context.journal.read();
        return worktree.save(
          `Attempt ${attempt}, by ${record?.history.at(-1)?.agent ?? "a worker"}`,
        );
      },
      async merge(delivery) {
        const failure = await collecting.merge(delivery);
        if (failure) return failure;
        await removeMerged(worktree, delivery.commit, say);
        removeSecondFolder(context, cell.id);
        return undefined;
      },
    },
    async agent(attempt, failure) {
      const agentResult = await assign(job, attempt, failure);
      latest = { closing: agentResult.closing };
      return agentResult;
    },
    "cross-check": (commit) => crossCheck(job, commit),
    review() {
      const mustWait = (needsConsent || record?.needsReview) && launch.mode !== "approve";
      return mustWait ? heldMessage(cell.id) : undefined;
    },
    async gate(delivery) {
      const attempt = {
        ...delivery,
        ...requestOf(job),
        repository: context.repository,
        awaitsCrossCheck: launch.crossCheckOf(cell.id) !== undefined,
        isChange: job.change !== undefined,
      };
      const verdict = await verifyAt(context, delivery.commit, cell, {
        isDelivered: true,
        attempt,
      });
      const { failure, warnings, checks } = verdict;
      needsConsent = verdict.needsConsent === true;
      context.journal.append({ type: "judged", cell: cell.id, failure, warnings, checks });
      const warn = loggerOf({ ...context, report: context.warn }, cell.id, "launcher");
      for (const warning of warnings) warn(warning);
      if (!failure) say(describeChecks([checksPassed(cell, checks)]));
      proposeLessons(job, latest.closing, !failure);
      if (failure) {
        const changed = await pathsChangedBetween(
          context.repository,
          delivery.start,
          delivery.commit,
        );
        latest = { ...latest, changed };
      }
      return failure;
    },
    journal: {
      enter(phase, attempt) {
        context.journal.append({ type: "phase", cell: cell.id, phase, attempt });
        if (phase === "gate") say("at the gate");
      },
      refuse(attempt, failure) {
        const reflection = reflectOn(job, { ...latest, failure });
        context.journal.append({ type: "refused", cell: cell.id, attempt, failure, reflection });
        say(`refused (${failure.check}): ${failure.summary}`);
        for (const line of excerptOf(failure)) say(`  ${line}`);
      },
      hasAgentFailed() {
        const refused = context.journal.read().jobOf(cell.id)?.history.slice(-launch.attempts);
        return refused?.every(({ ending }) => ending?.remark !== undefined) ?? false;
      },
      history: () => describeHistory(historyOf(context.journal.read().jobOf(cell.id))),
    },
  };
}
