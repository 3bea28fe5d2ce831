import { Journal } from "../../src/journal/journal.js";
import { answer } from "../../src/journal/messages.js";

export const journalIn = (where) => new Journal(where.path(".git/mycelium/journal.jsonl"));

/** Waits for an open question in this project. */
export async function questionIn(where) {
  const journal = journalIn(where);
  const find = ({ mail }) => mail.open().find(({ kind }) => kind === "question");
  let question;
  await journal.until((ledger) => (question = find(ledger)), AbortSignal.timeout(300_000));
  return question;
}

/** Answers the first question, and gives it. ANSWER_AFTER_SECONDS tries an agent's patience. */
export async function answerWhenAsked(where, text) {
  const question = await questionIn(where);
  const seconds = Number(process.env.ANSWER_AFTER_SECONDS ?? 0);
  await new Promise((resolve) => setTimeout(resolve, seconds * 1000));
  answer(journalIn(where), question.id, { from: "conductor", result: "answered", text });
  return question;
}
