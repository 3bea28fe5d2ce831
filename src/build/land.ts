import { lstatSync } from "node:fs";
import { join } from "node:path";
import { adviceOnScenarios, describeScenario } from "../gate/scenarios/words.js";
import { excerptOf } from "../gate/verdict.js";
import { verifyAllAt } from "../gate/verify.js";
import type { Lineage } from "../git/branch-names.js";
import { changesIn } from "../git/checkouts.js";
import { headOf } from "../git/repository.js";
import { entriesIn, pathsChangedBetween } from "../git/trees.js";
import { fromTop, type BuildContext } from "../project/build-context.js";
import type { ProjectCell } from "../project/cells.js";
import { isLandableFrom, workflowsWithin } from "../project/conductors.js";
import { counted, listed } from "../syntax/words.js";
import { Refusal } from "../system/refusal.js";
import { idWord } from "../system/shell-word.js";
import { adopt, verificationAt, verificationsAt, verifyUsersAt } from "./assess.js";
import { allPaths, hasSameCode } from "./cell-branch.js";
import { CollectingBranch, fastForward } from "./collecting.js";
import { combine } from "./combine.js";
import { judgeUnseen } from "./hooks/commit.js";
import { firstIntegrationFailure } from "./integrate.js";
import { regenerateIn, regenerateSaved } from "./regenerate.js";

export interface Landing {
  workflow: string;
  branch: string;
  /** The ids of the cells that it brought. Empty where there was nothing to land. */
  cells: string[];
  /** The generated files that it brought up to date. */
  generated: string[];
  /** The user's commit afterwards. */
  commit: string;
}

/**
 * Merges a workflow's collecting branch into the user's, once the merged tree is verified.
 * `previous` is the landing just before, which has left all generated files current.
 */
export async function land(
  context: BuildContext,
  workflowId: string,
  previous?: Landing,
): Promise<Landing> {
  const { repository } = context;
  const collecting = new CollectingBranch(context, [workflowId]);
  if (!previous) await refuseDirtyTree(context);
  await adoptFromOthers(context, collecting);

  return collecting.inTurn(async () => {
    const head = await headOf(repository.top);
    const tip = await collecting.findTip();
    const branch = collecting.name;
    const both = tip === undefined ? head : await combine(context, { branch, head, tip });
    if (both === head && head === previous?.commit)
      return { workflow: workflowId, branch, cells: [], generated: [], commit: head };
    if (previous) await refuseDirtyTree(context);
    const brought = await pathsChangedBetween(repository, head, both);
    const cells = await cellsChanged(context, [head, both], brought);
    const { commit: merged, files } = await regenerateIn(context, { branch, commit: both });
    const changed = await pathsChangedBetween(repository, head, merged);
    if (changed.length > 0) {
      await refuseFilesInTheWay(context, head, changed);
      if (brought.length > 0) await verifyMerged(context, workflowId, merged, cells);
      await judgeUnseen(context, { branch, base: head, tip: merged });
      await fastForward(repository.top, merged);
      if (tip !== undefined) await collecting.move(tip, merged, merged);
    }
    return {
      workflow: workflowId,
      branch,
      cells: cells.map(({ id }) => id),
      generated: [...files, ...(await regenerateSaved(context))],
      commit: changed.length > 0 ? merged : head,
    };
  });
}

/** A cell is not changed by what was done to the rest of its file. */
async function cellsChanged(
  context: BuildContext,
  commits: [string, string],
  paths: readonly string[],
): Promise<ProjectCell[]> {
  const cells: ProjectCell[] = [];
  for (const cell of context.cells.values()) {
    const touched = allPaths(context, cell).filter((path) => paths.includes(path));
    const isOnlyShared = cell.impl && touched.join() === fromTop(context, cell.files.source);
    if (touched.length > 0 && !(isOnlyShared && (await hasSameCode(context, cell, ...commits))))
      cells.push(cell);
  }
  return cells;
}

async function refuseDirtyTree({ repository }: BuildContext): Promise<void> {
  const dirty = (await changesIn(repository.top)).filter(({ isUntracked }) => !isUntracked);
  if (dirty.length === 0) return;
  const files = listed(dirty.map(({ path }) => path));
  throw new Refusal("dirty-tree", `Commit or stash your changes to ${files}, then land again.`);
}

async function refuseFilesInTheWay(
  { repository }: BuildContext,
  head: string,
  changed: readonly string[],
): Promise<void> {
  const inTheWay = [...(await entriesIn(repository, head, changed))]
    .filter(
      ([path, entry]) => !entry && lstatSync(join(repository.top, path), { throwIfNoEntry: false }),
    )
    .map(([path]) => path);
  if (inTheWay.length === 0) return;
  throw new Refusal(
    "dirty-tree",
    `Landing would overwrite ${listed(inTheWay)}: commit or remove them, then land again.`,
  );
}

/** A cell that this workflow shares with another may have been built for that one. */
async function adoptFromOthers(context: BuildContext, collecting: CollectingBranch): Promise<void> {
  const shared = [...context.cells.values()].filter(
    ({ workflows }) => workflows.length > 1 && workflows.includes(collecting.workflowId),
  );
  const isSource = (lineage: Lineage): boolean => isLandableFrom(lineage, collecting.workflowId);
  for (const [cell, { kind }] of await verificationsAt(context, "HEAD", shared)) {
    if (kind === "passing") continue;
    if ((await collecting.findTip()) === undefined) await collecting.catchUp();
    const verification = await verificationAt(context, await collecting.tip(), cell);
    if (verification.kind !== "passing") await adopt(context, collecting, cell, isSource);
  }
}

async function verifyMerged(
  context: BuildContext,
  workflowId: string,
  merged: string,
  cells: readonly ProjectCell[],
): Promise<void> {
  context.report(`Verifying ${counted(cells.length, "cell")} in the merged tree.`);
  const known = await verificationsAt(context, merged, cells);
  const current = cells.filter((cell) => known.get(cell)?.kind !== "stale");
  const verdicts = await verifyAllAt(context, merged, current);
  const faults = cells.map((cell) => {
    const [before, verdict] = [known.get(cell), verdicts.get(cell)];
    if (!verdict) return [`${cell.id}: Its contract has changed since it was built.`];
    const { failure, warnings } = verdict;
    const earlier = (before?.kind === "passing" && before.warnings) || [];
    for (const warning of new Set([...earlier, ...warnings]))
      context.warn(`${cell.id}: ${warning}`);
    if (!failure) return [];
    return [`${cell.id}: ${failure.summary}`, ...excerptOf(failure).map((line) => `  ${line}`)];
  });
  const others = [...context.cells.values()].filter((cell) => !cells.includes(cell));
  for (const [cell, { summary }] of await verifyUsersAt(context, merged, others, cells)) {
    // Another workflow's cells can be mended only on top of this landing.
    const [host = workflowId] = cell.workflows;
    if (cell.workflows.includes(workflowId)) faults.push([`${cell.id}: ${summary}`]);
    else
      context.warn(
        `${cell.id} fails with the helpers that land. Run "mycelium work ${idWord(host)}" to mend it.`,
      );
  }
  const workflow = context.project.catalog.workflows().find(({ id }) => id === workflowId);
  if (workflow && faults.flat().length === 0) {
    const failure = await firstIntegrationFailure(context, workflowsWithin(workflow), merged);
    if (!failure) return;
    if (failure.scenario) {
      const { scenario } = failure;
      const words = `Nothing was landed, as a scenario fails together with your branch.\n${describeScenario(scenario)}`;
      const steps = adviceOnScenarios([scenario]).map(
        ({ command, why }) => `Run ${command} (${why}).`,
      );
      throw new Error([words, ...steps].join("\n"));
    }
    faults.push([failure.summary]);
  }
  const advice = `Nothing was landed, as the cells do not pass together with your branch. Run "mycelium work ${idWord(workflowId)}" to mend them.`;
  throw new Error([advice, ...faults.flat()].join("\n  "));
}
