/** Edits to a manifest's text. Each touches as little as it can, so comments and layout stay. */
import type { Catalog } from "../../manifest/catalog.js";
import {
  type Form,
  type MapForm,
  nameOf,
  type Pair,
  type SequenceForm,
  textOf,
} from "../../syntax/form.js";
import { positionAt, type Source, type Span } from "../../syntax/source.js";
import { spellingOf } from "../../syntax/spelling.js";
import {
  isTall,
  type Layout,
  type Literal,
  type LiteralEntry,
  spaced,
  write,
  writeEntry,
  writeName,
} from "./literal.js";

export interface Edit extends Span {
  readonly text: string;
}

/** An edit that cannot be made. Its message is for the user. */
export class CannotEdit extends Error {}

/** The forms that hold a span, the innermost first. */
export function formsAround(catalog: Catalog, span: Span): Form[] {
  return formsWithin(catalog.documentIn(span.source.file)?.root, span);
}

export function formsWithin(outermost: Form | undefined, span: Span): Form[] {
  const forms: Form[] = [];
  for (let form = outermost; form; form = partsOf(form).find((part) => holds(part, span))) {
    forms.unshift(form);
  }
  return forms;
}

function partsOf(form: Form): readonly Form[] {
  if (form.kind === "map") return form.entries.flatMap(({ key, value }) => [key, value]);
  return "items" in form ? form.items : [];
}

export function replace({ source, start, end }: Span, text: string): Edit {
  return { source, start, end, text };
}

export function insert(source: Source, at: number, text: string): Edit {
  return { source, start: at, end: at, text };
}

/** What a text becomes by these edits. */
export function applied(text: string, edits: readonly Edit[]): string {
  // Reversed first, so that two insertions at one place keep their order.
  return edits
    .toReversed()
    .sort((one, other) => other.start - one.start)
    .reduce((whole, it) => whole.slice(0, it.start) + it.text + whole.slice(it.end), text);
}

/** Puts another name in the place of one, between the same quotes. */
export function replaceName(span: Span, name: string): Edit {
  const spelling = spellingOf(span.source.file);
  const isQuoted = textOf(span).startsWith('"');
  return replace(span, isQuoted ? JSON.stringify(name) : writeName(name, spelling));
}

/** Adds an entry to the map that lies under these keys, and makes the maps that are missing. */
export function addEntryUnder(
  map: MapForm,
  [key, ...deeper]: readonly string[],
  entry: LiteralEntry,
  after?: string,
): Edit[] {
  if (key === undefined) return addEntry(map, entry, after);
  const pair = pairOf(map, key);
  if (pair?.value.kind === "map") return addEntryUnder(pair.value, deeper, entry, after);
  const value = deeper.reduceRight<Literal>(
    (inner, name) => ({ entries: [[name, inner]], isTall: true }),
    { entries: [entry], isTall: true },
  );
  if (pair && pair.value.kind !== "nil") throw new CannotEdit(`"${key}" does not hold a map.`);
  return pair ? [setValue(map, pair, value)] : addEntry(map, [key, value]);
}

/** Adds an entry after the one with this key, or else after the last. */
export function addEntry(map: MapForm, entry: LiteralEntry, after?: string): Edit[] {
  const { source } = map;
  const own = map.entries.filter(({ key }) => holds(map, key));
  own.sort((a, b) => a.key.start - b.key.start);
  const [first] = own;
  const previous = own.find(({ key }) => nameOf(key) === after) ?? own.at(-1);
  if (isBlock(map)) {
    const layout = layoutAt(source, map.start, true);
    const end = previous && previous !== own.at(-1) ? endOf(previous) : map.end;
    return [insert(source, lineEnd(source, end), layout.newline + writeEntry(entry, layout))];
  }
  if (!first || !previous) return [fill(map, { entries: [entry], isTall: isTall(entry[1]) })];
  const layout = layoutAt(source, first.key.start);
  const isEdnTable = layout.spelling === "edn" && own.length === 1 && isTall(entry[1]);
  const isSpread = isEdnTable || spansLines(source, map.start, own.at(-1)?.key.start ?? 0);
  const { spelling, newline } = layout;
  const text = writeEntry(entry, isSpread ? layout : { spelling });
  return addAfter(source, endOf(previous), text, isSpread ? newline : undefined);
}

/** Adds an item after this one, or else after the last. */
export function addItem(list: SequenceForm, item: Literal, after?: Span): Edit[] {
  const { source, items } = list;
  const spelling = spellingOf(source.file);
  const text = write(item, { spelling });
  const previous = after ?? items.at(-1);
  if (!previous) return [insert(source, list.end - 1, text)];
  if (!holds(list, previous)) throw new CannotEdit("This list has an alias in it.");
  if (isBlock(list)) {
    const { newline } = layoutAt(source, list.start);
    return [insert(source, lineEnd(source, previous.end), `${newline}- ${text}`)];
  }
  const last = items.at(-1) ?? previous;
  const isSpread = spansLines(source, list.start, last.start);
  const model = startsLine(previous) ? previous : (items.find(startsLine) ?? previous);
  const newline = isSpread ? layoutAt(source, model.start).newline : undefined;
  return addAfter(source, previous.end, text, newline);
}

/** Removes an item of a YAML or JSON list, with its comma or its dash. */
export function removeItem(list: SequenceForm, item: Span): Edit[] {
  const { source, items } = list;
  if (items.length === 1 && isBlock(list)) return [replace(list, "[]")];
  const before = isBlock(list) ? /(\r?\n[ \t]*)?-[ \t]+$/ : /,[ \t]*$/;
  const lead = before.exec(source.text.slice(Math.max(0, item.start - 200), item.start))?.[0] ?? "";
  const comma = lead ? "" : (/^\s*,[ \t]*/.exec(source.text.slice(item.end, list.end))?.[0] ?? "");
  return [replace({ source, start: item.start - lead.length, end: item.end + comma.length }, "")];
}

/** Gives an entry another value. In YAML, the old one may have no text. */
export function setValue(map: MapForm, pair: Pair, value: Literal): Edit {
  const { source, start, end } = pair.key;
  const spelling = spellingOf(source.file);
  if (spelling === "edn") {
    return replace(pair.value, write(value, layoutAt(source, pair.value.start)));
  }
  const layout = startsLine(pair.key) ? layoutAt(source, start, isBlock(map)) : { spelling };
  return replace({ source, start: end, end: endOf(pair) }, `:${spaced(write(value, layout))}`);
}

export function pairOf(map: MapForm, name: string): Pair | undefined {
  return map.entries.find(({ key }) => nameOf(key) === name);
}

export function holds(outer: Span, inner: Span): boolean {
  return outer.source === inner.source && outer.start <= inner.start && inner.end <= outer.end;
}

/** Fills a map that has no entries. A comment in it stays. */
function fill(map: MapForm, literal: Literal): Edit {
  const { source, start } = map;
  const spelling = spellingOf(source.file);
  const at = spelling === "edn" ? start : start - lineBefore(source, start).trimStart().length;
  const text = write(literal, spelling === "yaml" ? { spelling } : layoutAt(source, at));
  if (/^\{\s*\}$/.test(textOf(map))) return replace(map, text);
  return insert(source, start + 1, text.slice(1, -1));
}

/** The comma stays with the item before, and so does a comment that ends its line. */
function addAfter(source: Source, end: number, text: string, newline?: string): Edit[] {
  const comma = spellingOf(source.file) === "edn" ? "" : ",";
  const rest = source.text.slice(end, lineEnd(source, end));
  if (newline === undefined) return [insert(source, end, `${comma} ${text}`)];
  const [, ownComma] = /^\s*(,?)\s*(?:;|#\s|\/\/)/.exec(rest) ?? [];
  if (ownComma === undefined) return [insert(source, end, comma + newline + text)];
  const below = insert(source, end + rest.length, newline + text + ownComma);
  return comma && !ownComma ? [insert(source, end, comma), below] : [below];
}

/** A YAML value that is an alias, or is left out, has its span elsewhere. */
export function endOf({ key, value }: Pair): number {
  if (value.start >= key.end) return value.end;
  const rest = key.source.text.slice(key.end, lineEnd(key.source, key.end));
  return key.end + (/^\s*:(\s*\*[^\s,\]}]+)?/.exec(rest)?.[0].length ?? 0);
}

export function layoutAt(source: Source, at: number, isBlock = false): Required<Layout> {
  const { file, text } = source;
  const indent = lineBefore(source, at).replace(/\S/g, " ");
  const newline = (text.includes("\r\n") ? "\r\n" : "\n") + indent;
  const step = /^[ \t]+(?=["\w])/m.exec(text)?.[0] ?? "  ";
  return { spelling: spellingOf(file), newline, step, isBlock };
}

export function isBlock({ source, start }: Form): boolean {
  return spellingOf(source.file) === "yaml" && !"[{".includes(source.text.charAt(start));
}

export function startsLine({ source, start }: Span): boolean {
  return lineBefore(source, start).trim() === "";
}

function spansLines(source: Source, from: number, to: number): boolean {
  return positionAt(source, from).line < positionAt(source, to).line;
}

export function lineBefore(source: Source, at: number): string {
  return source.text.slice(at - positionAt(source, at).character, at);
}

function lineEnd({ text }: Source, from: number): number {
  const rest = /[^\r\n]*/y;
  rest.lastIndex = from;
  return from + (rest.exec(text)?.[0].length ?? 0);
}
