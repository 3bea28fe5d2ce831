import { join } from "node:path";
import type { Project } from "../project/project.js";
import { refuseEscapes } from "../system/boundary.js";
import { rewriteText, withLineEndingsOf } from "../system/rewrite-text.js";
import { createText, readText } from "../system/text-file.js";

/** In the project's root, by the word with which a worker proposes an entry. */
export const LESSON_FILES = {
  lesson: { file: "LESSONS.md", title: "What has worked" },
  nope: { file: "NOPE.md", title: "What must not be tried again" },
} as const;
export type LessonKind = keyof typeof LESSON_FILES;

export interface Lessons {
  readonly kind: LessonKind;
  /** In the file's order. */
  readonly entries: readonly string[];
  /** How many did not fit. */
  readonly leftOut: number;
}

/**
 * As much of the two files as the budget allows, in whole entries. Those that name the cell come
 * first, then the newest, from each file in turn.
 */
export function lessonsFor({ root, settings }: Project, cell: string): Lessons[] {
  const files = (["nope", "lesson"] as const).map((kind) => ({
    kind,
    entries: entriesOf(root, kind).map((text, index, all) => ({ text, age: all.length - index })),
  }));
  const rank = ({ text }: { text: string }): number => (text.includes(cell) ? 0 : 1);
  const candidates = files
    .flatMap(({ entries }) => entries)
    .sort((one, other) => rank(one) - rank(other) || one.age - other.age);
  const chosen = new Set<unknown>();
  let room = settings.lessonCharacters;
  for (const entry of candidates) {
    if (entry.text.length > room) continue;
    room -= entry.text.length;
    chosen.add(entry);
  }
  return files.map(({ kind, entries }) => {
    const kept = entries.filter((entry) => chosen.has(entry)).map(({ text }) => text);
    return { kind, entries: kept, leftOut: entries.length - kept.length };
  });
}

export function hasLesson(root: string, kind: LessonKind, text: string): boolean {
  const essence = (entry: string): string =>
    entry
      .toLowerCase()
      .replace(/[\s.]+/g, " ")
      .trim();
  return entriesOf(root, kind).some((entry) => essence(entry) === essence(text));
}

/** Adds one line to the end of the file, and changes nothing that is there. */
export function addLesson(root: string, kind: LessonKind, text: string): void {
  if (hasLesson(root, kind, text)) return;
  const { file, title } = LESSON_FILES[kind];
  createText(join(root, file), "");
  rewriteText(join(root, file), (known) => {
    const lead = known.trim() === "" ? `# ${title}\n\n` : known.endsWith("\n") ? "" : "\n";
    return known + withLineEndingsOf(known, `${lead}- ${text.replace(/\s+/g, " ").trim()}\n`);
  });
}

const LIST_MARK = /^(?:[-*+]|\d+[.)])\s+/;

/** An entry is a list item or a paragraph, with what is indented or fenced below it. */
function entriesOf(root: string, kind: LessonKind): string[] {
  const { file } = LESSON_FILES[kind];
  refuseEscapes(root, [file]);
  const text = readText(join(root, file)) ?? "";
  const entries: string[][] = [];
  let [isFenced, isApart] = [false, true];
  for (const line of text.replace(/<!--[^]*?-->/g, "").split(/\r\n|[\r\n]/)) {
    const isFence = /^\s*(```|~~~)/.test(line);
    const isBelow = isFenced || isFence || /^\s+\S/.test(line);
    if (isFence) isFenced = !isFenced;
    if (!isBelow && /^(#{1,6}\s|[-=*_\s]*$)/.test(line)) {
      isApart = true;
      continue;
    }
    const open = isBelow || !(isApart || LIST_MARK.test(line)) ? entries.at(-1) : undefined;
    if (open) open.push(line);
    else entries.push([line.replace(LIST_MARK, "")]);
    isApart = false;
  }
  return entries.map((lines) => lines.join("\n").trim());
}
