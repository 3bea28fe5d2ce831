import { cellBranch } from "../git/branch-names.js";
import { FILE_QUEUE, inTurn } from "../journal/turns.js";
import { assess } from "./assess.js";
import type { CollectingBranch } from "./collecting.js";
import { moveEarlierWork, tidyAfterMerge } from "./leftovers.js";
import { mergeCell } from "./merge.js";
import type { BuildTarget } from "./target.js";
import { Worktree } from "./worktree.js";

/** Each cell has a worktree and a branch, and is merged into this one. */
export function branchTarget(collecting: CollectingBranch): BuildTarget {
  const { name, lineage, workflowId } = collecting;
  const tip = (): Promise<string> => collecting.tip();
  return {
    name,
    lineage,
    tip,
    branchOf: (cell) => cellBranch(collecting.naming, lineage, cell),
    keepApart({ context, cell }, work) {
      if (!cell.language && !cell.impl) return work(context);
      // With `impl`, and in another language, cells may share a file, and then their workers take turns.
      const turn = { queue: FILE_QUEUE + cell.files.source, signal: context.signal };
      return inTurn(context.journal, turn, () => work(context));
    },
    async assess(context, cell) {
      const verification = await assess(context, collecting, cell);
      if (verification.kind === "passing") await tidyAfterMerge(context, collecting, cell);
      return verification;
    },
    async open({ context, cell }) {
      await moveEarlierWork(context, collecting, cell.id);
      return {
        worktree: new Worktree(context, lineage, cell.id),
        collecting: {
          name,
          workflowId,
          tip,
          merge: (delivery) => mergeCell(context, collecting, cell, delivery),
        },
      };
    },
  };
}
