/** Edits to one place of a manifest, where YAML's anchors may have made one text stand for several. */
import { isAlias, parseDocument, visit, type Node } from "yaml";
import { nameOf, textOf, type Form, type MapForm } from "../../syntax/form.js";
import type { Source, Span } from "../../syntax/source.js";
import { spellingOf } from "../../syntax/spelling.js";
import { addEntry, holds, pairOf, replace, setValue, type Edit } from "./forms.js";
import { write, type Literal } from "./literal.js";

/** One change to a value, in the two ways in which it may have to be made. */
export interface ValueChange {
  /** Where the value is written at its place. Undefined where it must be written anew all the same. */
  readonly inPlace: (value: Form) => Edit[] | undefined;
  /** The new value, where the place only borrows the old one. */
  readonly anew: (value: Form) => Literal;
}

export function valueAt(map: MapForm, path: readonly string[]): Form | undefined {
  return path.reduce<Form | undefined>(
    (form, key) => (form?.kind === "map" ? pairOf(form, key)?.value : undefined),
    map,
  );
}

/** Changes the value under these keys. What an alias or a merge lends on the way there is written out. */
export function changeAt(
  map: MapForm,
  [key = "", ...deeper]: readonly string[],
  change: ValueChange,
): Edit[] {
  const pair = pairOf(map, key);
  if (!pair) return [];
  const { value } = pair;
  const anew = (): Literal => changedCopy(value, deeper, change);
  if (!holds(map, pair.key)) return addEntry(map, [key, anew()]);
  if (value.start < pair.key.end) return [setValue(map, pair, anew())];
  if (deeper.length > 0 && value.kind === "map") return changeAt(value, deeper, change);
  return change.inPlace(value) ?? [setValue(map, pair, anew())];
}

function changedCopy(
  form: Form,
  [key, ...deeper]: readonly string[],
  change: ValueChange,
): Literal {
  if (key === undefined) return change.anew(form);
  if (form.kind !== "map") return copyOf(form);
  return {
    entries: form.entries.map(({ key: own, value }) => {
      const name = nameOf(own) ?? "";
      return [name, name === key ? changedCopy(value, deeper, change) : copyOf(value)];
    }),
  };
}

/** Of a form in YAML. */
export function copyOf(form: Form): Literal {
  if (form.kind === "map")
    return { entries: form.entries.map(({ key, value }) => [nameOf(key) ?? "", copyOf(value)]) };
  if ("items" in form) return { items: form.items.map(copyOf) };
  return nameOf(form) ?? { raw: form.kind === "nil" ? "null" : textOf(form) };
}

/**
 * Keeps these edits from reaching any alias. An anchor whose text they touch moves to its first
 * alias, with the value that it had.
 */
export function sparingAliases(root: Form, edits: readonly Edit[]): Edit[] {
  const { source } = root;
  const own = edits.filter((edit) => edit.source === source);
  if (own.length === 0 || spellingOf(source.file) !== "yaml") return [];
  return anchorsIn(source).flatMap(({ name, value, aliases }) => {
    const first = aliases.find((alias) => !own.some((edit) => holds(edit, alias)));
    const form = first && own.some((edit) => touches(edit, value)) && formAt(root, value);
    if (!form) return [];
    const anchor = `&${name}`;
    const at = source.text.lastIndexOf(anchor, value.start);
    const end = at + anchor.length;
    const start = source.text.charAt(at - 1) === " " ? at - 1 : at;
    return [
      replace({ source, start, end }, ""),
      replace(first, `${anchor} ${write(copyOf(form), { spelling: "yaml" })}`),
    ];
  });
}

interface Anchor {
  readonly name: string;
  readonly value: Span & { readonly isBlock: boolean; readonly column: number };
  readonly aliases: Span[];
}

/** A line that is added at the end of a block belongs to it if it is indented as the block is. */
function touches(edit: Edit, value: Anchor["value"]): boolean {
  if (edit.start < value.start) return false;
  if (edit.start < value.end) return true;
  const between = value.source.text.slice(value.end, edit.start);
  const indent = /^\r?\n( *)/.exec(edit.text)?.[1]?.length ?? -1;
  return value.isBlock && !between.includes("\n") && indent >= value.column;
}

function formAt(form: Form, span: Span): Form | undefined {
  if (form.start === span.start && form.end === span.end) return form;
  const parts = form.kind === "map" ? form.entries.flatMap(({ key, value }) => [key, value]) : [];
  const inner = ("items" in form ? form.items : parts).find((part) => holds(part, span));
  return inner && formAt(inner, span);
}

/** Forms do not say where an alias stands, so the text is read again. */
function anchorsIn(source: Source): Anchor[] {
  const { text } = source;
  const spanOf = ({ range }: Node): Span => {
    const [start = 0, end = 0] = range ?? [];
    return { source, start, end: start + text.slice(start, end).trimEnd().length };
  };
  const anchors: Anchor[] = [];
  visit(parseDocument(text, { uniqueKeys: false }), {
    Node(_key, node) {
      if (isAlias(node)) {
        anchors.findLast(({ name }) => name === node.source)?.aliases.push(spanOf(node));
      } else if (node.anchor !== undefined) {
        const span = spanOf(node);
        const column = span.start - text.lastIndexOf("\n", span.start) - 1;
        const isBlock = "items" in node && !node.flow;
        anchors.push({ name: node.anchor, value: { ...span, isBlock, column }, aliases: [] });
      }
    },
  });
  return anchors;
}
