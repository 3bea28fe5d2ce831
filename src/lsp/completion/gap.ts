/**
 * Where the cursor is, in text that is half-typed. The word there is replaced with a mark, in one
 * way after another, until the text reads; the grammar then says what may stand at the mark.
 */
import type { Document } from "../../manifest/document.js";
import type { ManifestKind } from "../../manifest/files.js";
import { ROOTS } from "../../manifest/grammar.js";
import { mayBeManifest } from "../../manifest/recognize.js";
import { entriesOf, type Form, nameOf, textOf } from "../../syntax/form.js";
import { readTree } from "../../syntax/read.js";
import type { Source, Span } from "../../syntax/source.js";
import { type Spelling, spellingOf } from "../../syntax/spelling.js";
import type { Cursor } from "../cursor.js";
import { formsWithin, holds, lineBefore } from "../edits/forms.js";
import { type Slot, slotsIn } from "../slots.js";

export const MARK = "mycelium_cursor";

export interface Gap {
  readonly spelling: Spelling;
  readonly kind: ManifestKind;
  /** What a completion replaces, in the real text: the word at the cursor, with its quotes. */
  readonly word: Span;
  /** All forms here are those of the marked text. */
  readonly root: Form;
  readonly slot: Slot;
  /** The file as it really is. */
  readonly document: Document;
  /** From the mark out to the slot's form, which is more than the mark in a schema or a predicate. */
  readonly forms: readonly Form[];
  /** True where the word is only a part of a string. */
  readonly isInString: boolean;
  /** True where the mark is a key that has no value yet. */
  readonly lacksValue: boolean;
}

export function gapAt(cursor: Cursor): Gap | undefined {
  const document = cursor.project.catalog.documentIn(cursor.file);
  const kind = document?.kind ?? kindOfNewFile(cursor, document?.source);
  if (!document || !kind) return undefined;
  const spelling = spellingOf(cursor.file);
  const bare = wordAt(document.source, cursor.offset, spelling);
  let best: Gap | undefined;
  for (const filling of fillingsFor(bare, spelling)) {
    const { source, start, end } = bare;
    const text = source.text.slice(0, start) + filling + source.text.slice(end);
    const { root, complete } = readTree({ file: source.file, text });
    const at = start + filling.indexOf(MARK);
    const mark = root && { source: root.source, start: at, end: at + MARK.length };
    const slot = mark && slotsIn(root, kind).find(({ form }) => holds(form, mark));
    const forms = slot ? formsWithin(slot.form, mark) : [];
    const [form, parent = slot?.parent?.form] = forms;
    if (!root || !slot || !form || !nameOf(form)?.includes(MARK)) continue;
    const isInString = nameOf(form) !== MARK && nameOf(form) !== `:${MARK}`;
    const hasQuotes = !isInString && /^["']/.test(textOf(form)) && !filling.startsWith('"');
    const word = hasQuotes ? withQuotes(bare) : bare;
    const isKey = entriesOf(parent).some(({ key }) => key === form);
    const lacksValue =
      isKey &&
      (spelling === "edn"
        ? filling.endsWith("nil")
        : !/^\s*:/.test(source.text.slice(word.end, word.end + 80)));
    const gap = { spelling, kind, word, root, slot, document, forms, isInString, lacksValue };
    if (complete) return gap;
    best ??= gap;
  }
  return best;
}

/** A YAML or JSON file in one of our folders counts from its first key, unless that is foreign. */
function kindOfNewFile({ project, file }: Cursor, source?: Source): ManifestKind | undefined {
  const kinds = Object.keys(ROOTS) as ManifestKind[];
  const kind = kinds.find((it) => file.startsWith(`${project.folders[it]}/`));
  if (!kind || !source || source.text.length > 500 || mayBeManifest(file, source.text)) {
    return undefined;
  }
  const keys = [...source.text.matchAll(/^[\s{[-]*"?([\w$-]+)"?\s*:/gm)].map(([, key = ""]) => key);
  return keys.every((key) => Object.hasOwn(ROOTS[kind].fields ?? {}, key)) ? kind : undefined;
}

function wordAt(source: Source, offset: number, spelling: Spelling): Span {
  const part = spelling === "edn" ? /[^\s,()[\]{}";]/ : /[\p{L}\p{M}\p{N}_./?$-]/u;
  let [start, end] = [offset, offset];
  while (part.test(source.text.charAt(start - 1))) start--;
  while (part.test(source.text.charAt(end))) end++;
  return { source, start, end };
}

function withQuotes({ source, start, end }: Span): Span {
  const isClosed = source.text[end] === source.text[start - 1];
  return { source, start: start - 1, end: isClosed ? end + 1 : end };
}

function fillingsFor({ source, start, end }: Span, spelling: Spelling): string[] {
  if (spelling === "edn") return [`:${MARK}`, `:${MARK} nil`];
  const before = lineBefore(source, start);
  if (spelling === "yaml") {
    const isAlone =
      before.trim() === "" && source.text[end] !== ":" && source.text.trim().length > end - start;
    return isAlone ? [`${MARK}: x`, MARK] : [MARK];
  }
  const isInQuotes = (before.match(/(?<!\\)"/g)?.length ?? 0) % 2 === 1;
  if (!isInQuotes) return [`"${MARK}"`, `"${MARK}": 0`];
  // The quote that closes the word, if there is one, goes on to close the value.
  return source.text[end] === '"' ? [MARK, `${MARK}": "`] : [MARK, `${MARK}"`, `${MARK}": 0`];
}
