import * as z from "zod";
import { logFileOf } from "../build/cell-log.js";
import type { Ledger } from "../journal/ledger.js";
import { projectAt } from "../project/project.js";
import { cellNamed } from "../project/selection.js";
import { readText } from "../system/text-file.js";
import { defineCommand } from "./command.js";
import { claimsIn, journalAt } from "./shared/launchers.js";

export const logs = defineCommand({
  name: "logs",
  title: "Show a Cell's Log",
  summary: "Show what a cell's workers did, and what the gate said",
  input: z.object({
    cell: z.string().describe("the cell's id"),
    lines: z.int().min(1).optional().describe("show only this many, from the end"),
    follow: z.boolean().optional().describe("show new lines as they come, until its work ends"),
  }),
  positionals: ["cell"],
  examples: ["mycelium logs order/total --lines 40", "mycelium logs order/total --follow"],
  /** `lines` is empty where they were followed, and so shown as progress. */
  data: z.object({ cell: z.string(), file: z.string().optional(), lines: z.array(z.string()) }),
  needsTrust: true,
  readsOnly: true,
  duration: "varies",

  async run(options, context) {
    const journal = await journalAt(context.cwd);
    const isKnown = journal.read().jobOf(options.cell) !== undefined;
    const cell = isKnown ? options.cell : cellNamed(projectAt(context.cwd), options.cell).id;
    const file = logFileOf(journal, cell);
    const read = (): string[] => readText(file)?.split("\n").slice(0, -1) ?? [];
    const all = read();
    let shown = Math.max(0, all.length - (options.lines ?? Infinity));
    if (!options.follow)
      return { data: { cell, file: all.length > 0 ? file : undefined, lines: all.slice(shown) } };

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
    return { data: { cell, file: shown > 0 ? file : undefined, lines: [] } };
  },

  describe: ({ cell, file, lines }) =>
    file === undefined ? `${cell} has had no worker yet.` : lines.join("\n"),
});
