import { findRepository } from "../../git/repository.js";
import { journalOf } from "../../journal/journal.js";
import type { Ledger } from "../../journal/ledger.js";
import { messageSchema } from "../../journal/message-events.js";
import { pressingFirst } from "../../journal/message-words.js";
import type { Message } from "../../journal/messages.js";
import { findWorkflow, type Project } from "../../project/project.js";
import { select } from "../../project/selection.js";
import { adviceOnMessages } from "../../status/advice.js";
import type { Context, Outcome } from "../command.js";
import { projectFor } from "./targets.js";

export async function readInbox(
  { target, all, wait }: { target?: string; all?: boolean; wait?: boolean },
  context: Context,
): Promise<Outcome<{ messages: Message[] }>> {
  const project = projectFor(target, context.cwd);
  const journal = journalOf(project.root, await findRepository(project.root));
  const isWanted = target === undefined ? () => true : concerning(project, target, context.cwd);
  const openIn = ({ mail }: Ledger): Message[] => pressingFirst(mail.open().filter(isWanted));
  if (wait) {
    await withPatience(context, (signal) =>
      journal.whenWritten((ledger) => openIn(ledger).find(({ kind }) => kind !== "note"), signal),
    );
  }
  const ledger = journal.read();
  const messages = all ? ledger.mail.all().filter(isWanted) : openIn(ledger);
  return {
    data: { messages: messages.map((message) => messageSchema.parse(message)) },
    next: adviceOnMessages(openIn(ledger)),
  };
}

/** A workflow's conductor hears of its sub-workflows' cells too. */
function concerning(project: Project, target: string, cwd: string): (one: Message) => boolean {
  const id = findWorkflow(project, target, cwd)?.id;
  const cells = new Set(select(project, { targets: [target], cwd }).map(({ cell }) => cell.id));
  return ({ cell, workflow }) =>
    (cell !== undefined && cells.has(cell)) || (id !== undefined && workflow === id);
}

/** Waits for as long as the caller can. Neither Ctrl+C nor the end of that time is a failure. */
async function withPatience(
  { signal, patienceSeconds }: Context,
  wait: (signal: AbortSignal) => Promise<unknown>,
): Promise<void> {
  const patience = new AbortController();
  const timer = patienceSeconds && setTimeout(() => patience.abort(), patienceSeconds * 1000);
  const end = AbortSignal.any([signal, patience.signal]);
  try {
    await wait(end);
  } catch (error) {
    if (!end.aborted) throw error;
  } finally {
    clearTimeout(timer);
  }
}
