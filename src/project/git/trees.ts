import { join } from "node:path";
import { withScratchFolder } from "../scratch-folder.js";
import { askGit, failureOf, git, gitFields, literally } from "./git.js";
import type { Repository } from "./repository.js";

// Commits are put together here without a checkout. Paths are from the top of the repository.

export interface TreeEntry {
  readonly mode: string;
  readonly id: string;
}

/** For each path, what it becomes. Undefined removes it. */
export type TreeEdits = Map<string, TreeEntry | undefined>;

const PLAIN_FILE = "100644";

export function isPlainFile({ mode }: TreeEntry): boolean {
  return mode.startsWith("100");
}

/** These paths as they are in a commit, with undefined for those that it lacks. */
export async function entriesIn(
  { top }: Repository,
  commit: string,
  paths: readonly string[],
): Promise<TreeEdits> {
  const entries: TreeEdits = new Map(paths.map((path) => [path, undefined]));
  if (paths.length === 0) return entries;
  for (const line of await gitFields(top, [
    "ls-tree",
    "-z",
    commit,
    "--",
    ...paths.map(literally),
  ])) {
    const [, mode = "", id = "", path = ""] = /^(\d+) \w+ (\w+)\t(.*)$/s.exec(line) ?? [];
    entries.set(path, { mode, id });
  }
  return entries;
}

export async function entryOfText({ top }: Repository, text: string): Promise<TreeEntry> {
  return {
    mode: PLAIN_FILE,
    id: await git(top, ["hash-object", "-w", "--stdin"], { input: text }),
  };
}

/** The id of the tree that a commit or a tree becomes under these edits. */
export async function treeWith(
  { top }: Repository,
  start: string,
  edits: TreeEdits,
): Promise<string> {
  const lines = [...edits].map(([path, entry]) => {
    return `${entry?.mode ?? "0"} ${entry?.id ?? "0".repeat(start.length)}\t${path}\0`;
  });
  return withScratchFolder(async (scratch) => {
    const env = { GIT_INDEX_FILE: join(scratch, "index") };
    await git(top, ["read-tree", start], { env });
    if (lines.length > 0) {
      await git(top, ["update-index", "-z", "--index-info"], { env, input: lines.join("") });
    }
    return git(top, ["write-tree"], { env });
  });
}

export async function pathsChangedBetween(
  { top }: Repository,
  from: string,
  to: string,
): Promise<string[]> {
  if (from === to) return [];
  return gitFields(top, ["diff-tree", "-r", "-z", "--name-only", "--no-renames", from, to]);
}

export interface NewCommit {
  readonly tree: string;
  readonly parents: readonly string[];
  readonly message: string;
}

/** A commit that will reach the user's branch: in their name, and signed if theirs are. */
export async function commitAsUser({ top }: Repository, commit: NewCommit): Promise<string> {
  const setting = ["config", "--type=bool", "--default=false", "commit.gpgsign"];
  const signing = (await git(top, setting)) === "true" ? ["-S"] : [];
  return git(top, [...commitArguments(commit), ...signing], { input: commit.message });
}

/** A commit of Mycelium's own bookkeeping, which never reaches the user's branch. */
export async function commitAsMycelium({ top }: Repository, commit: NewCommit): Promise<string> {
  const [name, email] = ["Mycelium", "mycelium@localhost"];
  const env = {
    GIT_AUTHOR_NAME: name,
    GIT_AUTHOR_EMAIL: email,
    GIT_COMMITTER_NAME: name,
    GIT_COMMITTER_EMAIL: email,
  };
  return git(top, commitArguments(commit), { env, input: commit.message });
}

function commitArguments({ tree, parents }: NewCommit): string[] {
  return ["commit-tree", tree, ...[...new Set(parents)].flatMap((parent) => ["-p", parent])];
}

/** The tree that merging two commits gives, and the paths in it that hold a conflict. */
export async function mergeTrees(
  { top }: Repository,
  one: string,
  other: string,
): Promise<{ tree: string; conflicts: string[] }> {
  const args = ["merge-tree", "--write-tree", "--name-only", "--no-messages", "-z", one, other];
  const answer = await askGit(top, args);
  const [tree, ...conflicts] = answer.stdout.toString().split("\0").filter(Boolean);
  if (answer.status > 1 || tree === undefined) throw failureOf(args, answer);
  return { tree, conflicts: [...new Set(conflicts)] };
}
