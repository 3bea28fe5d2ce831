import { existsSync } from "node:fs";
import { join } from "node:path";
import { withCleanCheckout } from "../gate/checkout.js";
import { testIntegration, type Integration } from "../gate/integration.js";
import type { IntegrationReport } from "../gate/verdict.js";
import { fingerprintOf, recordVerdict } from "../gate/verification.js";
import type { Failure } from "../journal/events.js";
import { inTurn } from "../journal/turns.js";
import type { Workflow } from "../manifest/workflow.js";
import type { BuildContext } from "../project/build-context.js";
import { integrationTestOf } from "../project/cell-files.js";
import type { ProjectCell } from "../project/cells.js";
import { unfinishedAt } from "./assess.js";
import type { BuildTarget } from "./target.js";

export interface Reassignment {
  /** How often a blamed cell may go back to a worker. */
  readonly rounds: number;
  /** True where new code for the cell has reached this branch. */
  readonly rebuild: (cell: ProjectCell) => Promise<boolean>;
}

/**
 * Once every cell passes, runs the workflow's integration test, and has the cell that its trace
 * blames built again. Undefined where there is no such test, or it is not yet due.
 */
export async function integrate(
  context: BuildContext,
  workflow: Workflow,
  target: BuildTarget,
  { rounds, rebuild }: Reassignment,
): Promise<IntegrationReport | undefined> {
  const { project, journal, signal, report } = context;
  const file = integrationTestOf(project, workflow);
  if (signal.aborted) return undefined;
  return inTurn(journal, { queue: `integration ${target.name}`, signal }, async () => {
    for (let round = 0; ; round++) {
      const result = await integrateAt(context, workflow, await target.tip());
      if (!result) return undefined;
      const { failure, culprit } = result;
      const top = target.lineage[0] === workflow.id ? undefined : target.lineage[0];
      journal.append({ type: "integrated", workflow: workflow.id, top, failure, culprit });
      const outcome = { workflow: workflow.id, file, passed: !failure, failure, culprit };
      const cell = culprit === undefined ? undefined : context.cells.get(culprit);
      if (!cell || round >= rounds) return outcome;
      report(`${cell.id}: reassigned, since ${file} fails and its trace blames this cell`);
      if (!(await rebuild(cell))) return outcome;
    }
  });
}

/** Runs, in this order, the integration tests that are due in a commit, until one fails. */
export async function firstIntegrationFailure(
  context: BuildContext,
  workflows: readonly Workflow[],
  commit: string,
): Promise<Failure | undefined> {
  for (const workflow of workflows) {
    const failure = (await integrateAt(context, workflow, commit))?.failure;
    if (failure) return failure;
  }
  return undefined;
}

/** Tries a commit in which every cell of the workflow passes. A blamed cell is failing from then on. */
async function integrateAt(
  context: BuildContext,
  workflow: Workflow,
  commit: string,
): Promise<Integration | undefined> {
  const { project, journal, cells } = context;
  if (!existsSync(join(project.root, integrationTestOf(project, workflow)))) return undefined;
  if ((await unfinishedAt(context, commit, workflow)).length > 0) return undefined;
  return withCleanCheckout(context, commit, async (checkout) => {
    const result = await testIntegration(workflow, checkout);
    const cell = result?.culprit === undefined ? undefined : cells.get(result.culprit);
    if (cell) {
      const fingerprint = fingerprintOf(cell, project.settings, checkout.folder);
      recordVerdict(journal, cell, { ...fingerprint, failure: result?.failure, delivered: false });
    }
    return result;
  });
}
