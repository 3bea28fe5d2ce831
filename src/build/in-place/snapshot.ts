import { changesIn, treeOfSaved } from "../../git/checkouts.js";
import { headOf } from "../../git/repository.js";
import { commitAsMycelium, entriesIn, treeWith, type TreeEntry } from "../../git/trees.js";
import { fromTop, type BuildContext } from "../../project/build-context.js";
import type { ProjectCell } from "../../project/cells.js";
import { codeOnto } from "../cell-branch.js";
import { isIncidental } from "../worktree.js";

/** Other workers go on writing meanwhile, and git fails on a file that goes as it is read. */
const TRIES = 3;

/** A commit of the checkout's files as they are saved. No ref, index or hook of the user's is touched. */
export async function snapshot(context: BuildContext, tries = TRIES): Promise<string> {
  const { repository } = context;
  const { top } = repository;
  const [head, changes] = await Promise.all([headOf(top), changesIn(top)]);
  const paths = changes
    // A path that ends in a slash is a repository of its own.
    .filter(
      ({ path, isUntracked }) =>
        !isUntracked || !(path.endsWith("/") || isIncidental(context, path)),
    )
    .map(({ path }) => path);
  if (paths.length === 0) return head;
  try {
    const tree = await treeOfSaved(repository, head, paths);
    return await commitAsMycelium(repository, { tree, parents: [head], message: "The checkout\n" });
  } catch (error) {
    if (tries <= 1) throw error;
    return snapshot(context, tries - 1);
  }
}

/**
 * A commit that is `base`, but with these paths as they are in `source`. Of the file that a `cell`
 * shares with other code, only its own part is taken, and nothing where that cannot be told.
 */
export async function overlaid(
  context: BuildContext,
  base: string,
  source: string,
  paths: readonly string[],
  cell?: ProjectCell,
): Promise<string> {
  const { repository } = context;
  const edits = new Map<string, TreeEntry | string | undefined>(
    await entriesIn(repository, source, paths),
  );
  const shared = cell?.impl && fromTop(context, cell.files.source);
  if (shared && edits.delete(shared)) {
    const part = (await codeOnto(context, cell, { from: source, onto: base }))?.get(shared);
    if (part !== undefined) edits.set(shared, part);
  }
  const tree = await treeWith(repository, base, edits);
  return commitAsMycelium(repository, { tree, parents: [base], message: "The cell's files\n" });
}
