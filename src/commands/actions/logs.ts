import { logFileOf } from "../../build/cell-log.js";
import type { Ledger } from "../../journal/ledger.js";
import { projectAt } from "../../project/project.js";
import { cellNamed } from "../../project/selection.js";
import { readText } from "../../system/text-file.js";
import type { Context } from "../command.js";
import { claimsIn, journalAt } from "./steering.js";

export async function readLog(
  options: { cell: string; lines?: number; follow?: boolean },
  context: Context,
): Promise<{ cell: string; file?: string; lines: string[] }> {
  const journal = await journalAt(context.cwd);
  const isKnown = journal.read().jobOf(options.cell) !== undefined;
  const cell = isKnown ? options.cell : cellNamed(projectAt(context.cwd), options.cell).id;
  const file = logFileOf(journal, cell);
  const read = (): string[] => readText(file)?.split("\n").slice(0, -1) ?? [];
  const all = read();
  let shown = Math.max(0, all.length - (options.lines ?? Infinity));
  if (!options.follow)
    return { cell, file: all.length > 0 ? file : undefined, lines: all.slice(shown) };

  const { signal, report } = context;
  const showFresh = (ledger: Ledger): boolean => {
    const isOver = signal.aborted || !claimsIn(ledger).some((claim) => claim.cell === cell);
    const fresh = read().slice(shown);
    shown += fresh.length;
    for (const line of fresh) report(line);
    return isOver;
  };
  // Ctrl+C is how following ends, and no failure.
  await journal.until(showFresh, new AbortController().signal);
  return { cell, file: shown > 0 ? file : undefined, lines: [] };
}
