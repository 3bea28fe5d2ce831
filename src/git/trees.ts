import { askGit, failureOf, git, GitFailure, gitFields, literally } from "./git.js";
import type { Repository } from "./repository.js";

// Commits are put together here without a checkout. Paths are from the top of the repository.

export interface TreeEntry {
  readonly mode: string;
  readonly id: string;
}

/** For each path, what it becomes. Undefined removes it. */
export type TreeEdits = Map<string, TreeEntry | undefined>;

const PLAIN_FILE = "100644";
const DRAFT_REF = "refs/mycelium/draft";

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

/** The id of the tree that a commit's becomes under these edits. A text becomes a plain file. */
export async function treeWith(
  { top }: Repository,
  commit: string,
  edits: ReadonlyMap<string, TreeEntry | string | undefined>,
): Promise<string> {
  const changes = [...edits].map(([path, entry]) => {
    const quoted = `"${path.replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n")}"`;
    if (entry === undefined) return `D ${quoted}`;
    if (typeof entry !== "string") return `M ${entry.mode} ${entry.id} ${quoted}`;
    return `M ${PLAIN_FILE} inline ${quoted}\ndata ${Buffer.byteLength(entry)}\n${entry}`;
  });
  // fast-import touches only the folders on the way, where an index would hold every file.
  // The draft commit is only a means to its tree, so its ref is reset and never written.
  const script = [
    ...[`commit ${DRAFT_REF}`, "committer <> 0 +0000", "data 0", `from ${commit}`, ...changes],
    ...['ls ""', "", `reset ${DRAFT_REF}`, "", "done", ""],
  ];
  const answer = await git(top, ["fast-import", "--quiet", "--done"], { input: script.join("\n") });
  const tree = /^040000 tree (\w+)/.exec(answer)?.[1];
  if (tree === undefined) throw new GitFailure(`git fast-import gave no tree: ${answer}`);
  return tree;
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
