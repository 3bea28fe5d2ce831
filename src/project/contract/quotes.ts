import { resolve } from "node:path";
import { isRooted } from "../../manifest/files.js";
import { leavesRepository } from "../../system/boundary.js";
import { readText } from "../../system/text-file.js";

/** A file, or a section of one, that `:context` names. */
export type Quote = { readonly name: string; readonly file: string } & (
  { readonly text: string } | { readonly text?: undefined; readonly fault: string }
);

export function quoteOf(root: string, name: string): Quote {
  const [file = "", anchor] = name.split(/#(.*)/s);
  const fault = faultOfFile(root, file);
  if (fault !== undefined) return { name, file, fault };
  const whole = (readText(resolve(root, file)) ?? "").replace(/\r\n?/g, "\n");
  const text = anchor ? sectionOf(whole, anchor) : whole;
  if (text === undefined) return { name, file, fault: `${file} has no heading "${anchor ?? ""}"` };
  return { name, file, text: text.trim() };
}

/** Why a file that a manifest names may not go into a brief, if it may not. */
export function faultOfFile(root: string, file: string): string | undefined {
  if (isRooted(file)) return `${file} is no path from the project's root`;
  if (leavesRepository(root)(file)) return `${file} lies outside the repository`;
  return readText(resolve(root, file)) === undefined ? `there is no file ${file}` : undefined;
}

/** From a Markdown heading to the next one of its rank or higher. */
function sectionOf(text: string, anchor: string): string | undefined {
  const lines = text.split("\n");
  const headings = headingsIn(lines);
  const start = headings.find(({ title }) => anchorOf(title) === anchorOf(anchor));
  if (!start) return undefined;
  const end = headings.find(({ line, rank }) => line > start.line && rank <= start.rank);
  return lines.slice(start.line, end?.line).join("\n");
}

function headingsIn(lines: readonly string[]): { line: number; rank: number; title: string }[] {
  let openFence: string | undefined;
  return lines.flatMap((text, line) => {
    const fence = /^ {0,3}(`{3,}|~{3,})/.exec(text)?.[1];
    if (openFence !== undefined) {
      if (fence?.startsWith(openFence)) openFence = undefined;
      return [];
    }
    openFence = fence;
    const [, hashes, title] = /^ {0,3}(#{1,6})[ \t]+(.*)$/.exec(text) ?? [];
    if (hashes !== undefined && title !== undefined) return { line, rank: hashes.length, title };
    const underline = /^(=+|-+)\s*$/.exec(lines[line + 1] ?? "")?.[1];
    if (underline === undefined || text.trim() === "") return [];
    return { line, rank: underline.startsWith("=") ? 1 : 2, title: text };
  });
}

/** A heading's words, however they are capitalised or punctuated. */
function anchorOf(title: string): string {
  const letters = title
    .normalize()
    .toLowerCase()
    .replace(/[^\p{L}\p{M}\p{N}\s_-]/gu, "");
  return letters.trim().replace(/[\s-]+/g, "-");
}
