import type { ProjectCell } from "../authoring/cells.js";
import type { Verdict } from "../authoring/harness/verdict.js";
import { entriesIn, isPlainFile, pathsChangedBetween } from "../project/git/trees.js";
import type { Failure } from "../project/journal/events.js";
import { verifyAt } from "./bench.js";
import { ownPaths } from "./cell-branch.js";
import { listed, type Workshop } from "./workshop.js";

/** One worker's turn, as commits. */
export interface Delivery {
  /** The collecting branch's commit that `start` was made on. */
  readonly base: string;
  readonly start: string;
  readonly commit: string;
}

/** Judges a worker's commit. It takes no word from the worker, and runs nothing in its worktree. */
export async function passGate(
  workshop: Workshop,
  cell: ProjectCell,
  delivery: Delivery,
): Promise<Verdict> {
  const failure = await checkOwnership(workshop, cell, delivery);
  if (failure) return { failure, warnings: [] };
  return verifyAt(workshop, delivery.commit, cell, { delivered: true });
}

async function checkOwnership(
  workshop: Workshop,
  cell: ProjectCell,
  { start, commit }: Delivery,
): Promise<Failure | undefined> {
  const own = ownPaths(workshop, cell);
  const [changed, entries] = await Promise.all([
    pathsChangedBetween(workshop.repository, start, commit),
    entriesIn(workshop.repository, commit, own),
  ]);
  const foreign = changed.filter((path) => !own.includes(path));
  if (foreign.length > 0) {
    return {
      check: "ownership",
      summary: `It changed files that are not the cell's: ${listed(foreign)}.`,
      detail: `Those changes are undone for the next attempt. Only ${cell.files.source} and ${cell.files.test} may change.`,
    };
  }
  const linked = [...entries].find(([, entry]) => entry && !isPlainFile(entry));
  return (
    linked && {
      check: "ownership",
      summary: `${linked[0]} must be a plain file, not a link or a folder.`,
    }
  );
}
