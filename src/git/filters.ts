// A filter, such as that of Git LFS, may fail on files that no cell needs. Checkouts of ours then
// hold those files as git stores them. What is staged always goes through its filter.
import { existsSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { askGit, gitFields } from "./git.js";
import type { Repository } from "./repository.js";
import { entriesIn } from "./trees.js";

/** More of them than this would not fit on a command line. */
const LONGEST_LIST = 20_000;
const LONGEST_POINTER = 1024;

/** What goes before a command of git, so that it goes on where a required filter fails. */
export async function lenientFilters({ top }: Repository): Promise<string[]> {
  const listing = ["config", "-z", "--name-only", "--get-regexp", "^filter\\..*\\.required$"];
  const names = (await askGit(top, listing)).stdout.toString().split("\0").filter(Boolean);
  const settings = [...new Set(names)].map((name) => `${name}=false`);
  if (names.includes("filter.lfs.required")) {
    // What the user has not fetched is not fetched for us. Git LFS reads these as patterns.
    const patterns = (await lfsFilesIn(top))
      .filter((path) => !hasLfsContent(join(top, path)))
      .map((path) => `/${path.replace(/[,*[\]\\\s]/g, "?")}`)
      .join();
    const unfetched = patterns.length > LONGEST_LIST ? "*" : patterns;
    settings.push("lfs.skipDownloadErrors=true", `lfs.fetchExclude=${unfetched}`);
  }
  return settings.flatMap((setting) => ["-c", setting]);
}

/** Removes from a checkout of ours each pointer whose file the user has fetched, so that git writes it anew. */
export async function dropOutdatedPointers(
  repository: Repository,
  checkout: string,
): Promise<void> {
  const { top, commonFolder } = repository;
  if (!existsSync(join(commonFolder, "lfs"))) return;
  for (const path of await lfsFilesIn(top)) {
    const [theirs, ours] = [join(top, path), join(checkout, path)];
    if (hasLfsContent(theirs) && !hasLfsContent(ours)) rmSync(ours, { force: true });
  }
}

function lfsFilesIn(top: string): Promise<string[]> {
  return gitFields(top, ["ls-files", "-z", "--", ":(attr:filter=lfs)"]);
}

function hasLfsContent(file: string): boolean {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats?.isFile()) return false;
  return (
    stats.size > LONGEST_POINTER ||
    !readFileSync(file, "utf8").startsWith("version https://git-lfs.")
  );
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
