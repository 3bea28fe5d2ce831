import { once } from "node:events";
import { idWord } from "../system/shell-word.js";
import { ownCommand } from "../system/shim.js";
import type { Agent } from "./agent.js";

/** A person, who says `mycelium done` when the cell is ready for the gate. */
export const person: Agent = {
  name: "me",
  reports: [],
  isAttended: true,
  async work({ context, cell, folder, briefFile, signal, say }) {
    say(`Your brief:    ${briefFile}`);
    say(`Your worktree: ${folder}`);
    say(`When it is ready, run: ${ownCommand(context.env.PATH)} done ${idWord(cell.id)}`);
    context.waitsFor?.({ kind: "cell", id: cell.id });
    if (!signal.aborted) await once(signal, "abort");
    throw signal.reason;
  },
};
