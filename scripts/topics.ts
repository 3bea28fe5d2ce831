// The README's tables are the manual's one list of contents, and `mycelium help` gives it too.
import { readFileSync, writeFileSync } from "node:fs";
import type { Topic } from "../src/system/manual.js";

const ROW_OF_A_PAGE = /^\| \[.*?\]\(docs\/([\w-]+)\.md\) +\| (.*?) +\|\r?$/gm;

export function topicsIn(readme: string): Topic[] {
  return [...readme.matchAll(ROW_OF_A_PAGE)].map(([, topic = "", about = ""]) => ({
    topic,
    about,
  }));
}

export function writeTopics(file: string): void {
  writeFileSync(file, JSON.stringify(topicsIn(readFileSync("README.md", "utf8"))));
}
