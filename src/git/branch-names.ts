import { slugOf } from "../system/slug.js";

export const DEFAULT_BRANCH_PREFIX = "mycelium/";

/** A repository, for the names that its branches have, or the settings, for those they are to get. */
export interface BranchNaming {
  /** It ends in a slash. */
  readonly branchPrefix: string;
}

/** The ids of the workflows from the one that was launched down to a sub-workflow of it. */
export type Lineage = readonly [string, ...string[]];

/** Where a workflow's verified cells gather until they are folded into its parent, or landed. */
export function collectingBranch({ branchPrefix }: BranchNaming, [top, ...below]: Lineage): string {
  return below.reduce(branchUnder, `${branchPrefix}${slugOf(top)}`);
}

/** The branch of a cell or a sub-workflow, whose work goes into `parent`. */
function branchUnder(parent: string, id: string): string {
  // Git keeps the ending ".lock" for itself.
  return `${parent}.${slugOf(id).replace(/^lock$/, "lock_")}`;
}

/** The branch that this one's work goes into. Undefined at the top, where that is the user's own. */
export function parentBranchOf(branch: string): string | undefined {
  // No slug holds a dot.
  return withoutPrefix(branch).includes(".") ? branch.slice(0, branch.lastIndexOf(".")) : undefined;
}

export function cellBranch(naming: BranchNaming, lineage: Lineage, cellId: string): string {
  return branchUnder(collectingBranch(naming, lineage), cellId);
}

/** What names a branch's worktree and its other refs, whatever the prefix. No slug holds a slash. */
export function withoutPrefix(branch: string): string {
  return branch.slice(branch.lastIndexOf("/") + 1);
}

export const BASE_REFS = "refs/mycelium/base/";

/** The commit of the user's, or of its parent's, that a collecting branch last took in. */
export function baseRef(branch: string): string {
  return BASE_REFS + withoutPrefix(branch);
}

/** Where a branch's last commit is kept once the branch is gone, so that no attempt is lost. */
export function historyRef(branch: string, commit: string): string {
  return `refs/mycelium/history/${withoutPrefix(branch)}/${commit.slice(0, 12)}`;
}
