import * as z from "zod";
import { findRepository } from "../git/repository.js";
import { journalOf } from "../journal/journal.js";
import type { Ledger } from "../journal/ledger.js";
import { messageSchema, type Message } from "../journal/message-events.js";
import { answerInWords, pressingFirst } from "../journal/message-words.js";
import { findWorkflow, type Project } from "../project/project.js";
import { select } from "../project/selection.js";
import { adviceOnMessages } from "../status/advice.js";
import { indent } from "../syntax/words.js";
import { defineCommand, type Context } from "./command.js";
import { projectFor } from "./shared/targets.js";

export const inbox = defineCommand({
  name: "inbox",
  title: "Open the Inbox",
  summary: "Show the questions and proposals that wait for an answer, and unread notes",
  input: z.object({
    target: z.string().optional().describe("only those about this workflow or cell"),
    all: z.boolean().optional().describe("also what was answered, and hand-offs"),
    wait: z.boolean().optional().describe("until a question or proposal is there"),
  }),
  positionals: ["target"],
  examples: ["mycelium inbox", "mycelium inbox order/total --all", "mycelium inbox --wait --json"],
  data: z.object({ messages: z.array(messageSchema) }),
  needsTrust: true,
  readsOnly: true,

  async run({ target, all, wait }, context) {
    const project = projectFor(target, context.cwd);
    const journal = journalOf(project.root, await findRepository(project.root));
    const isWanted = target === undefined ? () => true : concerning(project, target, context.cwd);
    const openIn = ({ mail }: Ledger): Message[] => pressingFirst(mail.open().filter(isWanted));
    if (wait) {
      await withPatience(context, (signal) =>
        journal.until((ledger) => openIn(ledger).some(({ kind }) => kind !== "note"), signal),
      );
    }
    const ledger = journal.read();
    const messages = all ? ledger.mail.all().filter(isWanted) : openIn(ledger);
    return {
      data: { messages: messages.map((message) => messageSchema.parse(message)) },
      next: adviceOnMessages(openIn(ledger)),
    };
  },

  describe: ({ messages }) => messages.map(describeMessage).join("\n\n") || "Nothing is waiting.",
});

function describeMessage(message: Message): string {
  const { id, kind, subject, from, to, cell, text, fields = [], answer } = message;
  const heading = [
    `${id}  ${kind === "handoff" ? "hand-off" : kind}`,
    subject && `(${subject})`,
    `from ${from}`,
    kind === "handoff" && `to ${to}`,
    cell && `on ${cell}`,
  ];
  const form = fields.map(({ label, choices }) => `- ${label}: ${choices?.join(" | ") ?? "…"}`);
  const words = answer?.result === "answered" ? answerInWords(message) : answer?.text;
  const ending = answer && `→ ${answer.result}${words ? `: ${words}` : ""}`;
  const lines = [text, ...form, ending].filter(Boolean).join("\n");
  return `${heading.filter(Boolean).join(" ")}\n${indent(lines)}`;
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
