import { mkdirSync, rmSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { dropOutdatedPointers, lenientFilters } from "../git/filters.js";
import { askGit, failureOf, git } from "../git/git.js";
import { inTurn, withSlot } from "../journal/turns.js";
import { outsideFolder, type BuildContext } from "../project/build-context.js";
import { codeOfCell } from "../project/cell-code.js";
import type { ProjectCell } from "../project/cells.js";
import type { Surroundings } from "../project/surroundings.js";
import { readText } from "../system/text-file.js";
import { linkDependencies } from "./link-dependencies.js";
import type { SharedHosts } from "./probe/shared-hosts.js";

/** In the state folder. It holds a clean checkout for each slot. */
export const CHECKOUTS_FOLDER = "benches";
/** In the state folder too. It holds a folder for each cell that a second worker is writing. */
export const SECONDS_FOLDER = "second-workers";
export const CHECKOUT_SLOT = "checkout";

/** A copy of the project in which a cell is tried, and how. */
export interface Checkout {
  readonly around: Surroundings;
  /** The copy of the project's root that holds the code to try. */
  readonly folder: string;
  readonly env: NodeJS.ProcessEnv;
  readonly signal: AbortSignal;
  /** Present where many runs share one look at the user's packages. */
  readonly packageFolders?: () => readonly string[];
  /** Present where many cells are tried in this one folder. */
  readonly hosts?: SharedHosts;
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
  const turn = { queue: "checkouts", width: Math.max(2, availableParallelism()), signal };
  return inTurn(journal, turn, () =>
    withSlot(journal, CHECKOUT_SLOT, async (slot) => {
      const tree = await checkOut(
        context,
        outsideFolder(context, CHECKOUTS_FOLDER, String(slot)),
        commit,
      );
      const folder = join(tree, repository.prefix);
      return work({ around, folder, signal, env: { ...env, MYCELIUM_SLOT: String(slot) } });
    }),
  );
}

/** With an index of its own and no HEAD, it is no worktree of the user's repository. */
export async function checkOut(
  context: BuildContext,
  holder: string,
  commit: string,
  use: { isForAgent?: boolean } = {},
): Promise<string> {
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
  await dropOutdatedPointers(context.repository, tree);
  const lenient = await lenientFilters(context.repository);
  const args = [
    ...config,
    ...lenient,
    "read-tree",
    "--reset",
    "-u",
    "--no-recurse-submodules",
    commit,
  ];
  const answer = await askGit(tree, args, { env: { ...env, LANGUAGE: "en" } });
  if (answer.status !== 0) throw failureOf(args, answer);
  const [failed] = /external filter .* failed/.exec(answer.stderr) ?? [];
  if (failed) {
    context.warn(
      `The ${failed}, so cells are tried with its files as git stores them. If one needs them, mend the filter and run "mycelium clean".`,
    );
  }
  await git(tree, [...config, "clean", "-ffdx"], { env });
  linkDependencies(context, tree, use);
  return tree;
}

export interface CellInCheckout extends Checkout {
  readonly cell: ProjectCell;
}

/** The cell's function and what it uses in its file, as they are in the checkout. */
export function codeIn({ cell, folder }: Pick<CellInCheckout, "cell" | "folder">): string {
  return codeOfCell(cell, readText(join(folder, cell.files.source)));
}
