// What `stop` and `pause` do. They reach the launchers through the journal alone.
import { launchersIn } from "../../build/run.js";
import { requireRepository } from "../../git/repository.js";
import { journalOf, type Journal } from "../../journal/journal.js";
import type { Ledger } from "../../journal/ledger.js";
import { CELL_QUEUE } from "../../journal/turns.js";
import { projectAt } from "../../project/project.js";
import { select } from "../../project/selection.js";
import { Refusal } from "../../system/refusal.js";
import type { Context } from "../command.js";

/** A stopped job may take half a minute to let git finish its step. */
const PATIENCE_MS = 40_000;

export async function journalAt(cwd: string): Promise<Journal> {
  const { root } = projectAt(cwd);
  return journalOf(root, await requireRepository(root));
}

export function claimsIn(ledger: Ledger): { ticket: string; cell: string }[] {
  return ledger
    .places((queue) => queue.startsWith(CELL_QUEUE))
    .map(({ ticket, queue }) => ({ ticket, cell: queue.slice(CELL_QUEUE.length) }));
}

export async function stopWork(
  targets: readonly string[],
  { cwd, signal }: Context,
): Promise<{ stopped: string[]; stillRunning: string[] }> {
  const journal = await journalAt(cwd);
  const isAll = targets.length === 0;
  const running = claimsIn(journal.read());
  // A cell may have left the manifest since it was launched.
  const others = targets.filter((target) => !running.some(({ cell }) => cell === target));
  const chosen = others.length > 0 ? select(projectAt(cwd), { targets: others, cwd }) : [];
  const named = new Set([...targets, ...chosen.map(({ cell }) => cell.id)]);
  const claims = running.filter(({ cell }) => isAll || named.has(cell));
  const asked = [...(isAll ? launchersIn(journal.read()) : []), ...claims];
  for (const { ticket } of asked) journal.append({ type: "stop", ticket });

  const deadline = Date.now() + PATIENCE_MS;
  await journal.until(
    (ledger) => Date.now() > deadline || !asked.some(({ ticket }) => ledger.holds(ticket)),
    signal,
  );
  const cellsThat = (run: boolean): string[] =>
    claims.filter(({ ticket }) => journal.read().holds(ticket) === run).map(({ cell }) => cell);
  return { stopped: cellsThat(false), stillRunning: cellsThat(true) };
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
