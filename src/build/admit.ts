import type { Agent } from "../agents/agent.js";
import { whyPackagesAreSuspect } from "../gate/checks/packages.js";
import type { Allowance } from "../journal/events.js";
import { SECOND } from "../journal/roles.js";
import { inTurn } from "../journal/turns.js";
import type { WorkerJob } from "./job.js";
import { grantFor, type Grant } from "./limits.js";

/** Why no worker may start on the cell, through no fault of the cell's. */
export function whyCannotStart(job: WorkerJob, agent: Agent): string | undefined {
  const grant = grantOf(job, agent);
  const spent = grant.kind === "spent" ? grant.message : undefined;
  return job.launch.run.outageOf(agent) ?? spent ?? whyPackagesAreSuspect(job.context.project);
}

/** Waits until an attempt may start, and records that it has. A string says why it never will. */
export async function admit(
  job: WorkerJob,
  agent: Agent,
  attempt: number,
): Promise<Allowance | string> {
  const { context, launch, cell, worktree } = job;
  const { journal, signal } = context;
  const isPaused = (): boolean => !agent.isPerson && journal.read().isPaused(launch.run.id);
  const mustWait = (): boolean => isPaused() || grantOf(job, agent).kind === "lent";
  const tryToStart = (): Allowance | string | undefined => {
    const reason = whyCannotStart(job, agent);
    const grant = grantOf(job, agent);
    if (reason !== undefined || isPaused() || grant.kind !== "allowed") return reason;
    const { allowance } = grant;
    const { name, model, role, isAttended } = agent;
    journal.append({
      type: "assigned",
      cell: cell.id,
      attempt,
      agent: name,
      model,
      role,
      place:
        role === SECOND ? { folder: worktree.folder, briefFile: worktree.briefFile } : undefined,
      allowance,
    });
    journal.append({
      type: "phase",
      cell: cell.id,
      phase: isAttended ? "waiting" : "agent",
      attempt,
    });
    return allowance;
  };

  const isShared =
    agent.reports.includes("costUsd") || launch.limitsOf(cell.id).runTurns !== undefined;
  for (;;) {
    // Two launchers must not both be lent the same remainder.
    const answer = await (isShared
      ? inTurn(journal, { queue: "limits", signal }, () => Promise.resolve(tryToStart()))
      : tryToStart());
    if (answer !== undefined) return answer;
    const phase = isPaused() ? "paused" : "queued";
    journal.append({ type: "phase", cell: cell.id, phase, attempt });
    if (phase === "paused") context.report(`${cell.id}: paused until "mycelium unpause"`);
    await journal.until(() => !mustWait(), signal);
  }
}

function grantOf({ context, launch, cell }: WorkerJob, agent: Agent): Grant {
  const request = { run: launch.run.id, cell: cell.id, agent, jobs: launch.jobs };
  return grantFor(context.journal.read(), { ...request, limits: launch.limitsOf(cell.id) });
}
