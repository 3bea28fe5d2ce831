// Whether a draft cites the specification rightly, and does not copy it.
import type { Cell } from "../manifest/workflow.js";
import { cellsWithin } from "../project/cells.js";
import { citationOf, outlineOf } from "../project/contract/quotes.js";
import type { Project } from "../project/project.js";
import { citationNear, usedCellsOf } from "../project/specifications.js";
import { listed } from "../syntax/words.js";
import { readableIn } from "./specification.js";

/** A doc that has this many of a section's words in a row has copied it. */
const LONG_RUN = 14;
/** So has one with the whole of a shorter section, unless that is shorter than this. */
const SHORT_RUN = 7;
const WORD = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|[\p{L}\p{M}\p{N}]+/gu;

export interface CitationFaults {
  readonly errors: string[];
  readonly warnings: string[];
}

/** Only of what the draft adds: what the person wrote is left alone. */
export function citationFaultsOf(before: Project, after: Project): CitationFaults {
  const files = readableIn(after);
  const [old, now] = [cellsById(before), [...cellsById(after).values()]];
  const faults: CitationFaults = { errors: [], warnings: [] };
  for (const { id, context } of now) {
    for (const { name } of context) {
      const { file, anchor } = citationOf(name);
      const isOld = old.get(id)?.context.some((known) => known.name === name);
      if (isOld || anchor === "" || !files.includes(file)) continue;
      const named = outlineOf(after.root, file).sectionsAt(anchor);
      if (named.length === 0) faults.errors.push(`${id} cites ${missingHeading(after, name)}`);
      if (named.length > 1 && named[0]?.anchor !== anchor) {
        const ways = named.slice(0, 10).map((section) => `${file}#${section.anchor}`);
        faults.errors.push(
          `${id} cites ${name}, a repeated heading. Cite one of ${ways.join(", ")}.`,
        );
      }
    }
  }
  const reworded = now.filter(({ id, doc }) => old.get(id)?.doc !== doc);
  faults.warnings.push(...files.flatMap((file) => copiesOf(after.root, file, reworded)));
  faults.warnings.push(...unusedExamples(before, after));
  return faults;
}

/** The end of a sentence on a citation that leads nowhere. */
export function missingHeading(project: Project, name: string): string {
  const meant = citationNear(project, name);
  const hint = meant === undefined ? "" : ` Did you mean ${meant}?`;
  return `${name}, but ${citationOf(name).file} has no such heading.${hint}`;
}

/** Only a heading tells of worked examples, and only a draft without any scenario has surely passed them over. */
function unusedExamples(before: Project, after: Project): string[] {
  const known = new Set(before.catalog.workflows().map(({ id }) => id));
  const added = after.catalog.workflows().filter(({ id }) => !known.has(id));
  if (added.length === 0 || added.some(({ scenarios }) => scenarios?.length)) return [];
  const cells = added.flatMap(cellsWithin);
  const cited = new Set(
    cells.flatMap(({ context }) => context.map(({ name }) => citationOf(name).file)),
  );
  const worked = readableIn(after)
    .filter((file) => cited.has(file))
    .flatMap((file) =>
      outlineOf(after.root, file)
        .sections.filter(({ title }) => /\bexamples?\b/i.test(title))
        .map(({ anchor }) => `${file}#${anchor}`),
    );
  if (worked.length === 0) return [];
  return [`No new workflow has a scenario, though there are worked examples in ${listed(worked)}.`];
}

function cellsById(project: Project): Map<string, Cell> {
  return new Map(usedCellsOf(project).map((cell) => [cell.id, cell]));
}

function copiesOf(root: string, file: string, cells: readonly Cell[]): string[] {
  // By its first words, each place in a doc.
  const places = new Map<string, { id: string; words: string[]; at: number }[]>();
  for (const { id, doc } of cells) {
    const words = wordsOf(doc);
    for (let at = 0; at + SHORT_RUN <= words.length; at++) {
      const start = runOf(words, at, SHORT_RUN);
      places.set(start, [...(places.get(start) ?? []), { id, words, at }]);
    }
  }
  if (places.size === 0) return [];
  const copied = new Map<string, string>();
  for (const [citation, text] of ownTextsIn(root, file)) {
    const words = wordsOf(text);
    const length = Math.max(SHORT_RUN, Math.min(LONG_RUN, words.length));
    for (let at = 0; at + length <= words.length; at++) {
      for (const doc of places.get(runOf(words, at, SHORT_RUN)) ?? []) {
        const isCopy = runOf(doc.words, doc.at, length) === runOf(words, at, length);
        if (isCopy && !copied.has(doc.id)) copied.set(doc.id, citation);
      }
    }
  }
  return [...copied].map(([id, citation]) => {
    return `The doc of ${id} copies ${citation}. Cite that under context, and say in the doc only what the cell is for.`;
  });
}

/** Each section's citation, with its text between its heading and the next. */
function ownTextsIn(root: string, file: string): [string, string][] {
  const outline = outlineOf(root, file);
  const { sections } = outline;
  const opening = outline.textOf({ line: 0, end: sections[0]?.line ?? Infinity });
  const rest = sections.map(({ anchor, line, end }, at): [string, string] => {
    const text = outline.textOf({ line: line + 1, end: sections[at + 1]?.line ?? end });
    return [`${file}#${anchor}`, text];
  });
  return [[file, opening], ...rest];
}

function wordsOf(text: string): string[] {
  return text.normalize().toLowerCase().match(WORD) ?? [];
}

function runOf(words: readonly string[], at: number, length: number): string {
  return words.slice(at, at + length).join(" ");
}
