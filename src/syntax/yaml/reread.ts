import { type Form, type MapForm, nameOf, type Pair, type Tree } from "../form.js";
import type { Source } from "../source.js";
import { readYaml } from "./read.js";

/** An alias, a merge or a directive makes one part of a file depend on another. */
const FAR_REACHING = /(?:^|[\s[{,])\*\S|<<|^%/m;

/**
 * The tree of a changed text, made by reading only the rows of the one table that changed, such as
 * one of the cells. Reading a large file whole takes longer than a keystroke may. Undefined
 * wherever the result might differ from that of `readYaml`.
 */
export function rereadYaml(before: Tree, source: Source): Tree | undefined {
  const { root, complete, problems } = before;
  if (root?.kind !== "map" || !complete || problems.length > 0) return undefined;
  const old = root.source.text;
  if (FAR_REACHING.test(old) || FAR_REACHING.test(source.text)) return undefined;
  const rows = rowsAround(root, changeBetween(old, source.text));
  if (!rows) return undefined;
  const { table, first, last, start, end, indent } = rows;
  const growth = source.text.length - old.length;
  const fresh = readRows(
    { file: source.file, text: source.text.slice(start, end + growth) },
    indent,
  );
  if (!fresh) return undefined;

  const moved = (pairs: readonly Pair[], by: number): Pair[] => movedPairs(pairs, source, by);
  const entries = [
    ...moved(table.entries.slice(0, first), 0),
    ...moved(fresh.entries, start),
    ...moved(table.entries.slice(last + 1), growth),
  ];
  if (new Set(entries.map(({ key }) => nameOf(key))).size < entries.length) return undefined;
  const tableEnd = last + 1 < table.entries.length ? table.end + growth : start + fresh.end;
  const pairs = root.entries.flatMap((pair) => {
    if (pair.value !== table) return moved([pair], pair.key.start < start ? 0 : growth);
    const value = { ...table, source, end: tableEnd, entries };
    return { key: movedForm(pair.key, source, 0), value };
  });
  const rootEnd = root.entries.at(-1)?.value === table ? tableEnd : root.end + growth;
  return { root: { ...root, source, end: rootEnd, entries: pairs }, problems: [], complete: true };
}

interface Stretch {
  readonly start: number;
  readonly end: number;
}

/** The stretch of the old text that is not in the new. */
function changeBetween(old: string, text: string): Stretch {
  const most = Math.min(old.length, text.length);
  let [start, tail] = [0, 0];
  while (start < most && old.charCodeAt(start) === text.charCodeAt(start)) start++;
  while (tail < most - start && old[old.length - 1 - tail] === text[text.length - 1 - tail]) tail++;
  return { start, end: old.length - tail };
}

/** Some rows of a table, and the whole lines that they take. */
interface Rows extends Stretch {
  readonly table: MapForm;
  readonly first: number;
  readonly last: number;
  readonly indent: number;
}

function rowsAround(root: MapForm, change: Stretch): Rows | undefined {
  const { text } = root.source;
  const lineOf = ({ key }: Pair): number => text.lastIndexOf("\n", key.start - 1) + 1;
  const at = root.entries.findLastIndex(({ key }) => key.start < change.start);
  const [table, next] = [root.entries[at]?.value, root.entries[at + 1]];
  if (table?.kind !== "map" || !isBlock(root) || !isBlock(table)) return undefined;
  const starts = [...table.entries.map(lineOf), next ? lineOf(next) : text.length + 1];
  const first = starts.findLastIndex((start) => start <= change.start);
  const after = starts.findIndex((start) => start > change.end);
  const [start, end, row] = [starts[first], starts[after], table.entries[first]];
  if (start === undefined || end === undefined || !row) return undefined;
  const margin = text.slice(start, row.key.start);
  if (!/^ +$/.test(margin) || table.start - (starts[0] ?? 0) !== margin.length) return undefined;
  return { table, first, last: after - 1, start, end, indent: margin.length };
}

/** Undefined unless the lines are rows of a table with this indentation, and nothing else. */
function readRows(lines: Source, indent: number): MapForm | undefined {
  if (new RegExp(`^ {0,${indent - 1}}[^ \\r\\n#]`, "m").test(lines.text)) return undefined;
  const { root, complete, problems } = readYaml(lines);
  const isClean = complete && problems.length === 0 && root?.kind === "map";
  if (!isClean || !isBlock(root) || root.start !== indent) return undefined;
  // A key that is left out takes its place from the line above.
  return root.entries.every(({ key }) => key.end > key.start) ? root : undefined;
}

function isBlock({ start, entries }: MapForm): boolean {
  return entries[0]?.key.start === start;
}

function movedPairs(pairs: readonly Pair[], source: Source, by: number): Pair[] {
  return pairs.map(({ key, value }) => {
    return { key: movedForm(key, source, by), value: movedForm(value, source, by) };
  });
}

function movedForm(form: Form, source: Source, by: number): Form {
  const [start, end] = [form.start + by, form.end + by];
  if (form.kind === "string") return { kind: "string", source, start, end, value: form.value };
  if (form.kind === "map") {
    return { kind: "map", source, start, end, entries: movedPairs(form.entries, source, by) };
  }
  if (form.kind !== "vector") return { ...form, source, start, end };
  return { ...form, source, start, end, items: form.items.map((it) => movedForm(it, source, by)) };
}
