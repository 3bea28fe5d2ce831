import * as z from "zod";
import { MAILBOX_VARIABLE } from "../agents/worker-tools.js";
import { addLesson, LESSON_FILES } from "../brief/lessons.js";
import { settleDispute } from "../build/cross-check/question.js";
import { findRepository } from "../git/repository.js";
import { CROSS_CHECK } from "../journal/cross-check.js";
import { exampleSchema } from "../journal/cycle.js";
import { journalOf, type Journal } from "../journal/journal.js";
import { answerSchema } from "../journal/message-events.js";
import {
  answer as recordAnswer,
  openMessage,
  type Answer,
  type Message,
} from "../journal/messages.js";
import { inTurn } from "../journal/turns.js";
import { saveExample } from "../project/examples/save.js";
import { openProject, projectAt, type Project } from "../project/project.js";
import { cellNamed } from "../project/selection.js";
import { adviceOnMessages } from "../status/advice.js";
import { counted } from "../syntax/words.js";
import { Refusal, type NextStep } from "../system/refusal.js";
import { idWord } from "../system/shell-word.js";
import { defineCommand, type Context } from "./command.js";

const ALL_NOTES = "notes";

export const answer = defineCommand({
  name: "answer",
  title: "Answer a Message",
  summary: "Answer a question, accept or decline a proposal, or mark a note as read",
  input: z.object({
    id: z.string().describe('the message\'s id, from the inbox; or "notes", for every note'),
    text: z.string().trim().min(1).optional().describe("the answer, or a remark beside it"),
    values: z.array(z.string()).optional().describe("for a form: one for each field, in order"),
    accept: z.boolean().optional().describe("carry a proposal out; this is a person's to say"),
    decline: z
      .boolean()
      .optional()
      .describe("refuse a proposal, or leave a question to its worker"),
  }),
  positionals: ["id", "text"],
  examples: [
    'mycelium answer q3f9a1 "Round half to even."',
    "mycelium answer q3f9a1 --values EUR --values after",
    "mycelium answer p07c2e --accept",
  ],
  data: z.object({ id: z.string(), result: answerSchema.shape.result, message: z.string() }),
  needsTrust: true,

  async run(reply, context) {
    if (context.env[MAILBOX_VARIABLE]) {
      throw new Refusal("usage", "A worker answers no message: that is for its conductor.");
    }
    const { id } = reply;
    const project = projectAt(context.cwd);
    const journal = journalOf(project.root, await findRepository(project.root));
    if (id === ALL_NOTES)
      return { data: { id, result: "read" as const, message: readNotes(journal) } };
    openMessage(journal, id);
    // Two who accept at the same moment must not both carry a proposal out.
    return inTurn(journal, { queue: `message ${id}`, signal: context.signal }, async () => {
      const message = openMessage(journal, id);
      const given = answerFrom(reply, message);
      const carryOut =
        given.result === "accepted" ? ON_ACCEPT.get(message.subject ?? "") : undefined;
      const effect =
        message.from === CROSS_CHECK
          ? settleDispute(message, given, project, journal)
          : await carryOut?.(message, project, context);
      recordAnswer(journal, id, given);
      const { done, next } = effect ?? effectOf(message, given, journal);
      return {
        data: { id, result: given.result, message: done },
        next: next ?? adviceOnMessages(journal.read().mail.open()),
      };
    });
  },

  describe: ({ message }) => message,
});

interface Reply {
  readonly id: string;
  readonly text?: string;
  readonly values?: string[];
  readonly accept?: boolean;
  readonly decline?: boolean;
}

/** One that is meant for a worker stays, since reading it would take it out of the brief. */
function readNotes(journal: Journal): string {
  const open = journal.read().mail.open();
  const notes = open.filter(({ kind, to }) => kind === "note" && to !== "worker");
  for (const { id } of notes) recordAnswer(journal, id, { from: "conductor", result: "read" });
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

function effectOf({ kind, cell }: Message, { result, text }: Answer, journal: Journal): Effect {
  if (kind === "proposal") return { done: result === "accepted" ? "Accepted." : "Declined." };
  if (kind === "note" && text === undefined) return { done: "Marked as read." };
  if (cell === undefined) return { done: "Answered." };
  const ledger = journal.read();
  const job = ledger.jobOf(cell);
  if (kind === "question" && job && ledger.isLive(job)) return { done: `${cell} goes on with it.` };
  const next = [{ command: `mycelium work ${idWord(cell)}`, why: "carries on from its edits" }];
  return { done: `The next worker on ${cell} is told.`, next: kind === "note" ? undefined : next };
}

/** Carries out a proposal that a person has accepted. Where it throws, the proposal stays open. */
type AcceptProposal = (proposal: Message, project: Project, context: Context) => Promise<Effect>;

interface Effect {
  /** One sentence, such as "Added to LESSONS.md." */
  readonly done: string;
  readonly next?: NextStep[];
}

const lessonSchema = z.object({ kind: z.enum(["lesson", "nope"]), text: z.string() });

const acceptLesson: AcceptProposal = ({ payload }, { root }) => {
  const { kind, text } = lessonSchema.parse(payload);
  addLesson(root, kind, text);
  return Promise.resolve({
    done: `Added to ${LESSON_FILES[kind].file}, which is yours to commit.`,
  });
};

const acceptExamples: AcceptProposal = ({ payload, cell = "" }, { root }) => {
  const saved = z
    .array(exampleSchema)
    .parse(payload)
    .map((example) => {
      // Each example changes the manifest, so it is read again for the next.
      const project = openProject(root);
      return saveExample(project, cellNamed(project, cell).contracts[0].step.cell, example);
    });
  const added = saved.filter(({ action }) => action === "added").length;
  return Promise.resolve({
    done: `Added ${counted(added, "example")} to ${saved[0]?.file}.`,
    next: [
      {
        command: `mycelium work ${idWord(cell)} --commit`,
        why: "holds the cell to its new contract",
      },
    ],
  });
};

const acceptContractChange: AcceptProposal = ({ cell = "" }, project) => {
  const { file } = cellNamed(project, cell).contracts[0].step.cell.span.source;
  return Promise.resolve({
    done: `Now make that change in ${file}. Only you or your conductor edit a manifest.`,
    next: [
      {
        command: `mycelium work ${idWord(cell)} --commit`,
        why: "goes on, once the manifest is changed",
      },
    ],
  });
};

/** By a proposal's subject. For any other subject, a yes is only recorded. */
export const ON_ACCEPT = new Map<string, AcceptProposal>([
  ["lesson", acceptLesson],
  ["examples", acceptExamples],
  ["contract-change", acceptContractChange],
]);
