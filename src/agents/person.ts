import { once } from "node:events";
import { PERSON } from "../journal/roles.js";
import { idWord } from "../system/shell-word.js";
import { ownCommand } from "../system/shim.js";
import type { AgentKind, Assignment } from "./agent.js";

/** The user, who says `mycelium done` when the cell is ready for the gate. */
export const person: AgentKind<typeof PERSON> = {
  name: PERSON,
  title: "Me",
  description: "Opens the worktree and the brief for you, and waits for your word.",
  isAttended: true,
  isPerson: true,
  find: () => ({ reports: [], work }),
};

async function work(assignment: Assignment): Promise<never> {
  const { cell, folder, briefFile, usersPath, waitsFor, signal, say } = assignment;
  say(`Your brief:    ${briefFile}`);
  say(`Your worktree: ${folder}`);
  say(`When it is ready, run: ${ownCommand(usersPath)} done ${idWord(cell)}`);
  waitsFor?.({ kind: "cell", id: cell });
  if (!signal.aborted) await once(signal, "abort");
  throw signal.reason;
}
