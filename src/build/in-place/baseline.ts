import { commitOf } from "../../git/repository.js";
import type { JobRecord } from "../../journal/jobs.js";
import type { BuildContext } from "../../project/build-context.js";
import type { ProjectCell } from "../../project/cells.js";
import { verificationAt } from "../assess.js";
import { ownPaths } from "../cell-branch.js";
import { overlaid, snapshot } from "./snapshot.js";

/**
 * What the gate trusts of a shared checkout: its files as they were at the launch, with the cells
 * that have passed since. Nothing else that is written later can help a cell to pass.
 */
export class Baseline {
  private latest?: Promise<string>;

  constructor(private readonly context: BuildContext) {}

  commit(): Promise<string> {
    return (this.latest ??= this.take());
  }

  /** Takes these paths from a commit: a scaffold, or a cell that has passed the gate. */
  async accept(source: string, paths: readonly string[], cell: ProjectCell): Promise<void> {
    this.latest = this.commit().then((base) => overlaid(this.context, base, source, paths, cell));
    await this.latest;
  }

  /** Unverified work of other launches, under way or given up, is left out. */
  private async take(): Promise<string> {
    const { context } = this;
    const now = await snapshot(context);
    let commit = now;
    for (const cell of context.cells.values()) {
      const { baseline, change } = unfinishedInPlace(context, cell)?.start ?? {};
      // Git may have pruned it since.
      if (!baseline || !(await commitOf(context.repository.top, baseline))) continue;
      if (change === undefined && (await verificationAt(context, now, cell)).kind === "passing")
        continue;
      commit = await overlaid(context, commit, baseline, ownPaths(context, cell), cell);
    }
    return commit;
  }
}

/** The cell's last job, where that ran in a checkout under this contract and never passed. */
export function unfinishedInPlace(
  { journal }: BuildContext,
  cell: ProjectCell,
): JobRecord | undefined {
  const job = journal.read().jobOf(cell.id);
  const isInPlace = job?.start.baseline !== undefined && job.contract === cell.digest;
  return isInPlace && job.end?.result !== "merged" ? job : undefined;
}
