import type { Project } from "../project/project.js";
import { counted } from "../syntax/words.js";
import { bullets, code, paragraphs, quoted, section } from "../system/markdown.js";
import { LESSON_FILES, lessonsFor } from "./lessons.js";

const MOST_REFLECTIONS = 3;

/** What the project has learnt, from its LESSONS.md and NOPE.md. */
export function lessonSections(project: Project, cell: string): string {
  const sections = lessonsFor(project, cell).map(({ kind, entries, leftOut }) => {
    const { file, title } = LESSON_FILES[kind];
    if (entries.length === 0) return "";
    return section(
      title,
      `From the project's ${code(file)}${leftOut > 0 ? `, less ${counted(leftOut, "point")} for lack of room` : ""}:`,
      bullets(entries.map((entry) => entry.replace(/\n(?! {2})/g, "\n  "))),
    );
  });
  return paragraphs(...sections);
}

export function reflectionSection(reflections: readonly string[]): string {
  return section(
    "What earlier attempts teach",
    ...reflections.slice(-MOST_REFLECTIONS).map(quoted),
  );
}

export const CLOSING_RULE =
  "End with two sentences on your approach. Other cells may learn from a line `Lesson: …` or `Nope: …`.";
