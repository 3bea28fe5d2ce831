import { once } from "node:events";
import { idWord } from "../../project/shell-word.js";
import { ownCommand } from "../../project/shim.js";
import type { Agent } from "./agent.js";

/** A person, who says `mycelium done` when the cell is ready for the gate. */
export const person: Agent = {
  name: "me",
  reports: [],
  isAttended: true,
  async work({ workshop, cell, folder, briefFile, signal, say }) {
    say(`Your brief:    ${briefFile}`);
    say(`Your worktree: ${folder}`);
    say(`When it is ready, run: ${ownCommand(workshop.env.PATH)} done ${idWord(cell.id)}`);
    workshop.waitsFor?.({ kind: "cell", id: cell.id });
    if (!signal.aborted) await once(signal, "abort");
    throw signal.reason;
  },
};
