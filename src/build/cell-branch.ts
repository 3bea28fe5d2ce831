import { codeDigestOf } from "../gate/verification.js";
import { collectingBranch, type Lineage } from "../git/branch-names.js";
import { readCommitted } from "../git/committed-files.js";
import { mergeBase, treeOf } from "../git/repository.js";
import {
  commitAsMycelium,
  entriesIn,
  isPlainFile,
  treeWith,
  type TreeEntry,
} from "../git/trees.js";
import { lineageOfJob } from "../journal/jobs.js";
import { fromTop, type BuildContext } from "../project/build-context.js";
import { isThere } from "../project/cell-code.js";
import type { ProjectCell } from "../project/cells.js";
import { conductorOf, conductorsIn } from "../project/conductors.js";
import { clashesBetween, keepsParts, trespassesIn, withExportOf } from "../project/shared-file.js";
import { topLevelOf } from "../project/source/top-level.js";
import { formatted } from "../scaffold/formatter.js";
import { isUnwritten } from "../scaffold/marks.js";
import { isCurrentContract, startsWithTest } from "../scaffold/scaffold.js";
import { contractFileOf, stubOf } from "../scaffold/templates.js";
import { testFileOf } from "../scaffold/test-template.js";

/**
 * The commit that a worker starts from: the collecting branch's `tip`, a current contract, and the
 * cell's two files. It descends from `earlier`, the branch's last commit, and keeps that one's two
 * files. Whatever else an earlier worker changed is undone here, and stays in the history.
 */
export async function startingCommit(
  context: BuildContext,
  cell: ProjectCell,
  tip: string,
  earlier?: string,
): Promise<string> {
  const { repository } = context;
  const edits = new Map<string, TreeEntry | string | undefined>(
    await scaffoldTexts(context, cell, tip),
  );
  if (earlier !== undefined) {
    for (const [path, entry] of await earlierWork(context, cell, tip, earlier))
      edits.set(path, entry);
  }
  if (earlier === undefined && edits.size === 0) return tip;
  const tree = await treeWith(repository, tip, edits);
  if (earlier === undefined) {
    return commitAsMycelium(repository, { tree, parents: [tip], message: "Scaffold the cell\n" });
  }
  const isUpToDate =
    tree === (await treeOf(repository, earlier)) &&
    (await mergeBase(repository, tip, earlier)) === tip;
  if (isUpToDate) return earlier;
  const message = "Keep the cell's own files, on the collecting branch\n";
  return commitAsMycelium(repository, { tree, parents: [earlier, tip], message });
}

/** Of each conductor under which the cell may have a branch, by the manifests or by the journal. */
export function lineagesOfCell(
  { project, repository, journal, cells }: BuildContext,
  id: string,
): Lineage[] {
  const hosts = project.catalog
    .workflows()
    .filter((it) => cells.get(id)?.workflows.includes(it.id));
  const planned = hosts
    .flatMap((workflow) => conductorsIn(conductorOf(workflow, project.settings)))
    .filter((conductor) => conductor.cells.includes(id))
    .map(({ lineage }) => lineage);
  const ledger = journal.read();
  const past = [...ledger.attemptsAt(id), ledger.jobOf(id)].flatMap((job) =>
    job ? [lineageOfJob(job)] : [],
  );
  return [
    ...new Map([...planned, ...past].map((it) => [collectingBranch(repository, it), it])).values(),
  ];
}

/** The cell's source and test, as paths from the top of the repository. */
export function ownPaths(context: BuildContext, { files }: Pick<ProjectCell, "files">): string[] {
  return [fromTop(context, files.source), fromTop(context, files.test)];
}

export function allPaths(context: BuildContext, cell: ProjectCell): string[] {
  return [fromTop(context, cell.files.contract), ...ownPaths(context, cell)];
}

/** Whether the cell's code and tests are the same in both commits. */
export async function hasSameCode(
  context: BuildContext,
  cell: Pick<ProjectCell, "files" | "impl">,
  ...commits: [string, string]
): Promise<boolean> {
  if (commits[0] === commits[1]) return true;
  const { source, test } = cell.files;
  const [one, other] = await Promise.all(
    commits.map(async (commit) => {
      if (cell.impl)
        return codeDigestOf(cell, await readCommitted(context.repository, commit, [source, test]));
      return JSON.stringify([
        ...(await entriesIn(context.repository, commit, ownPaths(context, cell))),
      ]);
    }),
  );
  return one === other;
}

/**
 * What brings the cell's two files from one commit into another. Of a file that holds other code,
 * only the cell's own part comes. Undefined where its helpers have a name that `onto` has put to
 * another use since `fork`, or where that part cannot be told.
 */
export async function codeOnto(
  context: BuildContext,
  cell: ProjectCell,
  { from, onto, fork }: { from: string; onto: string; fork?: string },
): Promise<Map<string, TreeEntry | string | undefined> | undefined> {
  const { repository } = context;
  const { source } = cell.files;
  const edits = new Map<string, TreeEntry | string | undefined>(
    await entriesIn(repository, from, ownPaths(context, cell)),
  );
  if (!cell.impl) return edits;
  const { name } = cell.impl;
  const [theirs = "", ours = "", old] = await Promise.all(
    [from, onto, ...(fork ? [fork] : [])].map(
      async (commit) => (await readCommitted(repository, commit, [source]))(source) ?? "",
    ),
  );
  if (trespassesIn(ours, theirs, name).length === 0 && (ours === theirs || topLevelOf(ours)))
    return edits;
  if (old !== undefined && clashesBetween(old, theirs, ours, name).length > 0) return undefined;
  const text = withExportOf(theirs, ours, name);
  return text === undefined ? undefined : edits.set(fromTop(context, source), text);
}

/** The commit whose code for the cell passed the gate last. Undefined unless both codes did. */
export async function laterDelivery(
  { repository, journal }: BuildContext,
  cell: ProjectCell,
  ...commits: [string, string]
): Promise<string | undefined> {
  const passed = journal
    .read()
    .verdictsOf(cell.id)
    .filter(({ delivered, failure }) => delivered && !failure);
  const rankOf = async (commit: string): Promise<number> => {
    const read = await readCommitted(repository, commit, [cell.files.source, cell.files.test]);
    const digest = codeDigestOf(cell, read);
    return passed.findLastIndex(({ code }) => code === digest);
  };
  const [one, other] = await Promise.all([rankOf(commits[0]), rankOf(commits[1])]);
  return Math.min(one, other) < 0 ? undefined : commits[one >= other ? 0 : 1];
}

/** The files that the commit lacks, or has out of date, by their paths from the top. */
async function scaffoldTexts(
  context: BuildContext,
  cell: ProjectCell,
  tip: string,
): Promise<[string, string][]> {
  const { repository, around } = context;
  const { contract, source, test } = cell.files;
  const read = await readCommitted(repository, tip, [contract, source, test]);
  const texts = new Map<string, string>();
  const generated = contractFileOf(cell, around);
  if (!isCurrentContract(read(contract), generated)) texts.set(contract, generated);
  if (!isThere(cell, read(source))) texts.set(source, stubOf(cell, around, read(source)));
  if (read(test) === undefined && startsWithTest(cell, read(source)))
    texts.set(test, testFileOf(cell, around));
  return Promise.all(
    [...texts].map(async ([file, text]): Promise<[string, string]> => {
      const tidy = await formatted(context.project.root, file, text);
      return [
        fromTop(context, file),
        file !== source || keepsParts(read(source), tidy) ? tidy : text,
      ];
    }),
  );
}

/** The branch's two files, unless someone has since written the cell on the collecting branch. */
async function earlierWork(
  context: BuildContext,
  cell: ProjectCell,
  tip: string,
  earlier: string,
): Promise<Map<string, TreeEntry | string | undefined>> {
  const { repository } = context;
  const fork = (await mergeBase(repository, tip, earlier)) ?? tip;
  if (!(await hasSameCode(context, cell, fork, tip))) {
    const read = await readCommitted(repository, tip, [cell.files.source]);
    if (!isUnwritten(cell, read(cell.files.source))) return new Map();
  }
  const edits =
    (await codeOnto(context, cell, { from: earlier, onto: tip })) ??
    (await entriesIn(repository, earlier, [fromTop(context, cell.files.test)]));
  return new Map(
    [...edits].filter(([, entry]) => typeof entry === "string" || (entry && isPlainFile(entry))),
  );
}
