import { slugOf } from "../system/slug.js";

export const BRANCH_PREFIX = "mycelium/";

/** The ids of the workflows from the one that was launched down to a sub-workflow of it. */
export type Lineage = readonly [string, ...string[]];

/** Where a workflow's verified cells gather until they are folded into its parent, or landed. */
export function collectingBranch(...[top, ...below]: Lineage): string {
  return below.reduce(branchUnder, `${BRANCH_PREFIX}${slugOf(top)}`);
}

/** The branch of a cell or a sub-workflow, whose work goes into `parent`. */
function branchUnder(parent: string, id: string): string {
  // Git keeps the ending ".lock" for itself.
  return `${parent}.${slugOf(id).replace(/^lock$/, "lock_")}`;
}

/** The branch that this one's work goes into. Undefined at the top, where that is the user's own. */
export function parentBranchOf(branch: string): string | undefined {
  // No slug holds a dot.
  const cut = branch.lastIndexOf(".");
  return branch.startsWith(BRANCH_PREFIX) && cut >= 0 ? branch.slice(0, cut) : undefined;
}

export function cellBranch(lineage: Lineage, cellId: string): string {
  return branchUnder(collectingBranch(...lineage), cellId);
}

/** The commit of the user's, or of its parent's, that a collecting branch last took in. */
export function baseRef(branch: string): string {
  return `refs/mycelium/base/${branch.slice(BRANCH_PREFIX.length)}`;
}

/** Where a branch's last commit is kept once the branch is gone, so that no attempt is lost. */
export function historyRef(branch: string, commit: string): string {
  return `refs/mycelium/history/${branch.slice(BRANCH_PREFIX.length)}/${commit.slice(0, 12)}`;
}
