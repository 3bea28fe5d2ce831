// The sections of Markdown or plain text, and the anchors by which a cell cites them.
import { HASHES, linesOf, type Line } from "./lines.js";

interface Heading {
  readonly title: string;
  readonly rank: number;
  /** From 0. */
  readonly line: number;
}

export interface Section extends Heading {
  /** What follows the # in a citation. No other section has it. */
  readonly anchor: string;
  readonly parent?: Section;
  /** False where its heading leads straight to the next one. */
  readonly hasOwnText: boolean;
  /** The line after its last subsection. */
  readonly end: number;
}

type Growing = { -readonly [Key in keyof Section]: Section[Key] };

const NUMBERED = /^(\d+(?:\.\d+)*)[.)]?\s+\p{L}/u;
const CAPITALS = /^\p{Lu}{2}[^\p{Ll}]*$/u;
const LONGEST_PLAIN_HEADING = 60;

export class Outline {
  readonly sections: readonly Section[];
  private readonly lines: readonly Line[];
  /** The sections that answer to each anchor, in their order. */
  private readonly named = new Map<string, Section[]>();

  constructor(text: string) {
    this.lines = linesOf(text);
    const marked = markedHeadingsIn(this.lines);
    const sections = nested(marked.length > 0 ? marked : plainHeadingsIn(this.lines), this.lines);
    const name = (section: Section, anchors: readonly string[]): void => {
      for (const anchor of new Set(anchors)) {
        if (this.named.get(anchor)?.push(section) === undefined) this.named.set(anchor, [section]);
      }
    };
    for (const section of sections) name(section, [anchorOf(section.title), ...pathsTo(section)]);

    // GitHub numbers the later ones of a repeated heading.
    const repeats = new Map<string, number>();
    for (const section of sections) {
      const paths = pathsTo(section);
      const [own = ""] = paths;
      const earlier = repeats.get(own) ?? 0;
      repeats.set(own, earlier + 1);
      let numbered = earlier === 0 ? own : `${own}-${earlier}`;
      if (earlier > 0) {
        while (this.named.has(numbered)) numbered += "-1";
        name(section, [numbered]);
      }
      section.anchor = paths.find((path) => this.named.get(path)?.length === 1) ?? numbered;
    }
    this.sections = sections;
  }

  /** A citation means the first of these. */
  sectionsAt(anchor: string): readonly Section[] {
    const path = anchor.split("/").map(anchorOf).join("/");
    return this.named.get(path) ?? this.named.get(anchorOf(anchor)) ?? [];
  }

  /** With its heading and its subsections. With no section, the whole text. */
  textOf(section?: Pick<Section, "line" | "end">): string {
    const lines = this.lines.slice(section?.line, section?.end);
    return lines
      .map(({ text }) => text)
      .join("\n")
      .trim();
  }
}

function markedHeadingsIn(lines: readonly Line[]): Heading[] {
  return lines.flatMap(({ text, kind }, line) => {
    const [, hashes = "", title = text] = HASHES.exec(text) ?? [];
    if (kind === "heading") return { line, rank: hashes.length, title };
    const below = lines[line + 1];
    if (below?.kind !== "underline") return [];
    return { line, rank: below.text.includes("=") ? 1 : 2, title };
  });
}

/** Short lines that are numbered or in capitals, and are neither sentences nor a list. */
function plainHeadingsIn(lines: readonly Line[]): Heading[] {
  const depthAt = (line: number): number | undefined =>
    NUMBERED.exec(lines[line]?.text ?? "")?.[1]?.split(".").length;
  const headings: Heading[] = [];
  for (const [line, { text, kind }] of lines.entries()) {
    const title = text.trimEnd();
    if (kind !== "text" || title.length > LONGEST_PLAIN_HEADING || /[.,;]$/.test(title)) continue;
    if (lines[line - 1]?.kind === "text" && headings.at(-1)?.line !== line - 1) continue;
    const depth = depthAt(line);
    if (depth === undefined ? CAPITALS.test(title) : depthAt(line + 1) !== depth) {
      headings.push({ line, rank: depth ?? 0, title });
    }
  }
  return headings;
}

function nested(headings: readonly Heading[], lines: readonly Line[]): Growing[] {
  let open: Growing | undefined;
  return headings.map((heading, at) => {
    for (; open && open.rank >= heading.rank; open = open.parent) open.end = heading.line;
    const own = lines.slice(heading.line + 1, headings[at + 1]?.line);
    const hasOwnText = own.some(({ kind }) => kind === "text" || kind === "verbatim");
    open = { ...heading, anchor: "", parent: open, hasOwnText, end: lines.length };
    return open;
  });
}

/** Such as "examples", "tax/examples" and "orders/tax/examples". */
function pathsTo({ title, parent }: Section): string[] {
  const shown = title.replace(/\]\([^()]*\)|<[^<>]*>|\{#[^{}]*\}|\s#+\s*$/g, "");
  const own = anchorOf(shown) || "section";
  return [own, ...(parent ? pathsTo(parent) : []).map((path) => `${path}/${own}`)];
}

/** A heading's words, however they are capitalised or punctuated. */
function anchorOf(title: string): string {
  const letters = title
    .normalize()
    .toLowerCase()
    .replace(/[^\p{L}\p{M}\p{N}\s_-]/gu, "");
  return letters.trim().replace(/[\s-]+/g, "-");
}
