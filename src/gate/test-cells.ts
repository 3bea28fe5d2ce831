import { availableParallelism } from "node:os";
import { join } from "node:path";
import pLimit from "p-limit";
import { findRepository } from "../git/repository.js";
import { journalOf } from "../journal/journal.js";
import type { ProjectCell } from "../project/cells.js";
import type { Project } from "../project/project.js";
import { surroundingsOf } from "../project/surroundings.js";
import { isUnwritten } from "../scaffold/marks.js";
import { isCurrent } from "../scaffold/scaffold.js";
import { contractFileOf } from "../scaffold/templates.js";
import { isInStateFolder } from "../system/state-folder.js";
import { readText } from "../system/text-file.js";
import type { Checkout } from "./test-run.js";
import type { Verdict } from "./verdict.js";
import { fingerprintOf, recordVerdict } from "./verdicts.js";
import { verificationOf } from "./verification.js";
import { checksAt, verifyCell } from "./verify.js";

export type CellVerdict = Verdict & { readonly id: string; readonly passed: boolean };

/** Tries these cells as they are saved, side by side, and remembers the verdicts. */
export async function testCells(
  project: Project,
  cells: readonly ProjectCell[],
  session: Pick<Checkout, "env" | "signal">,
): Promise<CellVerdict[]> {
  const { root, settings } = project;
  const checkout = { ...session, around: surroundingsOf(project), folder: root };
  // Of a worker's code, in its worktree or in place, only the gate's verdict counts.
  const isWorker = isInStateFolder(root) || session.env.MYCELIUM_CELL !== undefined;
  const journal = isWorker ? undefined : journalOf(root, await findRepository(root));
  const read = (file: string): string | undefined => readText(join(root, file));

  return pLimit(availableParallelism()).map(cells, async (cell) => {
    const fingerprint = fingerprintOf(cell, settings, root);
    const isStale = journal && verificationOf(cell, read, journal.read()).kind === "stale";
    const step = journal ? undefined : await stepOf(root, cell, session.env);
    const { failure, warnings } = await verifyCell(cell, checkout, checksAt(cell, step));
    if (!isUnwritten(cell, read(cell.files.source))) {
      if (isStale) {
        warnings.push(
          "Its contract has changed since this code was written, so it stays pending until a worker or you have changed it.",
        );
      } else if (journal) {
        recordVerdict(journal, cell, { ...fingerprint, failure, delivered: false });
      }
      if (!isCurrent(read(cell.files.contract), contractFileOf(cell, checkout.around))) {
        warnings.push(`${cell.files.contract} is not up to date: run "mycelium scaffold".`);
      }
    }
    return { id: cell.id, passed: !failure, failure, warnings };
  });
}

/** The step of the test-first cycle that a worker is at. An agent is told, and a person's is looked up. */
async function stepOf(
  root: string,
  { id }: ProjectCell,
  env: NodeJS.ProcessEnv,
): Promise<string | undefined> {
  if (env.MYCELIUM_STEP ?? env.MYCELIUM_CELL) return env.MYCELIUM_STEP;
  const ledger = journalOf(root, await findRepository(root)).read();
  const job = ledger.jobOf(id);
  return job?.phase === "waiting" && ledger.isLive(job) ? job.cycle?.next : undefined;
}
