// A filter, such as that of Git LFS, may fail on files that no cell needs. Checkouts of ours then
// hold those files as git stores them. What is staged always goes through its filter.
import { askGit } from "./git.js";
import type { Repository } from "./repository.js";
import { entriesIn } from "./trees.js";

/** What goes before a command of git, so that it goes on where a required filter fails. */
export async function lenientFilters({ top }: Repository): Promise<string[]> {
  const listing = ["config", "-z", "--name-only", "--get-regexp", "^filter\\..*\\.required$"];
  const names = (await askGit(top, listing)).stdout.toString().split("\0").filter(Boolean);
  return [...new Set(names)].flatMap((name) => ["-c", `${name}=false`]);
}

/** Those of these paths in a checkout whose bytes are just what `commit` stores. */
export async function unfilteredAmong(
  repository: Repository,
  checkout: string,
  commit: string,
  paths: readonly string[],
): Promise<string[]> {
  const same = [];
  for (const [path, entry] of await entriesIn(repository, commit, paths)) {
    if (!entry) continue;
    const { stdout } = await askGit(checkout, ["hash-object", "--no-filters", "--", path]);
    if (stdout.toString().trim() === entry.id) same.push(path);
  }
  return same;
}
