// Sending and answering. Messages are read from `journal.read().mail`.
import { randomBytes } from "node:crypto";
import { Refusal } from "../system/refusal.js";
import type { Journal } from "./journal.js";
import type { Answer, Message } from "./message-events.js";

export type { Answer, Message } from "./message-events.js";

type Letter = Pick<Message, "from" | "text" | "cell" | "contract" | "workflow" | "payload">;

/** It shows in the inbox until it is read. Nothing waits for it. */
export function leaveNote(journal: Journal, note: Letter & { to?: string }): Message {
  return send(journal, { ...note, kind: "note", to: note.to ?? "conductor" });
}

/** From one role to the next. It is kept and counted, and asks nothing of a person. */
export function handOff(journal: Journal, handoff: Letter & { to: string }): Message {
  return send(journal, { ...handoff, kind: "handoff" });
}

/** A question that is still open is not asked a second time. */
export function ask(journal: Journal, question: Letter & Pick<Message, "fields">): Message {
  return sendOnce(journal, { ...question, kind: "question", to: "conductor" });
}

/**
 * Puts something to a person, unless the same already waits. Its proposer may be gone by the
 * time of the answer, so a yes is acted on by its subject's entry in commands/answer.ts.
 */
export function propose(journal: Journal, proposal: Letter & { subject: string }): Message {
  return sendOnce(journal, { ...proposal, kind: "proposal", to: "person" });
}

/** The message of this id, which must still be open. */
export function openMessage(journal: Journal, id: string): Message {
  const message = journal.read().mail.get(id);
  const next = [{ command: "mycelium inbox", why: "lists what waits for an answer" }];
  if (!message) throw new Refusal("unknown-name", `There is no message ${id}.`, next);
  if (message.kind === "handoff") {
    throw new Refusal("not-waiting", `${id} is a hand-off, which takes no answer.`, next);
  }
  if (message.answer) {
    throw new Refusal("not-waiting", `${id} was already ${message.answer.result}.`, next);
  }
  return message;
}

export function answer(journal: Journal, id: string, reply: Answer): void {
  openMessage(journal, id);
  journal.append({ type: "answer", id, ...reply });
}

function sendOnce(journal: Journal, draft: Omit<Message, "id">): Message {
  const gist = ({ kind, cell, text, fields, subject }: typeof draft): string =>
    JSON.stringify([kind, cell, text, fields, subject]);
  const open = journal.read().mail.open();
  return open.find((message) => gist(message) === gist(draft)) ?? send(journal, draft);
}

function send(journal: Journal, draft: Omit<Message, "id">): Message {
  let id: string;
  // Short enough to type. It starts with a letter, so that no client takes it for a number.
  do id = draft.kind.charAt(0) + randomBytes(3).toString("hex").slice(1);
  while (journal.read().mail.get(id));
  journal.append({ type: "message", id, ...draft });
  return { id, ...draft };
}
