import type { ProjectCell } from "../authoring/cells.js";
import { INTEGRATION_CHECK } from "../authoring/harness/integration.js";
import { filesBehind, type Standing, standingOf } from "../authoring/standing.js";
import { readCommitted } from "../project/git/committed-files.js";
import { mergeBase } from "../project/git/repository.js";
import { verifyAt } from "./bench.js";
import { hasSameCode } from "./cell-branch.js";
import { CollectingBranch } from "./collecting.js";
import { mergeCell } from "./merge.js";
import type { Workshop } from "./workshop.js";

/** Whether a cell needs a worker. Code that exists is tried, or borrowed, before one is paid for. */
export async function assess(
  workshop: Workshop,
  collecting: CollectingBranch,
  cell: ProjectCell,
): Promise<Standing> {
  const tip = await collecting.tip();
  const known = await standingAt(workshop, tip, cell);
  if (known.kind === "passing" || (await adopt(workshop, collecting, cell)))
    return { kind: "passing" };
  if (known.kind === "unwritten" || known.kind === "stale") return known;
  // The cell's own checks passed when the integration test blamed it, and would pass again.
  if (known.kind === "failing" && known.failure.check === INTEGRATION_CHECK) return known;
  const { failure } = await verifyAt(workshop, tip, cell, { delivered: false });
  return failure ? { kind: "failing", failure } : { kind: "passing" };
}

/** What the journal knows of a cell as it is in a commit. */
export async function standingAt(
  workshop: Workshop,
  commit: string,
  cell: ProjectCell,
): Promise<Standing> {
  const { repository, journal } = workshop;
  const read = await readCommitted(repository, commit, filesBehind(cell, journal.read()));
  return standingOf(cell, read, journal.read());
}

/** Takes the cell from another workflow's collecting branch, if it was verified there. */
export async function adopt(
  workshop: Workshop,
  collecting: CollectingBranch,
  cell: ProjectCell,
): Promise<boolean> {
  for (const id of cell.workflows.filter((other) => other !== collecting.workflowId)) {
    const commit = await new CollectingBranch(workshop, id).findTip();
    if (commit === undefined) continue;
    if ((await standingAt(workshop, commit, cell)).kind !== "passing") continue;
    const tip = await collecting.tip();
    const fork = await mergeBase(workshop.repository, tip, commit);
    // Code that has changed on this branch since the two parted is newer, and is someone's work.
    if (fork === undefined || !(await hasSameCode(workshop, cell, fork, tip))) continue;
    if (!(await mergeCell(workshop, collecting, cell, { base: fork, commit }))) return true;
  }
  return false;
}
