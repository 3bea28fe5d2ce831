import type { ProjectCell } from "../authoring/cells.js";
import { commitOf } from "../project/git/repository.js";
import { hasSameCode } from "./cell-branch.js";
import type { CollectingBranch } from "./collecting.js";
import type { Workshop } from "./workshop.js";
import { Worktree } from "./worktree.js";

/** Finishes for a launcher that died between a cell's merge and the removal of its worktree. */
export async function tidyAfterMerge(
  workshop: Workshop,
  collecting: CollectingBranch,
  cell: ProjectCell,
): Promise<void> {
  const { journal } = workshop;
  const job = journal.read().jobOf(cell.id);
  const wasCut = job?.phase === "merging" && job.end?.result !== "merged";
  if (!wasCut || job.start.workflow !== collecting.workflowId) return;
  if (!(await removeIfMerged(workshop, collecting, cell))) return;
  const message = `Verified, and merged into ${collecting.name}.`;
  journal.append({ type: "ended", cell: cell.id, result: "merged", message });
}

/** Removes the cell's branch and worktree, unless they hold code that the collecting branch lacks. */
export async function removeIfMerged(
  workshop: Workshop,
  collecting: CollectingBranch,
  cell: Pick<ProjectCell, "id" | "files">,
): Promise<boolean> {
  const worktree = new Worktree(workshop, collecting.workflowId, cell.id);
  const commit = await commitOf(workshop.repository.top, `refs/heads/${worktree.branch}`);
  if (commit === undefined) return true;
  const tip = (await collecting.findTip()) ?? "HEAD";
  return (await hasSameCode(workshop, cell, commit, tip)) && worktree.remove(commit);
}
