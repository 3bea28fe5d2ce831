import * as z from "zod";
import { messageSchema, type Message } from "../journal/message-events.js";
import { answerInWords } from "../journal/message-words.js";
import { indent } from "../schema/typescript.js";
import { defineCommand } from "./command.js";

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

  run: async (input, context) => (await import("./actions/inbox.js")).readInbox(input, context),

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
