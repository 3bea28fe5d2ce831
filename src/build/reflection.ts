// What is learnt from a worker's turn: for the next attempt, and for the project.
import { labelOf } from "../agents/agent.js";
import { hasLesson, LESSON_FILES, type LessonKind } from "../brief/lessons.js";
import { CHECKS } from "../gate/gate.js";
import type { Failure } from "../journal/events.js";
import { propose } from "../journal/messages.js";
import { listed } from "../syntax/words.js";
import { withoutKeys } from "../system/keys.js";
import { loggerOf } from "./cell-log.js";
import type { ClosingWords, Job } from "./job.js";

const LONGEST_WORDS = 400;
const LONGEST_LESSON = 300;
const MOST_LESSONS = 2;
const LESSON_LINE = /^[\s>*_-]*(lesson|nope)[*_]*:[*_]*\s*(\S.*)$/i;
const UNCHANGED_LINE = /^[ \t>*_`-]*(?:unchanged|no change needed)[*_`]*:[*_`]*[ \t]*(\S.*)$/im;

/** Takes in one more thing that the worker has said. */
export function noteWords(closing: ClosingWords, said: string): void {
  const [, reason] = UNCHANGED_LINE.exec(said) ?? [];
  if (reason !== undefined) closing.whyUnchanged = oneLine(reason, LONGEST_WORDS);
  const rest = said.split("\n").filter((line) => {
    const [, word, text] = LESSON_LINE.exec(line.trim()) ?? [];
    if (word === undefined || text === undefined) return true;
    const lesson = { kind: word.toLowerCase() as LessonKind, text: oneLine(text, LONGEST_LESSON) };
    closing.lessons = [...closing.lessons, lesson].slice(-MOST_LESSONS);
    return false;
  });
  closing.words = oneLine(rest.join(" "), LONGEST_WORDS) || closing.words;
}

export interface FailedAttempt {
  readonly failure: Failure;
  /** The files that the attempt changed, where that is known. */
  readonly changed?: readonly string[];
  readonly closing?: ClosingWords;
}

/** A few sentences on the latest attempt, which was refused, for the workers after it. */
export function reflectOn(
  { context, cell }: Job,
  { failure, changed, closing }: FailedAttempt,
): string {
  const history = context.journal.read().jobOf(cell.id)?.history ?? [];
  const [latest, before] = [history.at(-1), history.at(-2)?.failure];
  const who = latest
    ? `The ${latest.role ?? "worker"}, ${labelOf({ ...latest, name: latest.agent })},`
    : "The worker";
  const did = changed && (changed.length > 0 ? `changed ${listed(changed, 3)}` : "changed nothing");
  const evidence = (one: Failure): string => JSON.stringify([one.summary, one.input, one.output]);
  const isRepeat = before !== undefined && evidence(before) === evidence(failure);
  const sentences = [
    `${who} ${did ? `${did}, and ` : ""}was refused by ${failure.check}: ${oneLine(failure.summary, LONGEST_WORDS)}`,
    closing?.words && `It said: ${JSON.stringify(closing.words)}`,
    isRepeat
      ? "The attempt before it was refused in the same words, so take another approach."
      : CHECKS.find(({ name }) => name === failure.check)?.advice,
  ];
  return withoutKeys(sentences.filter(Boolean).join(" "), context.env);
}

/** Puts a worker's lessons to a person. That something works is believed only of work that passed. */
export function proposeLessons(
  { context, cell, collecting }: Job,
  closing: ClosingWords | undefined,
  hasPassed: boolean,
): void {
  const { journal, project, env } = context;
  for (const { kind, text: said } of closing?.lessons.splice(0) ?? []) {
    const lesson = withoutKeys(said, env);
    const text = `Add to ${LESSON_FILES[kind].file}: ${lesson}`;
    const ledger = journal.read();
    const isKnown =
      hasLesson(project.root, kind, lesson) || ledger.mail.all().some((one) => one.text === text);
    if (isKnown || (kind === "lesson" && !hasPassed)) continue;
    const { id } = propose(journal, {
      from: ledger.jobOf(cell.id)?.history.at(-1)?.role ?? "worker",
      cell: cell.id,
      workflow: collecting.workflowId,
      subject: "lesson",
      text,
      payload: { kind, text: lesson },
    });
    loggerOf(context, cell.id, "launcher")(`a lesson waits in "mycelium inbox", as ${id}`);
  }
}

function oneLine(text: string, longest: number): string {
  const line = text.replace(/[\s\p{Cc}]+/gu, " ").trim();
  return line.length > longest ? `${line.slice(0, longest - 1)}…` : line;
}
