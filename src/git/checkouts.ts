import { existsSync, readdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { withScratchFolder } from "../system/scratch-folder.js";
import { git, gitFields, literally } from "./git.js";
import { readPlainly, type Repository } from "./repository.js";

/** Where a branch is checked out, if it is. The folder may since have been deleted. */
export async function checkoutOf(
  repository: Repository,
  branch: string,
): Promise<string | undefined> {
  if (isNowhere(repository, branch)) return undefined;
  const listing = await git(repository.top, ["worktree", "list", "--porcelain", "-z"]);
  const record = listing
    .split("\0\0")
    .map((lines) => lines.split("\0"))
    .find((lines) => lines.includes(`branch refs/heads/${branch}`));
  return record?.[0] && resolve(record[0].slice("worktree ".length));
}

/** True where every checkout's HEAD plainly names something else, which spares a call of git. */
function isNowhere({ commonFolder }: Repository, branch: string): boolean {
  const records = join(commonFolder, "worktrees");
  const linked = existsSync(records) ? readdirSync(records).map((name) => join(records, name)) : [];
  // Where refs are kept in a reftable, each HEAD file names ".invalid".
  const unsure = [branch, ".invalid"].map((name) => `ref: refs/heads/${name}`);
  return [commonFolder, ...linked].every((folder) => {
    const head = readPlainly(join(folder, "HEAD"));
    return head !== undefined && !unsure.includes(head);
  });
}

export interface Change {
  /** From the top of the checkout. */
  readonly path: string;
  readonly isUntracked: boolean;
}

/** What differs from HEAD in a checkout, staged or not. `config` goes before the command. */
export async function changesIn(top: string, config: readonly string[] = []): Promise<Change[]> {
  const status = ["status", "--porcelain", "-z", "--no-renames", "--untracked-files=all"];
  const lines = await gitFields(top, [...config, ...status]);
  return lines.map((line) => ({ path: line.slice(3), isUntracked: line.startsWith("??") }));
}

/** Takes each path on stdin as it finds it: added, changed or gone, and whether ignored or not. */
export const STAGE_PATHS = [
  "update-index",
  "--add",
  "--remove",
  "--replace",
  "--verbose",
  "-z",
  "--stdin",
];

/** Whether work could start from HEAD as it is, as far as these folders of the project go. */
export async function readinessOf(
  root: string,
  folders: readonly string[],
): Promise<"no-commit" | "uncommitted" | "ready"> {
  const status = ["status", "--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "-uall"];
  const lines = await gitFields(root, [...status, "--", ...folders.map(literally)]);
  if (lines.includes("# branch.oid (initial)")) return "no-commit";
  return lines.every((line) => line.startsWith("# ")) ? "ready" : "uncommitted";
}

/** The tree of `head`, with these paths as they are saved in the user's checkout. Their index is not touched. */
export function treeOfSaved(
  { top }: Repository,
  head: string,
  paths: readonly string[],
): Promise<string> {
  return withScratchFolder(async (folder) => {
    const env = { GIT_INDEX_FILE: join(folder, "index") };
    await git(top, ["read-tree", head], { env });
    await git(top, STAGE_PATHS, { env, input: paths.map((path) => `${path}\0`).join("") });
    return git(top, ["write-tree"], { env });
  });
}
