import { BRANCH_PREFIX } from "./branch-names.js";
import { git } from "./git.js";
import type { Repository } from "./repository.js";

/** The commit of each branch of Mycelium's, by name. */
export async function ourBranches({ top }: Repository): Promise<Map<string, string>> {
  const listing = ["for-each-ref", "--format=%(objectname) %(refname:lstrip=2)"];
  const lines = await git(top, [...listing, `refs/heads/${BRANCH_PREFIX}`]);
  return new Map([...lines.matchAll(/^(\w+) (.+)$/gm)].map(([, id = "", name = ""]) => [name, id]));
}
