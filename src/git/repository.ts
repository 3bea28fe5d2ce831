import { readFileSync, realpathSync } from "node:fs";
import { join, resolve } from "node:path";
import which from "which";
import { Refusal } from "../system/refusal.js";
import { slugOf } from "../system/slug.js";
import { DEFAULT_BRANCH_PREFIX } from "./branch-names.js";
import { askGit, failureOf, git } from "./git.js";

export interface Repository {
  /** The top of the user's checkout. */
  readonly top: string;
  /** The folder that all of its worktrees share. */
  readonly commonFolder: string;
  /** From the top to the project's root, ending in a slash; "" where they are the same. */
  readonly prefix: string;
  /** What the names of the project's branches begin with, until a launch renames them. */
  readonly branchPrefix: string;
}

/** `git merge-tree --write-tree` merges without a checkout, and came with this version. */
const OLDEST_GIT = "2.38";

export async function findRepository(root: string): Promise<Repository | undefined> {
  return hasGit() ? (await locate(root)).repository : undefined;
}

/** The repository, with a commit to start from; else one sentence on what to do. */
export async function requireRepository(root: string): Promise<Repository> {
  if (!hasGit()) {
    throw new Refusal("no-git", "Install git and put it on the PATH: workers need its branches.");
  }
  const [{ repository, complaint }, version, head] = await Promise.all([
    locate(root),
    git(root, ["version"]),
    commitOf(root, "HEAD"),
  ]);
  const number = /\d+\.\d+/.exec(version)?.[0] ?? OLDEST_GIT;
  if (number.localeCompare(OLDEST_GIT, "en", { numeric: true }) < 0) {
    throw new Refusal("no-git", `Update git to ${OLDEST_GIT} or later: this one is ${number}.`);
  }
  if (!repository) {
    const message = /not a git repository/.test(complaint)
      ? 'This folder is not in a git repository: run "git init" and commit your files.'
      : `Git cannot open this repository: ${complaint}`;
    throw new Refusal("no-repository", message);
  }
  if (head === undefined) {
    throw new Refusal(
      "no-commit",
      'This repository has no commit yet: run "git add -A" and "git commit", so that work has a place to start.',
    );
  }
  return repository;
}

function hasGit(): boolean {
  return which.sync("git", { nothrow: true }) !== null;
}

async function locate(root: string): Promise<{ repository?: Repository; complaint: string }> {
  const args = ["rev-parse", "--show-toplevel", "--git-common-dir", "--show-prefix"];
  const { status, stdout, stderr } = await askGit(root, args, { env: { LC_ALL: "C" } });
  if (status !== 0) return { complaint: stderr.trim() };
  const [top = "", common = "", prefix = ""] = stdout.toString().split("\n");
  const commonFolder = realpathSync(resolve(realpathSync(root), common));
  const branchPrefix =
    readPlainly(branchPrefixFileOf({ commonFolder, prefix })) ?? DEFAULT_BRANCH_PREFIX;
  return { repository: { top: resolve(top), commonFolder, prefix, branchPrefix }, complaint: "" };
}

type Place = Pick<Repository, "commonFolder" | "prefix">;

/** Where the project's journal and other records lie, in git's own folder. */
export function recordsFolderOf({ commonFolder, prefix }: Place): string {
  return join(commonFolder, "mycelium", prefix === "" ? "" : slugOf(prefix));
}

export function branchPrefixFileOf(place: Place): string {
  return join(recordsFolderOf(place), "branch-prefix");
}

/** The commit that a name points at, if it exists. */
export async function commitOf(folder: string, name: string): Promise<string | undefined> {
  const { status, stdout } = await askGit(folder, ["rev-parse", "--verify", `${name}^{commit}`]);
  return status === 0 ? stdout.toString().trim() : undefined;
}

/** The commit that is checked out in a folder. */
export function headOf(folder: string): Promise<string> {
  return git(folder, ["rev-parse", "HEAD"]);
}

/** The id of a commit's tree. */
export function treeOf({ top }: Repository, commit: string): Promise<string> {
  return git(top, ["rev-parse", `${commit}^{tree}`]);
}

/** The commit of a branch, if it exists. One that was moved lately has a file of its own. */
export async function tipOf(repository: Repository, branch: string): Promise<string | undefined> {
  const ref = `refs/heads/${branch}`;
  const loose = readPlainly(join(repository.commonFolder, ref));
  return loose && /^[0-9a-f]{40,64}$/.test(loose) ? loose : commitOf(repository.top, ref);
}

/** One of git's one-line files. Undefined for any reason at all: the caller then asks git. */
export function readPlainly(file: string): string | undefined {
  try {
    return readFileSync(file, "utf8").trim();
  } catch {
    return undefined;
  }
}

/** The newest commit that both descend from, if they share any history. */
export async function mergeBase(
  { top }: Repository,
  one: string,
  other: string,
): Promise<string | undefined> {
  const args = ["merge-base", one, other];
  const answer = await askGit(top, args);
  if (answer.status > 1) throw failureOf(args, answer);
  return answer.status === 0 ? answer.stdout.toString().trim() : undefined;
}
