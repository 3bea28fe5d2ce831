import { mkdirSync, rmSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { git } from "../git/git.js";
import { inTurn, withSlot } from "../journal/turns.js";
import { outsideFolder, type BuildContext } from "../project/build-context.js";
import type { ProjectCell } from "../project/cells.js";
import { linkDependencies } from "./link-dependencies.js";
import { runProjectCommands } from "./project-commands.js";
import type { Checkout } from "./test-run.js";
import { fingerprintOf, recordVerdict } from "./verdicts.js";
import { checksFor, verifyCell, type CheckedVerdict, type NamedChecks } from "./verify.js";

export interface Trial {
  /** True for a worker's code, which must also pass the project's own commands. */
  readonly delivered: boolean;
  /** Last checks, for what only this delivery must show. */
  readonly finally?: NamedChecks;
}

/** Tries a cell as it is in a commit or a tree, and remembers the verdict. */
export async function verifyAt(
  context: BuildContext,
  commit: string,
  cell: ProjectCell,
  trial: Trial,
): Promise<CheckedVerdict> {
  const { delivered } = trial;
  return withCleanCheckout(context, commit, async (checkout) => {
    const fingerprint = fingerprintOf(cell, context.project.settings, checkout.folder);
    const verdict = await verifyCell(cell, checkout, checksOfTrial(context, cell, trial));
    const { failure, checks } = verdict;
    const failsOwn = checks.slice(0, checksFor(cell).length).some((it) => it.result === "failed");
    // Code that a worker left as it was may fail this delivery and still be a passing cell.
    if (failsOwn || !failure)
      recordVerdict(context.journal, cell, { ...fingerprint, failure, delivered });
    return verdict;
  });
}

export function checksOfTrial(context: BuildContext, cell: ProjectCell, trial: Trial): NamedChecks {
  const runsCommands = trial.delivered && context.project.settings.commands.length > 0;
  const commands: NamedChecks = [
    [
      "commands",
      async (_, checkout) => ({ failure: await runProjectCommands(context, checkout, cell) }),
    ],
  ];
  return [...checksFor(cell), ...(runsCommands ? commands : []), ...(trial.finally ?? [])];
}

/**
 * Lends a full checkout that holds exactly what a commit does, and that no worker has touched.
 * A few of these stand ready, since moving one to another commit is far quicker than making one.
 */
export async function withCleanCheckout<T>(
  context: BuildContext,
  commit: string,
  work: (checkout: Checkout) => Promise<T>,
): Promise<T> {
  const { journal, signal, around, repository, env } = context;
  const turn = { queue: "benches", width: Math.max(2, availableParallelism()), signal };
  return inTurn(journal, turn, () =>
    withSlot(journal, "bench", async (slot) => {
      const tree = await checkOut(context, outsideFolder(context, "benches", String(slot)), commit);
      const folder = join(tree, repository.prefix);
      return work({ around, folder, signal, env: { ...env, MYCELIUM_SLOT: String(slot) } });
    }),
  );
}

/** With an index of its own and no HEAD, it is no worktree of the user's repository. */
async function checkOut(context: BuildContext, holder: string, commit: string): Promise<string> {
  const tree = join(holder, "tree");
  const env = {
    GIT_DIR: context.repository.commonFolder,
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
  linkDependencies(context, tree);
  return tree;
}
