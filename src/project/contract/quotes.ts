import { existsSync, statSync } from "node:fs";
import { posix, resolve } from "node:path";
import { isRooted } from "../../manifest/files.js";
import { Outline } from "../../syntax/prose/outline.js";
import { leavesRepository } from "../../system/boundary.js";
import { readText } from "../../system/text-file.js";

/** A file, or a section of one, that `:context` names. */
export type Quote = { readonly name: string; readonly file: string } & (
  { readonly text: string } | { readonly text?: undefined; readonly fault: string }
);

/** The two parts of `SPEC.md#tax`. The anchor of a whole file is "". */
export function citationOf(name: string): { file: string; anchor: string } {
  const [file = "", anchor = ""] = name.split(/#(.*)/s);
  return { file: posix.normalize(file), anchor };
}

export function quoteOf(root: string, name: string): Quote {
  const { file, anchor } = citationOf(name);
  const fault = faultOfFile(root, file);
  if (fault !== undefined) return { name, file, fault };
  const outline = outlineOf(root, file);
  if (anchor === "") return { name, file, text: outline.textOf() };
  const [section] = outline.sectionsAt(anchor);
  if (!section) return { name, file, fault: `${file} has no heading "${anchor}"` };
  return { name, file, text: outline.textOf(section) };
}

/** Why a file that a manifest names may not go into a brief, if it may not. */
export function faultOfFile(root: string, file: string): string | undefined {
  if (isRooted(file)) return `${file} is no path from the project's root`;
  if (leavesRepository(root)(file)) return `${file} lies outside the repository`;
  const path = resolve(root, file);
  return existsSync(path) && statSync(path).isFile() ? undefined : `there is no file ${file}`;
}

/** The last outline of each file, since many cells cite the same one. */
const outlines = new Map<string, { stamp: string; outline: Outline }>();
/** A file that changed more lately than this may change again and keep its time. */
const SETTLED_MS = 2000;

/** Of a file in which `faultOfFile` finds nothing. */
export function outlineOf(root: string, file: string): Outline {
  const path = resolve(root, file);
  const { ino, size, ctimeMs } = statSync(path);
  const isSettled = Date.now() - ctimeMs > SETTLED_MS;
  const stamp = isSettled ? [path, ino, size, ctimeMs].join() : (readText(path) ?? "");
  const known = outlines.get(file);
  if (known?.stamp === stamp) return known.outline;
  const outline = new Outline(readText(path) ?? "");
  outlines.set(file, { stamp, outline });
  return outline;
}
