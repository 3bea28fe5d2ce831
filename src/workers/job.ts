import { readFileSync } from "node:fs";
import type { ProjectCell } from "../authoring/cells.js";
import { shippedFile } from "../project/installation.js";
import type { EventOf } from "../project/journal/events.js";
import { compile, memoryStore } from "../runtime/index.js";
import type { Agent } from "./agents/agent.js";
import { assign } from "./assign.js";
import {
  BUILD_STEPS,
  type BuildInput,
  type BuildOutput,
  type BuildResources,
} from "./build-steps.js";
import type { CollectingBranch } from "./collecting.js";
import { passGate } from "./gate.js";
import { mergeCell } from "./merge.js";
import type { Workshop } from "./workshop.js";
import type { Worktree } from "./worktree.js";

/** What the jobs of one launch share. */
export interface Crew {
  readonly agent: Agent;
  readonly jobs: number;
  readonly attempts: number;
  /** What is to behave differently, where a cell that passes is being changed. */
  readonly change?: string;
  /** Set once the agent proves unable to work, so that no further job tries it. */
  unavailable?: string;
}

/** The building of one cell, by as many workers as it takes. */
export interface Job {
  readonly workshop: Workshop;
  readonly crew: Crew;
  readonly cell: ProjectCell;
  readonly collecting: CollectingBranch;
  readonly worktree: Worktree;
  readonly contractChange?: string;
}

export type JobEnd = Pick<EventOf<"ended">, "result" | "message">;

const MANIFEST = "workflows/build-cell.edn";
/** A stopped job waits this long for its agent to die and for git to finish its step. */
const GRACE_MS = 30_000;

/** Runs the cell's life cycle, which is a workflow of our own, on our own runtime. */
export async function runJob(
  job: Job,
  start: Pick<BuildInput, "awaits-gate" | "failure">,
): Promise<JobEnd> {
  const resources = Object.entries(resourcesOf(job)).map(([name, resource]: [string, unknown]) => {
    return [name, { open: () => resource }] as const;
  });
  const lifeCycle = compile<BuildInput, BuildOutput>("build-cell", {
    manifests: { [MANIFEST]: readFileSync(shippedFile(MANIFEST), "utf8") },
    cells: BUILD_STEPS,
    resources: Object.fromEntries(resources),
    store: memoryStore(),
  });
  const { signal } = job.workshop;
  const run = await lifeCycle.run(
    { ...start, attempt: 1, attempts: job.crew.attempts },
    { signal, graceMs: GRACE_MS },
  );
  if (run.status === "completed") return { result: run.data.result, message: run.data.message };
  signal.throwIfAborted();
  const cause = run.status === "failed" ? run.error.cause : undefined;
  throw cause instanceof Error
    ? cause
    : new Error(run.status === "failed" ? run.error.message : "It halted.");
}

function resourcesOf(job: Job): BuildResources {
  const { workshop, crew, cell, collecting, worktree } = job;
  const say = (text: string): void => workshop.report(`${cell.id}: ${text}`);
  return {
    git: {
      branch: worktree.branch,
      collecting: collecting.name,
      async prepare() {
        const base = await collecting.tip();
        return { base, start: await worktree.prepare(base) };
      },
      save: (attempt) => worktree.save(`Attempt ${attempt}, by ${crew.agent.name}`),
      async merge(delivery) {
        const failure = await mergeCell(workshop, collecting, cell, delivery);
        if (!failure && !(await worktree.remove(delivery.commit))) {
          say(`${worktree.folder} was edited after the gate, so it is kept`);
        }
        return failure;
      },
    },
    agent(attempt, failure) {
      say(`attempt ${attempt} of ${crew.attempts}, on ${worktree.branch}`);
      return assign(job, attempt, failure);
    },
    async gate(delivery) {
      const { failure, warnings } = await passGate(workshop, cell, delivery, {
        isChange: crew.change !== undefined,
      });
      for (const warning of warnings) say(`warning: ${warning}`);
      return failure;
    },
    journal: {
      enter(phase, attempt) {
        workshop.journal.append({ type: "phase", cell: cell.id, phase, attempt });
        if (phase === "gate") say("at the gate");
      },
      refuse(attempt, failure) {
        workshop.journal.append({ type: "refused", cell: cell.id, attempt, failure });
        say(`refused (${failure.check}): ${failure.summary}`);
      },
    },
  };
}
