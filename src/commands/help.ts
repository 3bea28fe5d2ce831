import * as z from "zod";
import { nearMiss } from "../syntax/near-miss.js";
import { pageOfManual, sectionsOf, topicsOfManual } from "../system/manual.js";
import { Refusal } from "../system/refusal.js";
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
      return { data: { topics: topicsOfManual() }, next };
    }
    const name = topic.toLowerCase();
    const commands = sectionsOf(pageOfManual("commands") ?? "");
    const page = pageOfManual(name);
    // A command and its page may have one name, and then both are given.
    const text = [page, commands.get(name)].filter(Boolean).join("\n");
    if (text === "") {
      const meant = nearMiss(name, [
        ...topicsOfManual().map((one) => one.topic),
        ...commands.keys(),
      ]);
      const hint = meant === undefined ? "" : ` Did you mean ${meant}?`;
      throw new Refusal("unknown-name", `The manual has no topic "${topic}".${hint}`, [LIST]);
    }
    return { data: { text: section === undefined ? text : partOf(text, section, name) } };
  },

  describe: ({ text, topics = [] }) =>
    text?.trimEnd() ?? table(topics.map(({ topic, about }) => [topic, about])).join("\n"),
});

function partOf(page: string, word: string, topic: string): string {
  const sections = [...sectionsOf(page)];
  const wanted = word.toLowerCase();
  const [, text] =
    sections.find(([heading]) => heading === wanted) ??
    sections.find(([heading]) => heading.includes(wanted)) ??
    [];
  if (text !== undefined) return text;
  const headings = sections.map(([heading]) => heading).join("; ");
  throw new Refusal("unknown-name", `No heading of ${topic} has "${word}". It has: ${headings}.`, [
    { command: `mycelium help ${topic}`, why: "gives the whole page" },
  ]);
}
