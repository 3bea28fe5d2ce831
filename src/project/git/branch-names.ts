import { slugOf } from "../cell-files.js";

export const BRANCH_PREFIX = "mycelium/";

/** Where a workflow's verified cells gather until they are landed. */
export function collectingBranch(workflowId: string): string {
  return `${BRANCH_PREFIX}${slugOf(workflowId)}`;
}

export function cellBranch(workflowId: string, cellId: string): string {
  // Git keeps the ending ".lock" for itself.
  return `${collectingBranch(workflowId)}.${slugOf(cellId).replace(/^lock$/, "lock_")}`;
}

/** The user's commit that a collecting branch last took in. */
export function baseRef(workflowId: string): string {
  return `refs/mycelium/base/${slugOf(workflowId)}`;
}

/** Where a branch's last commit is kept once the branch is gone, so that no attempt is lost. */
export function historyRef(branch: string, commit: string): string {
  return `refs/mycelium/history/${branch.slice(BRANCH_PREFIX.length)}/${commit.slice(0, 12)}`;
}
