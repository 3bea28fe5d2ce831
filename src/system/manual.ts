// The pages of docs/, which ship with the product so that `help` can give them.
import { readFileSync } from "node:fs";
import { shippedFile } from "./installation.js";
import { readText } from "./text-file.js";

export interface Topic {
  topic: string;
  about: string;
}

export function topicsOfManual(): Topic[] {
  return JSON.parse(readFileSync(shippedFile("dist/topics.json"), "utf8")) as Topic[];
}

export function fileOfTopic(topic: string): string {
  return shippedFile(`docs/${topic}.md`);
}

/** A page without its pictures and padding, and with its links as calls of `help`. */
export function pageOfManual(topic: string): string | undefined {
  if (!/^[\w-]+$/.test(topic)) return undefined;
  return readText(fileOfTopic(topic))
    ?.replace(/^(<!--.*-->|!\[.*\))\r?\n\s*/gm, "")
    .replace(/\[([^\]]+)\]\(([\w-]+)\.md(#[\w-]+)?\)/g, "$1 (help $2)")
    .replace(/^\|.*\|$/gm, (row) => row.replace(/ {2,}\|/g, " |").replace(/-{4,}/g, "---"));
}

/** The parts of a page by their headings, in lower case. */
export function sectionsOf(page: string): Map<string, string> {
  const sections = page.split(/^(?=## )/m).slice(1);
  return new Map(
    sections.map((text) => [text.slice(3, text.indexOf("\n")).trim().toLowerCase(), text]),
  );
}
