import { idWord } from "../../project/shell-word.js";
import { ownCommand } from "../../project/shim.js";
import type { Agent } from "./agent.js";

/** A person, who says `mycelium done` when the cell is ready for the gate. */
export const person: Agent = {
  name: "me",
  async work({ workshop, cell, folder, briefFile, signal, say }) {
    say(`Your brief:    ${briefFile}`);
    say(`Your worktree: ${folder}`);
    say(`When it is ready, run: ${ownCommand(workshop.env.PATH)} done ${idWord(cell.id)}`);
    await workshop.journal.until((ledger) => ledger.jobOf(cell.id)?.saidDone === true, signal);
    return {};
  },
};
