import { join } from "node:path";
import { collectingBranch } from "../git/branch-names.js";
import { git, literally } from "../git/git.js";
import { ourBranches } from "../git/our-branches.js";
import { mergeBase } from "../git/repository.js";
import { treeWith } from "../git/trees.js";
import { fromTop, type BuildContext } from "../project/build-context.js";
import type { ProjectCell } from "../project/cells.js";
import { collectionsIn, collects } from "../project/conductors.js";
import { distinctCells, type Choice } from "../project/selection.js";
import { withoutKeys } from "../system/keys.js";
import { readText } from "../system/text-file.js";
import { lineagesOfCell, ownPaths } from "./cell-branch.js";
import { Worktree } from "./worktree.js";

export interface CellChange {
  readonly cell: string;
  readonly branch: string;
  readonly merged: boolean;
  readonly diff: string;
  readonly files: ChangedFile[];
}

/** Its path is from the repository's top, and its two sides are ids of git's blobs. */
interface ChangedFile {
  readonly path: string;
  readonly before?: string;
  readonly after?: string;
}

type Difference = Pick<CellChange, "diff" | "files">;

/** The work on these cells that the user's branch lacks. It moves no ref, and takes no lock. */
export async function changesOf(
  context: BuildContext,
  choices: readonly Choice[],
): Promise<CellChange[]> {
  const { project, repository } = context;
  const branches = await ourBranches(repository);
  const collections = await collectionsIn(project, repository);
  const changes: CellChange[] = [];
  for (const cell of distinctCells(choices)) {
    const add = (branch: string, merged: boolean, { diff, files }: Difference): void => {
      const isNew = diff !== "" && !changes.some((change) => change.diff === diff);
      if (isNew) changes.push({ cell: cell.id, branch, merged, diff, files });
    };
    const own = ownPaths(context, cell).map(literally);
    for (const { branch, tip } of collections.filter((it) => collects(it, cell)))
      add(branch, true, await diffSince(context, "HEAD", tip, tip, own));
    for (const lineage of lineagesOfCell(context, cell.id)) {
      const { branch, folder } = new Worktree(context, lineage, cell.id);
      const [tip, commit] = [
        branches.get(collectingBranch(repository, lineage)),
        branches.get(branch),
      ];
      if (!commit) continue;
      const tree = await treeWith(context.repository, commit, editsIn(context, folder, cell));
      // Everything but the generated contract, so that a change to a foreign file shows too.
      const paths = [`:(exclude,literal)${fromTop(context, cell.files.contract)}`];
      add(branch, false, await diffSince(context, tip ?? "HEAD", commit, tree, paths));
    }
  }
  return changes;
}

/** The cell's two files as they are in its worktree now. */
function editsIn(
  context: BuildContext,
  folder: string,
  { files }: ProjectCell,
): Map<string, string> {
  const edits = [files.source, files.test].flatMap((file) => {
    const text = readText(join(folder, file));
    return text === undefined ? [] : [[fromTop(context, file), text] as const];
  });
  return new Map(edits);
}

async function diffSince(
  { repository, env }: BuildContext,
  base: string,
  commit: string,
  tree: string,
  pathspecs: readonly string[],
): Promise<Difference> {
  const fork = (await mergeBase(repository, base, commit)) ?? base;
  // --text, since a NUL in a comment would otherwise hide the whole file from its reviewer.
  const diff = ["diff-tree", "-r", "--patch", "--text", "--ignore-cr-at-eol", fork, tree];
  const [patch, raw] = await Promise.all([
    git(repository.top, [...diff, "--", ...pathspecs]),
    git(repository.top, ["diff-tree", "-r", "-z", fork, tree, "--", ...pathspecs]),
  ]);
  const blob = (id = ""): string | undefined => (/^0*$/.test(id) ? undefined : id);
  const files = [...raw.matchAll(/:\d+ \d+ (\w+) (\w+) \w+\0([^\0]+)/g)].map(
    ([, before, after, path = ""]) => ({ path, before: blob(before), after: blob(after) }),
  );
  return { diff: withoutKeys(patch, env), files };
}
