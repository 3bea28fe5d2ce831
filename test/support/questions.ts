import { Journal } from "../../src/journal/journal.js";
import { answer } from "../../src/journal/messages.js";

export const journalIn = (where) => new Journal(where.path(".git/mycelium/journal.jsonl"));

/** Waits for an open question in this project. */
export function questionIn(where) {
  return journalIn(where).whenWritten(
    ({ mail }) => mail.open().find(({ kind }) => kind === "question"),
    AbortSignal.timeout(300_000),
  );
}

/** Answers the first question, and gives it. ANSWER_AFTER_SECONDS tries an agent's patience. */
export async function answerWhenAsked(where, text) {
  const question = await questionIn(where);
  const seconds = Number(process.env.ANSWER_AFTER_SECONDS ?? 0);
  await new Promise((resolve) => setTimeout(resolve, seconds * 1000));
  answer(journalIn(where), question.id, { from: "conductor", result: "answered", text });
  return question;
}
