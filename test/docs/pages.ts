import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Outline } from "../../src/syntax/prose/outline.js";
import { REPOSITORY } from "../support/project.js";

const pagesIn = (folder) =>
  readdirSync(join(REPOSITORY, folder), { recursive: true })
    .filter((file) => file.endsWith(".md"))
    .map((file) => `${folder}/${file}`);

export const PAGES = ["README.md", ...pagesIn("docs"), ...pagesIn("media")];

export const textOf = (page) => readFileSync(join(REPOSITORY, page), "utf8");

/** Each fenced block of a page or of one section, with the file that the sentence before it ends in, if any. */
export function blocksOf(page, anchor) {
  const text = textOf(page);
  const section = anchor ? new Outline(text).sectionsAt(anchor)[0] : { line: 0, end: Infinity };
  return [...text.matchAll(/^ *(`{3,})(\w*)\n([^]*?)^ *\1$/gm)].flatMap((match) => {
    const before = text.slice(0, match.index);
    const line = before.split("\n").length;
    if (line <= section.line || line > section.end) return [];
    return {
      page,
      place: `${page}:${line}`,
      language: match[2],
      code: match[3],
      file: /`([\w./-]+\.\w+)`:\n\n$/.exec(before)?.[1],
    };
  });
}

/** A text after a `diff` block of one hunk. */
export function patched(text, diff) {
  const side = (mark) => diff.replace(new RegExp(`^[^${mark}].*\n|^.`, "gm"), "");
  if (!text.includes(side("-"))) throw new Error(`This does not apply:\n${diff}`);
  return text.replace(side("-"), () => side("+"));
}
