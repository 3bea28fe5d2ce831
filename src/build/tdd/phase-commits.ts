// The commits on a cell's branch in test-first mode. Each subject starts with its phase.
import { readCommitted } from "../../git/committed-files.js";
import { git } from "../../git/git.js";
import { commitAsMycelium, entriesIn, treeWith } from "../../git/trees.js";
import { fromTop } from "../../project/build-context.js";
import { isCurrent } from "../../scaffold/meaning.js";
import { blankTestFileOf, testFileOf } from "../../scaffold/test-template.js";
import { ownPaths } from "../cell-branch.js";
import type { Job } from "../job.js";
import { advance } from "../worktree.js";

/** The trees before and after a turn. */
export interface Trees {
  readonly from: string;
  readonly to: string;
}

/** A turn's edits, committed and not yet named by their verdict. */
export interface Draft {
  /** The commit that the turn began on. */
  readonly from: string;
  /** The branch's commit without the worker's last edits. It is `commit` where there were none. */
  readonly parent: string;
  readonly commit: string;
  readonly trees: Trees;
}

export interface Message {
  readonly subject: string;
  readonly body: readonly (string | undefined)[];
}

const LONGEST_DIFF = 3000;

export function headOf({ worktree }: Job): Promise<string> {
  return git(worktree.folder, ["rev-parse", `refs/heads/${worktree.branch}`]);
}

/** The tree of the branch, with the cell's two files as they are in `source`. */
export async function treeWithCodeOf(job: Job, source: string): Promise<string> {
  const { context, cell } = job;
  const { repository } = context;
  const head = await headOf(job);
  if (head === source) return treeOf(job, head);
  return treeWith(repository, head, await entriesIn(repository, source, ownPaths(context, cell)));
}

/** Commits what a worker left. `opening` is the tree that its turn is held against. */
export async function saveDraft(
  job: Job,
  { from, opening }: { from: string; opening: string },
): Promise<Draft> {
  const parent = await headOf(job);
  const commit = await job.worktree.save("Keep a turn");
  return { from, parent, commit, trees: { from: opening, to: await treeOf(job, commit) } };
}

/** Names a draft, once, however often a crash has it judged. Gives the commit of that name. */
export async function mark(job: Job, draft: Draft, message: Message): Promise<string> {
  const { folder } = job.worktree;
  const { from, parent, commit, trees } = draft;
  if (parent === commit) {
    const log = await git(folder, [
      "log",
      "--first-parent",
      "--format=%H %s",
      `${from}..${commit}`,
    ]);
    const named = log.split("\n").find((line) => line.endsWith(` ${message.subject}`));
    if (named) return named.slice(0, named.indexOf(" "));
  }
  const marked = await commitOn(job, parent, trees.to, message);
  await git(folder, ["update-ref", "HEAD", marked, commit]);
  return marked;
}

/** Undoes a draft by a second commit. Gives the first, which keeps the attempt. */
export async function revert(job: Job, draft: Draft, { subject, body }: Message): Promise<string> {
  const refused = await mark(job, draft, { subject: `[REFUSED] ${subject}`, body });
  await advanceTo(job, draft.trees.from, {
    subject: `[REVERT] ${subject}`,
    body: [`This reverts commit ${refused}.`],
  });
  return refused;
}

/**
 * Tests are added one at a time, so a plan's commit takes out those of the scaffold.
 * After an impasse it goes back to `beforeTest`, the commit before the failing one.
 */
export async function commitPlan(
  job: Job,
  beforeTest: string | null,
  message: Message,
): Promise<void> {
  const { context, cell } = job;
  const { repository, around } = context;
  const { test } = cell.files;
  const head = await headOf(job);
  const read = await readCommitted(repository, beforeTest ?? head, [test]);
  const blank = new Map([[fromTop(context, test), blankTestFileOf(cell, around)]]);
  const tree = isCurrent(read(test), testFileOf(cell, around))
    ? await treeWith(repository, head, blank)
    : await treeWithCodeOf(job, beforeTest ?? head);
  await advanceTo(job, tree, message);
}

/** Short enough for a brief. */
export async function diffOf({ context }: Job, { from, to }: Trees): Promise<string> {
  const args = ["diff-tree", "-r", "--patch", "--no-color", "--no-ext-diff", from, to];
  const diff = (await git(context.repository.top, args)).replace(/^(diff --git|index) .*\n/gm, "");
  return diff.length > LONGEST_DIFF ? `${diff.slice(0, LONGEST_DIFF)}\n[The rest is cut.]` : diff;
}

/** Puts a commit of this tree on top of the branch, and brings the worktree to it. */
async function advanceTo(job: Job, tree: string, message: Message): Promise<void> {
  const commit = await commitOn(job, await headOf(job), tree, message);
  await advance(job.context, job.worktree.folder, commit);
}

function commitOn(
  { context }: Job,
  parent: string,
  tree: string,
  { subject, body }: Message,
): Promise<string> {
  const message = `${[subject, ...body].filter(Boolean).join("\n\n").replaceAll("\0", "")}\n`;
  return commitAsMycelium(context.repository, { tree, parents: [parent], message });
}

function treeOf({ context }: Job, commit: string): Promise<string> {
  return git(context.repository.top, ["rev-parse", `${commit}^{tree}`]);
}
