import { existsSync, realpathSync } from "node:fs";
import { testIntegration } from "../../gate/integration.js";
import { testCells, type CellVerdict } from "../../gate/test-cells.js";
import type { IntegrationReport } from "../../gate/verdict.js";
import { findRepository } from "../../git/repository.js";
import { journalOf } from "../../journal/journal.js";
import { integrationTestOf } from "../../project/cell-files.js";
import type { Project } from "../../project/project.js";
import { distinctCells } from "../../project/selection.js";
import { surroundingsOf } from "../../project/surroundings.js";
import { adviceOnDone } from "../../status/advice.js";
import type { NextStep } from "../../system/refusal.js";
import { shellWord } from "../../system/shell-word.js";
import type { Context, Outcome } from "../command.js";
import { resolveTargets } from "./targets.js";

export async function test(
  target: string | undefined,
  { cwd, env, signal }: Context,
): Promise<Outcome<{ cells: CellVerdict[]; integrations: IntegrationReport[] }>> {
  const { project, choices, named, errors } = resolveTargets(
    target === undefined ? [] : [target],
    cwd,
  );
  if (errors.length > 0) return { data: { cells: [], integrations: [] }, findings: errors };
  const cells = await testCells(project, distinctCells(choices), { env, signal });

  const failing = new Set(cells.filter(({ passed }) => !passed).map(({ id }) => id));
  const checkout = { around: surroundingsOf(project), folder: project.root, env, signal };
  const integrations: IntegrationReport[] = [];
  for (const workflow of named) {
    if (choices.some((choice) => choice.workflow === workflow && failing.has(choice.cell.id)))
      continue;
    const result = await testIntegration(workflow, checkout);
    const file = integrationTestOf(project, workflow);
    if (result)
      integrations.push({ workflow: workflow.id, file, passed: !result.failure, ...result });
  }
  return {
    data: { cells, integrations },
    ok: [...cells, ...integrations].every(({ passed }) => passed),
    next: await adviceToPerson(project, cells),
  };
}

/** For someone who writes one of these cells: they are done, or are in the wrong folder. */
async function adviceToPerson(project: Project, cells: CellVerdict[]): Promise<NextStep[]> {
  const ledger = journalOf(project.root, await findRepository(project.root)).read();
  const steps = cells.flatMap(({ id, passed }) => {
    const job = ledger.jobOf(id);
    if (job?.phase !== "waiting" || job.start.agent !== "me" || !ledger.isLive(job)) return [];
    const { folder } = job.start;
    if (!existsSync(folder)) return [];
    if (realpathSync(folder) === realpathSync(project.root)) return passed ? adviceOnDone(id) : [];
    return { command: `cd ${shellWord(folder)}`, why: `your work on ${id} is there, not here` };
  });
  return steps.slice(0, 1);
}
