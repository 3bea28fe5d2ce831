import { existsSync, readdirSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { cellBranch, collectingBranch, withoutPrefix } from "../git/branch-names.js";
import { updateRefs } from "../git/git.js";
import { locksIn, outlastLocks } from "../git/locks.js";
import { tipOf } from "../git/repository.js";
import { lineageOfJob, type JobRecord } from "../journal/jobs.js";
import { claimCell, inTurn } from "../journal/turns.js";
import { outsideFolder, type BuildContext } from "../project/build-context.js";
import type { ProjectCell } from "../project/cells.js";
import { endTree, markerOf } from "../system/processes/tree.js";
import { Refusal } from "../system/refusal.js";
import { idWord } from "../system/shell-word.js";
import { readText } from "../system/text-file.js";
import { hasSameCode } from "./cell-branch.js";
import { inWorktreeTurn, type CollectingBranch } from "./collecting.js";
import { Worktree } from "./worktree.js";

/** Ends what is left of each job whose launcher died: its agent, and what git had half done. */
export async function clearAbandonedJobs(context: BuildContext): Promise<void> {
  const { journal, signal } = context;
  const findAbandoned = (ledger = journal.read()): JobRecord[] =>
    ledger.allJobs().filter((job) => !job.end && !ledger.isLive(job));
  if (findAbandoned().length === 0) return;
  // Launchers that start together wait here, or one would take the other's claim for a worker's.
  await inTurn(journal, { queue: "abandoned jobs", signal }, async () => {
    for (const job of findAbandoned()) {
      const { cell } = job.start;
      const place = claimCell(journal, cell);
      if (!place) continue;
      try {
        if (journal.read().jobOf(cell) !== job) continue;
        if (job.phase !== "queued") await clearAbandonedJob(context, job);
        // One that was being merged is not over until its worktree is gone.
        if (job.phase === "merging" && job.start.baseline === undefined) continue;
        const message = "Its launcher died. Its edits are kept, and work carries on from them.";
        journal.append({ type: "ended", cell, result: "stopped", message });
      } finally {
        place.leave();
      }
    }
  });
}

async function clearAbandonedJob(
  context: BuildContext,
  { start, phase }: JobRecord,
): Promise<void> {
  endTree({ marker: markerOf(start.ticket) });
  const { commonFolder } = context.repository;
  const branch = cellBranch(context.repository, lineageOfJob({ start }), start.cell);
  const name = withoutPrefix(branch);
  const record = join(commonFolder, "worktrees", name);
  const collecting = collectingBranch(context.repository, lineageOfJob({ start }));
  const moving = phase === "merging" ? [branch, collecting] : [branch];
  await outlastLocks([
    ...moving.map((one) => join(commonFolder, "refs/heads", `${one}.lock`)),
    ...locksIn(join(commonFolder, "refs/mycelium/history", name)),
    ...locksIn(record),
  ]);

  // Git's record of a worktree that it never finished making can stop every later worktree.
  const tree = outsideFolder(context, "worktrees", name, name);
  await inWorktreeTurn(context, async () => {
    const place = readText(join(record, "gitdir"))?.trim();
    const isOurs = !place || resolve(record, place) === join(tree, ".git");
    const holdsWork = existsSync(tree) && readdirSync(tree).some((file) => file !== ".git");
    if (!isOurs || holdsWork) return;
    await outlastLocks([join(record, "locked")]);
    for (const folder of [tree, record]) rmSync(folder, { recursive: true, force: true });
  });
}

/** Finishes for a launcher that died between a cell's merge and the removal of its worktree. */
export async function tidyAfterMerge(
  context: BuildContext,
  collecting: CollectingBranch,
  cell: ProjectCell,
): Promise<void> {
  const { journal } = context;
  const job = journal.read().jobOf(cell.id);
  const wasCut = job?.phase === "merging" && job.end?.result !== "merged";
  if (!wasCut || collectingBranch(context.repository, lineageOfJob(job)) !== collecting.name)
    return;
  if (!(await removeIfMerged(context, collecting, cell))) return;
  const message = `Verified, and merged into ${collecting.name}.`;
  journal.append({ type: "ended", cell: cell.id, result: "merged", message });
}

/** Removes the cell's branch and worktree, unless they hold code that the collecting branch lacks. */
export async function removeIfMerged(
  context: BuildContext,
  collecting: CollectingBranch,
  cell: Pick<ProjectCell, "id" | "files">,
): Promise<boolean> {
  const worktree = new Worktree(context, collecting.lineage, cell.id);
  const commit = await tipOf(context.repository, worktree.branch);
  if (commit === undefined) return true;
  const tip = (await collecting.findTip()) ?? "HEAD";
  return (await hasSameCode(context, cell, commit, tip)) && worktree.remove(commit);
}

/**
 * A cell that was split into a sub-workflow of the same name leaves its branch where the
 * conductor's belongs. What is on it has passed no gate, so it goes to the history.
 */
export async function clearCellBranch(
  context: BuildContext,
  collecting: CollectingBranch,
): Promise<void> {
  const { journal, report } = context;
  const { parent, lineage, name } = collecting;
  if (!parent) return;
  await collecting.inTurn(async () => {
    const job = journal
      .read()
      .allJobs()
      .find((one) => cellBranch(context.repository, lineageOfJob(one), one.start.cell) === name);
    const cell = job?.start.cell ?? lineage.at(-1) ?? "";
    const worktree = new Worktree(context, parent.lineage, cell);
    if (!job && !worktree.exists()) return;
    const place = claimCell(journal, cell);
    if (!place) {
      throw new Refusal(
        "at-work",
        `${name} is still the branch of the cell ${cell}, which has a worker.`,
        [{ command: `mycelium stop ${idWord(cell)}`, why: "ends it, and keeps its edits" }],
      );
    }
    try {
      if ((await collecting.findTip()) !== undefined)
        report(
          `${cell} is no longer a cell. Its attempts are kept in ${await worktree.discard()}.`,
        );
      if (job) journal.append({ type: "discarded", cell });
    } finally {
      place.leave();
    }
  });
}

/** Unfinished work follows a cell that has moved within its tree, as into a sub-workflow. */
export async function moveEarlierWork(
  context: BuildContext,
  collecting: CollectingBranch,
  cell: string,
): Promise<void> {
  const job = context.journal.read().jobOf(cell);
  if (job?.start.workflow !== collecting.workflowId || job.end?.result === "merged") return;
  const former = new Worktree(context, lineageOfJob(job), cell);
  const branch = cellBranch(context.repository, collecting.lineage, cell);
  if (former.branch === branch) return;
  const commit = await former.lastCommit();
  if (!commit || (await tipOf(context.repository, branch))) return;
  await updateRefs(context.repository.top, [`create refs/heads/${branch} ${commit}`]);
  await former.remove(commit);
}
