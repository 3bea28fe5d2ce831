import { MAILBOX_VARIABLE } from "../../agents/worker-tools.js";
import { findRepository } from "../../git/repository.js";
import { journalOf, type Journal } from "../../journal/journal.js";
import { answer, openMessage, type Answer, type Message } from "../../journal/messages.js";
import { inTurn } from "../../journal/turns.js";
import { projectAt } from "../../project/project.js";
import { adviceOnMessages } from "../../status/advice.js";
import { counted } from "../../syntax/words.js";
import { Refusal } from "../../system/refusal.js";
import { idWord } from "../../system/shell-word.js";
import type { Context, Outcome } from "../command.js";
import { ENACTORS, type Enacted } from "./enact.js";

const ALL_NOTES = "notes";

interface Reply {
  readonly id: string;
  readonly text?: string;
  readonly values?: string[];
  readonly accept?: boolean;
  readonly decline?: boolean;
}

export async function giveAnswer(
  reply: Reply,
  context: Context,
): Promise<Outcome<{ id: string; result: Answer["result"]; message: string }>> {
  if (context.env[MAILBOX_VARIABLE]) {
    throw new Refusal("usage", "A worker answers no message: that is for its conductor.");
  }
  const { id } = reply;
  const project = projectAt(context.cwd);
  const journal = journalOf(project.root, await findRepository(project.root));
  if (id === ALL_NOTES) return { data: { id, result: "read", message: readNotes(journal) } };
  openMessage(journal, id);
  // Two who accept at the same moment must not both carry a proposal out.
  return inTurn(journal, { queue: `message ${id}`, signal: context.signal }, async () => {
    const message = openMessage(journal, id);
    const given = answerFrom(reply, message);
    const enact = given.result === "accepted" ? ENACTORS.get(message.subject ?? "") : undefined;
    const enacted = await enact?.(message, project, context);
    answer(journal, id, given);
    const { done, next } = enacted ?? sequelTo(message, given, journal);
    return {
      data: { id, result: given.result, message: done },
      next: next ?? adviceOnMessages(journal.read().mail.open()),
    };
  });
}

/** One that is meant for a worker stays, since reading it would take it out of the brief. */
function readNotes(journal: Journal): string {
  const open = journal.read().mail.open();
  const notes = open.filter(({ kind, to }) => kind === "note" && to !== "worker");
  for (const { id } of notes) answer(journal, id, { from: "conductor", result: "read" });
  return `Marked ${counted(notes.length, "note")} as read.`;
}

function answerFrom({ id, text, values = [], accept, decline }: Reply, message: Message): Answer {
  const { kind, fields = [] } = message;
  const said = { from: kind === "proposal" ? "person" : "conductor", text };
  const misuse = (advice: string): Refusal =>
    new Refusal("usage", advice, [{ command: "mycelium inbox", why: "shows the message" }]);
  if (accept && decline) throw misuse("Give --accept or --decline, not both.");
  if (accept && kind !== "proposal")
    throw misuse(`${id} is a ${kind}: only a proposal is accepted.`);
  if (values.length > 0 && fields.length === 0)
    throw misuse(`${id} has no form: leave --values out.`);
  if (kind === "note") return { ...said, result: "read" };
  if (accept === true || decline === true)
    return { ...said, result: accept ? "accepted" : "declined" };
  if (kind === "proposal") throw misuse(`${id} is a proposal: give --accept or --decline.`);
  if (values.length === 0) {
    if (text === undefined) throw misuse("Give the answer's text, or --decline to leave it open.");
    return { ...said, result: "answered" };
  }
  if (values.length !== fields.length) {
    const labels = fields.map(({ label }) => label).join(", ");
    throw misuse(`Give --values once for each field, in this order: ${labels}.`);
  }
  const filled = fields.map(({ label, choices }, index) => {
    const value = values[index]?.trim() ?? "";
    if (value === "") throw misuse(`Give a value for "${label}".`);
    if (!choices || choices.includes(value)) return value;
    throw misuse(`"${label}" takes one of: ${choices.join(", ")}. Or answer in your own words.`);
  });
  return { ...said, result: "answered", values: filled };
}

function sequelTo({ kind, cell }: Message, { result, text }: Answer, journal: Journal): Enacted {
  if (kind === "proposal") return { done: result === "accepted" ? "Accepted." : "Declined." };
  if (kind === "note" && text === undefined) return { done: "Marked as read." };
  if (cell === undefined) return { done: "Answered." };
  const ledger = journal.read();
  const job = ledger.jobOf(cell);
  if (kind === "question" && job && ledger.isLive(job)) return { done: `${cell} goes on with it.` };
  const next = [{ command: `mycelium work ${idWord(cell)}`, why: "carries on from its edits" }];
  return { done: `The next worker on ${cell} is told.`, next: kind === "note" ? undefined : next };
}
