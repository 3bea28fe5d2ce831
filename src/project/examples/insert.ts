import { entriesOf, itemsOf, type Form } from "../../syntax/form.js";
import { positionAt, type Span } from "../../syntax/source.js";
import type { Spelling } from "../../syntax/spelling.js";
import type { Field } from "./spell.js";

/** The text of a cell's file with one more example, indented as its neighbours are. */
export function withExample(
  cell: Form,
  examples: Form | undefined,
  fields: readonly Field[],
  spelling: Spelling,
): string | undefined {
  const { text } = cell.source;
  const insert = (at: number, added: string): string =>
    text.slice(0, at) +
    added.replaceAll("\n", text.includes("\r\n") ? "\r\n" : "\n") +
    text.slice(at);
  const isBlock = ({ start }: Form): boolean =>
    spelling === "yaml" && !/[[{]/.test(text.charAt(start));
  const comma = spelling === "edn" ? "" : ",";

  if (examples) {
    const last = itemsOf(examples)?.at(-1);
    if (examples.kind !== "vector") return undefined;
    if (!last)
      return insert(examples.start + 1, inline(fields, spelling, marginOf(examples) + " "));
    if (isBlock(examples)) return insert(lineEndOf(last), block(fields, marginOf(examples)));
    const margin = marginOf(last);
    return insert(last.end, `${comma}\n${margin}${inline(fields, spelling, margin)}`);
  }
  const entries = entriesOf(cell);
  const [first, last] = [entries[0], entries.at(-1)];
  if (!first || !last) return undefined;
  const margin = marginOf(first.key);
  if (isBlock(cell)) {
    return insert(lineEndOf(last.value), `\n${margin}examples:${block(fields, `${margin}  `)}`);
  }
  const opening = { edn: ":examples [", yaml: "examples: [", json: '"examples": [' }[spelling];
  const example = inline(fields, spelling, margin + " ".repeat(opening.length));
  return insert(last.value.end, `${comma}\n${margin}${opening}${example}]`);
}

function inline(fields: readonly Field[], spelling: Spelling, margin: string): string {
  if (spelling === "edn") return `{${fields.map((field) => field.join(" ")).join(`\n${margin} `)}}`;
  return `{ ${fields.map((field) => field.join(": ")).join(", ")} }`;
}

function block(fields: readonly Field[], margin: string): string {
  return `\n${margin}- ${fields.map((field) => field.join(": ")).join(`\n${margin}  `)}`;
}

function marginOf({ source, start }: Span): string {
  return " ".repeat(positionAt(source, start).character);
}

/** Of the last line that the form has text on, so that a comment there stays with it. */
function lineEndOf({ source: { text }, end }: Span): number {
  const last = text.slice(0, end).trimEnd().length;
  return last + text.slice(last).search(/\r?\n|$/);
}
