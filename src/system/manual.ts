// The pages of docs/, which ship with the product so that `help` can give them.
import { readFileSync } from "node:fs";
import { Outline, type Section } from "../syntax/prose/outline.js";
import { shippedFile } from "./installation.js";
import { TOPICS } from "./topics.js";

/** A heading of the manual with all that stands under it. */
export interface Passage {
  readonly title: string;
  /** Whether a link with this anchor leads here. */
  readonly isAt: (anchor: string) => boolean;
  readonly text: string;
  /** The passages under it, at every depth and in their order. */
  readonly within: readonly Omit<Passage, "within">[];
}

export function fileOfPage(page: string): string {
  return shippedFile(`docs/${page}.md`);
}

/** A page, or its part, as a terminal or a model reads it. Undefined where there is no such topic. */
export function passageOf(name: string): Passage | undefined {
  const topic = TOPICS.find(({ topic }) => topic === name);
  if (!topic) return undefined;
  const outline = new Outline(plainly(readFileSync(fileOfPage(topic.page), "utf8"), topic.page));
  const top = topic.anchor
    ? outline.sectionsAt(topic.anchor).find(({ rank }) => rank === 2)
    : outline.sections[0];
  if (!top) throw new Error(`docs/${topic.page}.md has no part "${name}": install Mycelium again.`);
  const passage = (section: Section): Omit<Passage, "within"> => ({
    title: section.title,
    isAt: (anchor) => outline.sectionsAt(anchor).includes(section),
    text: outline.textOf(section),
  });
  const within = outline.sections.filter(({ line }) => line > top.line && line < top.end);
  return { ...passage(top), within: within.map(passage) };
}

/** Without pictures and padding, and with its links as calls of `help`. */
function plainly(text: string, page: string): string {
  return text
    .replace(/^(<!--.*-->|!\[.*\))\r?\n\s*/gm, "")
    .replace(
      /\[([^\]]+)\]\((?=[\w#])(?:([\w-]+)\.md)?(?:#([\w-]+))?\)/g,
      (_, words: string, other?: string, anchor?: string) =>
        `${words} (help ${argumentsFor(other ?? page, anchor)})`,
    )
    .replace(/^\|.*\|$/gm, (row) => row.replace(/ {2,}\|/g, " |").replace(/-{4,}/g, "---"));
}

function argumentsFor(page: string, anchor?: string): string {
  const topic = TOPICS.find((it) => it.page === page && it.anchor === anchor);
  return topic?.topic ?? `${page} ${anchor ?? ""}`;
}
