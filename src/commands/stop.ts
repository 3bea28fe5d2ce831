import * as z from "zod";
import { launchersIn } from "../build/run.js";
import { projectAt } from "../project/project.js";
import { select } from "../project/selection.js";
import { defineCommand } from "./command.js";
import { claimsIn, journalAt } from "./shared/launchers.js";

/** A stopped job may take half a minute to let git finish its step. */
const PATIENCE_MS = 40_000;

export const stop = defineCommand({
  name: "stop",
  title: "Stop Workers",
  summary: "End workers now, whoever launched them, and keep their edits",
  input: z.object({
    targets: z.array(z.string()).default([]).describe("workflows or cells; by default, all work"),
  }),
  positionals: ["targets"],
  examples: ["mycelium stop", "mycelium stop auth/parse-request"],
  data: z.object({ stopped: z.array(z.string()), stillRunning: z.array(z.string()) }),
  needsTrust: true,

  async run({ targets }, { cwd, signal }) {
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
    const data = { stopped: cellsThat(false), stillRunning: cellsThat(true) };
    const next = data.stopped.length > 0 ? [{ command: "mycelium work", why: "carries on" }] : [];
    return { data, ok: data.stillRunning.length === 0, next };
  },

  describe({ stopped, stillRunning }) {
    const lines = [
      stopped.length > 0 && `Stopped, with all edits kept: ${stopped.join(", ")}`,
      stillRunning.length > 0 &&
        `Asked to stop, but the launcher has not answered: ${stillRunning.join(", ")}`,
    ];
    return lines.filter(Boolean).join("\n") || "No worker was running.";
  },
});
