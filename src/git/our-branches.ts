import { BASE_REFS, baseRef, DEFAULT_BRANCH_PREFIX } from "./branch-names.js";
import { git } from "./git.js";
import type { Repository } from "./repository.js";

/** The commit of each ref at or below these names, by its whole name. */
export async function refsUnder(
  { top }: Repository,
  ...names: string[]
): Promise<Map<string, string>> {
  const lines = await git(top, ["for-each-ref", "--format=%(objectname) %(refname)", ...names]);
  return new Map([...lines.matchAll(/^(\w+) (.+)$/gm)].map(([, id = "", ref = ""]) => [ref, id]));
}

/** The commit of each branch of Mycelium's, by name. */
export async function ourBranches(repository: Repository): Promise<Map<string, string>> {
  const { branchPrefix } = repository;
  const folder = `refs/heads/${branchPrefix}`;
  const refs = await refsUnder(repository, folder, BASE_REFS);
  // Under a prefix such as "feature/", the user has branches too.
  const isOurs = (name: string): boolean =>
    branchPrefix === DEFAULT_BRANCH_PREFIX ||
    (!name.includes("/") && refs.has(baseRef(name.replace(/\..*/, ""))));
  return new Map(
    [...refs]
      .filter(([ref]) => ref.startsWith(folder) && isOurs(ref.slice(folder.length)))
      .map(([ref, id]) => [ref.slice("refs/heads/".length), id]),
  );
}
