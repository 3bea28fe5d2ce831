import { existsSync, realpathSync } from "node:fs";
import { adviceOnDone } from "../../authoring/advice.js";
import { testIntegration, integrationTestOf } from "../../authoring/harness/integration.js";
import type { IntegrationReport } from "../../authoring/harness/verdict.js";
import { surroundingsOf } from "../../authoring/scaffold/templates.js";
import { distinctCells } from "../../authoring/selection.js";
import { type CellVerdict, testCells } from "../../authoring/test-cells.js";
import { findRepository } from "../../project/git/repository.js";
import { journalOf } from "../../project/journal/journal.js";
import type { Project } from "../../project/project.js";
import type { NextStep } from "../../project/refusal.js";
import { shellWord } from "../../project/shell-word.js";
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
  const bench = { around: surroundingsOf(project), folder: project.root, env, signal };
  const integrations: IntegrationReport[] = [];
  for (const workflow of named) {
    if (choices.some((choice) => choice.workflow === workflow && failing.has(choice.cell.id)))
      continue;
    const result = await testIntegration(workflow, bench);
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
