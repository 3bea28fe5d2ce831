import { filesBehind, verificationOf } from "../gate/verification.js";
import { baseRef, parentBranchOf } from "../git/branch-names.js";
import { readCommitted } from "../git/committed-files.js";
import { commitOf, mergeBase, treeOf } from "../git/repository.js";
import {
  commitAsMycelium,
  entriesIn,
  mergeTrees,
  treeWith,
  type TreeEdits,
  type TreeEntry,
} from "../git/trees.js";
import { fromTop, type BuildContext } from "../project/build-context.js";
import { essenceOfCell, exportNameOf } from "../project/cell-code.js";
import type { ProjectCell } from "../project/cells.js";
import { clashesBetween, hasSameParts, withExportOf } from "../project/shared-file.js";
import { bundleFileOf, isBundle } from "../scaffold/bundle.js";
import { formatted } from "../scaffold/formatter.js";
import { digestIn, isUnwritten } from "../scaffold/marks.js";
import { isCurrent } from "../scaffold/meaning.js";
import { contractFileOf } from "../scaffold/templates.js";
import { testFileOf } from "../scaffold/test-template.js";
import { isTypesFile, typesFileOf } from "../scaffold/workflow-types.js";
import { listed } from "../syntax/words.js";
import { allPaths, hasSameCode, laterDelivery } from "./cell-branch.js";
import { commitForUser } from "./hooks/commit.js";

export interface Sides {
  /** The collecting branch's name. */
  readonly branch: string;
  /** The user's commit or, under a parent, the parent's. */
  readonly head: string;
  /** The collecting branch's. */
  readonly tip: string;
}

/** The commit that holds both the user's work and the collected cells. No branch is moved. */
export async function combine(context: BuildContext, sides: Sides): Promise<string> {
  return withCurrentContracts(context, sides, await commitOfBoth(context, sides));
}

/** A Yes to an open point changes the contract of a cell that was collected with its generated file. */
async function withCurrentContracts(
  context: BuildContext,
  { branch, head }: Sides,
  commit: string,
): Promise<string> {
  const { repository, journal, around } = context;
  const edits = new Map<string, string>();
  for (const cell of context.cells.values()) {
    const followed = journal
      .read()
      .verdictsOf(cell.id)
      .flatMap(({ follows }) => follows ?? []);
    if (followed.length === 0 || (await hasSameCode(context, cell, head, commit))) continue;
    const read = await readCommitted(repository, commit, filesBehind(cell, journal.read()));
    const digest = digestIn(read(cell.files.contract)) ?? cell.digest;
    if (digest === cell.digest || !followed.includes(digest)) continue;
    if (verificationOf(cell, read, journal.read()).kind !== "passing") continue;
    const { contract } = cell.files;
    const text = await formatted(context.project.root, contract, contractFileOf(cell, around));
    edits.set(fromTop(context, contract), text);
  }
  if (edits.size === 0) return commit;
  const tree = await treeWith(repository, commit, edits);
  const purpose = { type: "chore", subject: "bring the generated contracts up to date" } as const;
  return commitForUser(context, { branch, tree, parents: [commit], purpose, mayRewrite: true });
}

async function commitOfBoth(context: BuildContext, sides: Sides): Promise<string> {
  const { repository } = context;
  const { branch, head, tip } = sides;
  if (head === tip) return head;
  const common = await mergeBase(repository, head, tip);
  if (common === tip) return head;

  const base = await commitOf(repository.top, baseRef(branch));
  const hasLeftBase =
    base !== undefined && base !== common && (await mergeBase(repository, base, head)) !== base;
  if (hasLeftBase) return transplant(context, sides, base);
  if (common === head) return tip;

  const tree = await mergedTree(context, sides, head);
  const purpose = { type: "chore", subject: `merge ${branch}` } as const;
  return commitForUser(context, { branch, tree, parents: [head, tip], purpose });
}

/**
 * The user has changed branch, or rewritten theirs. A merge would bring the commits that they
 * left back in, so only what was collected since `base` is carried over.
 */
async function transplant(context: BuildContext, sides: Sides, base: string): Promise<string> {
  const { repository } = context;
  const headTree = await treeOf(repository, sides.head);
  const standIn = { tree: headTree, parents: [base], message: "The user's files\n" };
  const tree = await mergedTree(context, sides, await commitAsMycelium(repository, standIn));
  if (tree === headTree) return sides.head;
  const purpose = { type: "feat", subject: `add the verified cells of ${sides.branch}` } as const;
  return commitForUser(context, { branch: sides.branch, tree, parents: [sides.head], purpose });
}

async function mergedTree(
  context: BuildContext,
  { branch, tip }: Sides,
  head: string,
): Promise<string> {
  const { repository } = context;
  const { tree, conflicts } = await mergeTrees(repository, head, tip);
  if (conflicts.length === 0) return tree;
  const generated = await generatedAmong(context, head, new Set(conflicts));
  const edits = new Map<string, TreeEntry | string | undefined>([
    ...(await entriesIn(
      repository,
      tip,
      [...generated].filter((path) => conflicts.includes(path)),
    )),
    ...(await sharedFilesMerged(context, { branch, head, tip }, conflicts)),
  ]);
  if (parentBranchOf(branch) !== undefined) {
    for (const edit of await laterDeliveries(context, [head, tip], conflicts)) edits.set(...edit);
  }
  const real = conflicts.filter((path) => !edits.has(path));
  if (real.length === 0) {
    const draft = await commitAsMycelium(repository, { tree, parents: [], message: "Draft\n" });
    return treeWith(repository, draft, edits);
  }
  const above = parentBranchOf(branch) ?? "Your branch";
  throw new Error(
    `${above} and ${branch} conflict in ${listed(real)}: run "git merge ${branch}" and resolve them. Nothing was changed.`,
  );
}

/** The paths that hold nothing of the user's own: a scaffold gives way to a worker's code. */
async function generatedAmong(
  context: BuildContext,
  head: string,
  paths: ReadonlySet<string>,
): Promise<Set<string>> {
  const { project } = context;
  const types = project.catalog.workflows().map(({ id }) => typesFileOf(project, id));
  const shared = [...types, bundleFileOf(project)].filter((it) => paths.has(fromTop(context, it)));
  const committed = await readCommitted(context.repository, head, shared);
  const generated = new Set(
    shared
      .filter((file) => isTypesFile(committed(file)) || isBundle(committed(file)))
      .map((file) => fromTop(context, file)),
  );
  for (const cell of context.cells.values()) {
    const { contract, source, test } = cell.files;
    if (![contract, source, test].some((file) => paths.has(fromTop(context, file)))) continue;
    const read = await readCommitted(context.repository, head, [source, test]);
    const files = [
      ...(read(source) === undefined ? [] : [contract]),
      ...(!cell.impl && read(source) !== undefined && isUnwritten(cell, read(source))
        ? [source]
        : []),
      ...(isCurrent(read(test), testFileOf(cell, context.around)) ? [test] : []),
    ];
    for (const file of files) generated.add(fromTop(context, file));
  }
  return generated;
}

/** A cell that two conductors share may have been built again for one. Its later code stands. */
async function laterDeliveries(
  context: BuildContext,
  commits: [string, string],
  conflicts: readonly string[],
): Promise<TreeEdits> {
  const edits: TreeEdits = new Map();
  for (const cell of context.cells.values()) {
    const shared = cell.impl && fromTop(context, cell.files.source);
    const paths = allPaths(context, cell).filter((path) => path !== shared);
    if (!paths.some((path) => conflicts.includes(path))) continue;
    const later = await laterDelivery(context, cell, ...commits);
    if (later === undefined) continue;
    for (const edit of await entriesIn(context.repository, later, paths)) edits.set(...edit);
  }
  return edits;
}

/** Git goes by lines, so it sees a conflict where two cells of one file each gained an import. */
async function sharedFilesMerged(
  context: BuildContext,
  sides: Sides,
  conflicts: readonly string[],
): Promise<Map<string, string>> {
  const merged = new Map<string, string>();
  for (const path of conflicts) {
    const cells = [...context.cells.values()].filter(
      ({ impl, files }) => impl && fromTop(context, files.source) === path,
    );
    const text = await mergedByCell(context, sides, cells);
    if (text !== undefined) merged.set(path, text);
  }
  return merged;
}

/** The file of these cells at `head`, with each that `tip` has changed. Undefined where that would lose anything. */
async function mergedByCell(
  context: BuildContext,
  { branch, head, tip }: Sides,
  cells: readonly ProjectCell[],
): Promise<string | undefined> {
  const { repository } = context;
  const file = cells[0]?.files.source;
  const fork = file && (await mergeBase(repository, head, tip));
  if (!file || !fork) return undefined;
  const [old = "", ours = "", theirs = ""] = await Promise.all(
    [fork, head, tip].map(async (commit) =>
      (await readCommitted(repository, commit, [file]))(file),
    ),
  );
  let merged: string | undefined = ours;
  let replayed: string | undefined = old;
  for (const cell of cells) {
    const name = exportNameOf(cell);
    const [was, mine, wanted] = [old, ours, theirs].map((text) => essenceOfCell(cell, text));
    if (wanted === was) continue;
    replayed = withExportOf(theirs, replayed ?? "", name);
    if (mine === wanted || (mine !== undefined && isUnwritten(cell, theirs))) continue;
    if (mine !== was && !isUnwritten(cell, ours)) {
      const later = parentBranchOf(branch) && (await laterDelivery(context, cell, head, tip));
      if (later === head) continue;
      if (later !== tip) return undefined;
    }
    if (clashesBetween(old, theirs, merged, name).length > 0) return undefined;
    merged = withExportOf(theirs, merged, name);
    if (merged === undefined || essenceOfCell(cell, merged) !== wanted) return undefined;
  }
  return hasSameParts(replayed ?? "", theirs) ? merged : undefined;
}
