// What a rename could not change safely. Each place is a finding until its line is edited, it is
// dismissed, or the rename is undone.
import { join } from "node:path";
import type { Finding } from "../../analysis/finding.js";
import { locationOf, positionAt, type Source, type Span } from "../../syntax/source.js";
import type { Edit } from "../edits/forms.js";

export interface Leftover {
  /** In the text from before the rename. */
  readonly span: Span;
  readonly why: string;
  /** True where the place gets the new name through a variable, and perhaps should not. */
  readonly isCarried?: boolean;
}

/** A leftover, in words that stay true while the text around it moves. */
export interface WatchedLeftover {
  readonly file: string;
  /** Without its indent, as the rename leaves it. */
  readonly line: string;
  readonly lineNumber: number;
  readonly column: number;
  readonly length: number;
  readonly message: string;
  /** No client says whether it has applied an edit. This manifest has the new name so often once it has. */
  readonly sign: { readonly file: string; readonly name: string; readonly count: number };
}

/** Each place where a file has this name as a whole word. */
export function mentionsIn(
  open: { root: string; textOf(path: string): string | undefined },
  file: string,
  name: string,
): Span[] {
  const source = { file, text: open.textOf(join(open.root, file)) ?? "" };
  return offsetsOf(name, source.text).map((start) => ({ source, start, end: start + name.length }));
}

/** `edits` are all of the rename's, the manifests' first, and `textAfter` gives what they make. */
export function watched(
  { old, name, leftovers }: { old: string; name: string; leftovers: readonly Leftover[] },
  edits: readonly Edit[],
  textAfter: (file: string) => string | undefined,
): WatchedLeftover[] {
  const manifest = edits[0]?.source;
  if (!manifest) return [];
  const sign = { file: manifest.file, name, count: offsetsOf(name, manifest.text).length + 1 };
  const all = leftovers.map(({ span, why, isCarried }): WatchedLeftover => {
    const { file } = span.source;
    const earlier = edits.filter((it) => it.source.file === file && it.end <= span.start);
    const shift = earlier.reduce((sum, it) => sum + it.text.length - (it.end - it.start), 0);
    const text = textAfter(file) ?? "";
    const { line: lineNumber, character } = positionAt({ file, text }, span.start + shift);
    const whole = text.split(/\r?\n/)[lineNumber] ?? "";
    const line = whole.trim();
    const column = Math.max(0, character - whole.indexOf(line));
    const length = Math.min(span.end - span.start, line.length - column);
    const where = isCarried ? "and so here too" : "but not here";
    const message = `"${old}" was renamed to "${name}", ${where}. ${why}`;
    return { file, line, lineNumber, column, length, message, sign };
  });
  return [...new Map(all.map((it) => [`${it.lineNumber} ${it.file}`, it])).values()];
}

/** Undefined where the rename is not in force, or the line has changed. */
export function findingOf(
  { file, line, lineNumber, column, length, message, sign }: WatchedLeftover,
  textOf: (file: string) => string | undefined,
): Finding | undefined {
  if (offsetsOf(sign.name, textOf(sign.file) ?? "").length < sign.count) return undefined;
  const source: Source = { file, text: textOf(file) ?? "" };
  const distanceOf = (at: number): number => Math.abs(positionAt(source, at).line - lineNumber);
  const [at] = [...source.text.matchAll(/(?<=^[ \t]*)\S.*/gm)]
    .flatMap(({ 0: text, index }) => (text.trim() === line ? index : []))
    .sort((one, other) => distanceOf(one) - distanceOf(other));
  if (at === undefined) return undefined;
  const span = { source, start: at + column, end: at + column + length };
  return { ...locationOf(span), severity: "warning", code: "not-renamed", message };
}

function offsetsOf(name: string, text: string): number[] {
  const word = new RegExp(`(?<![\\w$-])${name.replace(/\W/g, "\\$&")}(?![\\w$-])`, "g");
  return [...text.matchAll(word)].map(({ index }) => index);
}
