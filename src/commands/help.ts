import * as z from "zod";
import { nearMiss } from "../syntax/near-miss.js";
import { passageOf, type Passage } from "../system/manual.js";
import { paragraphs } from "../system/markdown.js";
import { Refusal } from "../system/refusal.js";
import { TOPICS } from "../system/topics.js";
import { defineCommand } from "./command.js";
import { table } from "./shared/table.js";

const LIST = { command: "mycelium help", why: "lists the topics" };

export const help = defineCommand({
  name: "help",
  title: "Read the Manual",
  summary: "Give a page of the manual, or a command's arguments",
  input: z.object({
    topic: z
      .string()
      .optional()
      .describe("a topic or a command; by default, the topics are listed"),
    section: z.string().optional().describe("a word of one heading, to give only that part"),
  }),
  positionals: ["topic", "section"],
  examples: ["mycelium help", "mycelium help manifests schemas", "mycelium help work"],
  data: z.object({
    text: z.string().optional().describe("Markdown"),
    topics: z.array(z.object({ topic: z.string(), about: z.string() })).optional(),
  }),
  needsTrust: false,
  readsOnly: true,

  run({ topic, section }) {
    if (topic === undefined) {
      const next = [{ command: "mycelium help manifests", why: "is the language of contracts" }];
      return { data: { topics: TOPICS.map(({ topic, about }) => ({ topic, about })) }, next };
    }
    const name = topic.toLowerCase();
    const commands = passageOf("commands")?.within ?? [];
    const command = commands.filter(({ title }) => title === name);
    const passage = passageOf(name);
    // A command and its page may have one name, and then both are given.
    const text = paragraphs(passage?.text, command[0]?.text);
    if (text === "") {
      const meant = nearMiss(name, [
        ...TOPICS.map((one) => one.topic),
        ...commands.map(({ title }) => title),
      ]);
      const hint = meant === undefined ? "" : ` Did you mean ${meant}?`;
      throw new Refusal("unknown-name", `The manual has no topic "${topic}".${hint}`, [LIST]);
    }
    const sections = [...(passage?.within ?? []), ...command];
    return { data: { text: section === undefined ? text : partOf(sections, section, name) } };
  },

  describe: ({ text, topics = [] }) =>
    text?.trimEnd() ?? table(topics.map(({ topic, about }) => [indented(topic), about])).join("\n"),
});

/** A part stands under its page. */
function indented(name: string): string {
  return TOPICS.some(({ topic, anchor }) => topic === name && anchor) ? `  ${name}` : name;
}

function partOf(sections: Passage["within"], word: string, topic: string): string {
  const found =
    sections.find(({ isAt }) => isAt(word)) ??
    sections.find(({ title }) => title.toLowerCase().includes(word.toLowerCase()));
  if (found) return found.text;
  const headings = sections.map(({ title }) => title.toLowerCase()).join("; ");
  throw new Refusal("unknown-name", `No heading of ${topic} has "${word}". It has: ${headings}.`, [
    { command: `mycelium help ${topic}`, why: "gives all of it" },
  ]);
}
