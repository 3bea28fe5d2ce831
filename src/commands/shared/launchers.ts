// Commands reach the launchers that are running through the journal alone.
import * as z from "zod";
import { launchersIn } from "../../build/run.js";
import { requireRepository } from "../../git/repository.js";
import { journalOf, type Journal } from "../../journal/journal.js";
import type { Ledger } from "../../journal/ledger.js";
import { CELL_QUEUE } from "../../journal/turns.js";
import { projectAt } from "../../project/project.js";
import { Refusal } from "../../system/refusal.js";

export async function journalAt(cwd: string): Promise<Journal> {
  const { root } = projectAt(cwd);
  return journalOf(root, await requireRepository(root));
}

export function claimsIn(ledger: Ledger): { ticket: string; cell: string }[] {
  return ledger
    .places((queue) => queue.startsWith(CELL_QUEUE))
    .map(({ ticket, queue }) => ({ ticket, cell: queue.slice(CELL_QUEUE.length) }));
}

export async function setPaused(
  paused: boolean,
  cwd: string,
): Promise<{ paused: boolean; working: string[] }> {
  const journal = await journalAt(cwd);
  const [launcher] = launchersIn(journal.read());
  if (!launcher) {
    throw new Refusal("not-running", "No work is running.", [
      { command: "mycelium work", why: "builds each cell that does not pass yet" },
    ]);
  }
  journal.append({ type: "pause", run: launcher.run, paused });
  const ledger = journal.read();
  const working = ledger.allJobs().filter((job) => job.phase === "agent" && ledger.isLive(job));
  return { paused, working: working.map(({ start }) => start.cell) };
}

export const PAUSE_FIELDS = {
  input: z.object({}),
  positionals: [],
  /** `working` lists the cells whose agents are in mid-attempt. */
  data: z.object({ paused: z.boolean(), working: z.array(z.string()) }),
  needsTrust: true,
};
