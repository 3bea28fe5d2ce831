import { mkdirSync, rmSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import type { ProjectCell } from "../authoring/cells.js";
import type { Bench } from "../authoring/harness/test-run.js";
import {
  type CheckedVerdict,
  checksFor,
  type NamedChecks,
  verifyCell,
} from "../authoring/harness/verify.js";
import { fingerprintOf, recordVerdict } from "../authoring/verdicts.js";
import { git } from "../project/git/git.js";
import { inTurn, withSlot } from "../project/journal/turns.js";
import { furnish } from "./furnish.js";
import { runProjectCommands } from "./project-commands.js";
import { outsideFolder, type Workshop } from "./workshop.js";

export interface Trial {
  /** True for a worker's code, which must also pass the project's own commands. */
  readonly delivered: boolean;
  /** Last checks, for what only this delivery must show. */
  readonly finally?: NamedChecks;
}

/** Tries a cell as it is in a commit or a tree, and remembers the verdict. */
export async function verifyAt(
  workshop: Workshop,
  commit: string,
  cell: ProjectCell,
  trial: Trial,
): Promise<CheckedVerdict> {
  const { delivered } = trial;
  return withBench(workshop, commit, async (bench) => {
    const fingerprint = fingerprintOf(cell, workshop.project.settings, bench.folder);
    const verdict = await verifyCell(cell, bench, checksOfTrial(workshop, cell, trial));
    const { failure, checks } = verdict;
    const failsOwn = checks.slice(0, checksFor(cell).length).some((it) => it.result === "failed");
    // Code that a worker left as it was may fail this delivery and still be a passing cell.
    if (failsOwn || !failure)
      recordVerdict(workshop.journal, cell, { ...fingerprint, failure, delivered });
    return verdict;
  });
}

export function checksOfTrial(workshop: Workshop, cell: ProjectCell, trial: Trial): NamedChecks {
  const runsCommands = trial.delivered && workshop.project.settings.commands.length > 0;
  const commands: NamedChecks = [
    [
      "commands",
      async (_, bench) => ({ failure: await runProjectCommands(workshop, bench, cell) }),
    ],
  ];
  return [...checksFor(cell), ...(runsCommands ? commands : []), ...(trial.finally ?? [])];
}

/**
 * Lends a full checkout that holds exactly what a commit does, and that no worker has touched.
 * A few of these stand ready, since moving one to another commit is far quicker than making one.
 */
export async function withBench<T>(
  workshop: Workshop,
  commit: string,
  work: (bench: Bench) => Promise<T>,
): Promise<T> {
  const { journal, signal, around, repository, env } = workshop;
  const turn = { queue: "benches", width: Math.max(2, availableParallelism()), signal };
  return inTurn(journal, turn, () =>
    withSlot(journal, "bench", async (slot) => {
      const tree = await checkOut(
        workshop,
        outsideFolder(workshop, "benches", String(slot)),
        commit,
      );
      const folder = join(tree, repository.prefix);
      return work({ around, folder, signal, env: { ...env, MYCELIUM_SLOT: String(slot) } });
    }),
  );
}

/** With an index of its own and no HEAD, it is no worktree of the user's repository. */
async function checkOut(workshop: Workshop, holder: string, commit: string): Promise<string> {
  const tree = join(holder, "tree");
  const env = {
    GIT_DIR: workshop.repository.commonFolder,
    GIT_WORK_TREE: tree,
    GIT_INDEX_FILE: join(holder, "index"),
  };
  mkdirSync(tree, { recursive: true });
  // The slot is ours alone, so a lock here was left by a process that died.
  rmSync(`${env.GIT_INDEX_FILE}.lock`, { force: true });
  const config = ["-c", "core.fsmonitor=false", "-c", "core.sparseCheckout=false"];
  await git(tree, [...config, "read-tree", "--reset", "-u", "--no-recurse-submodules", commit], {
    env,
  });
  await git(tree, [...config, "clean", "-ffdx"], { env });
  furnish(workshop, tree);
  return tree;
}
