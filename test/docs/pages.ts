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
      line,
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

/** The named files of a section, as it first shows them. */
export function filesOf(page, anchor) {
  const files = blocksOf(page, anchor).filter(({ file, language }) => file && language !== "diff");
  return Object.fromEntries(files.reverse().map(({ file, code }) => [file, code]));
}

/** These are each one story, with a test of its own. */
const STORIES = ["docs/start.md", "docs/workspace.md"];

/** A page's opening, and each of its `##` parts, where it has a `console` block. */
export const PLAYED_PARTS = ["README.md", ...pagesIn("docs")]
  .filter((page) => !STORIES.includes(page))
  .flatMap((page) => {
    const tops = new Outline(textOf(page)).sections.filter(({ rank }) => rank <= 2);
    const all = blocksOf(page);
    return tops.map(({ anchor, rank, line }, at) => ({
      name: rank === 1 ? page : `${page}#${anchor}`,
      blocks: all.filter((it) => it.line > line && it.line <= (tops[at + 1]?.line ?? Infinity)),
    }));
  })
  .filter(({ blocks }) => blocks.some(({ language }) => language === "console"));
