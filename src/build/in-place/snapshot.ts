import { changesIn, treeOfSaved } from "../../git/checkouts.js";
import { headOf } from "../../git/repository.js";
import { commitAsMycelium, entriesIn, treeWith } from "../../git/trees.js";
import type { BuildContext } from "../../project/build-context.js";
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

/** A commit that is `base`, but with these paths as they are in `source`. */
export async function overlaid(
  { repository }: BuildContext,
  base: string,
  source: string,
  paths: readonly string[],
): Promise<string> {
  const tree = await treeWith(repository, base, await entriesIn(repository, source, paths));
  return commitAsMycelium(repository, { tree, parents: [base], message: "The cell's files\n" });
}
