/** Edits to what a schema says of one key: its type, and whether it is optional. */
import type { Catalog } from "../../manifest/catalog.js";
import { schemasAtTop } from "../../manifest/document.js";
import type { Entry } from "../../schema/schema.js";
import { writeKey } from "../../schema/short/names.js";
import { entriesOf, fieldOf, itemsOf, nameOf, textOf, type Form } from "../../syntax/form.js";
import type { Span } from "../../syntax/source.js";
import { isEdn } from "../../syntax/spelling.js";
import {
  CannotEdit,
  formsAround,
  holds,
  replace,
  replaceName,
  setValue,
  type Edit,
} from "./forms.js";
import {
  checkWritten,
  endInString,
  isEmbedded,
  isJsonSchema,
  makeOptional,
  typeOfEntry,
} from "./keys.js";

/** The name under `schemas` in whose definition this place lies. */
export function namedSchemaAround(catalog: Catalog, span: Span): string | undefined {
  const root = catalog.documentIn(span.source.file)?.root;
  const inline = entriesOf(fieldOf(root, "fragments")).map((it) => fieldOf(it.value, "fragment"));
  const definitions = [root, ...inline].flatMap((graph) => entriesOf(schemasAtTop(graph)));
  return nameOf(definitions.find(({ value }) => holds(value, span))?.key);
}

/** Undefined where the key is within a string. `span` is that of the key. */
export function typeFormOf(catalog: Catalog, span: Span): Form | undefined {
  const [form, parent] = formsAround(catalog, span);
  if (!form || isEmbedded(form, span)) return undefined;
  const [head, ...rest] = itemsOf(parent) ?? [];
  return head === form ? rest.at(-1) : entriesOf(parent).find(({ key }) => key === form)?.value;
}

/** Rewrites an entry, where it is written, as the other. They differ in one way. */
export function changeEntry(catalog: Catalog, entry: Entry, changed: Entry): Edit[] {
  const { key, span } = entry;
  if (!span) return [];
  if (changed.optional && !entry.optional) return makeOptional(catalog, span, key);
  checkWritten(span, key);
  const forms = formsAround(catalog, span);
  const [form, parent] = forms;
  if (!form || !parent) return [];
  if (forms.some(isJsonSchema)) throw new CannotEdit("Change this JSON Schema by hand.");
  if (changed.optional !== entry.optional) return makeRequired(form, parent, span, key);
  const type = typeOfEntry(catalog, form, changed);
  if (isEmbedded(form, span)) return [replace(typeInString(form, span), escapedFor(form, type))];
  const pair = entriesOf(parent).find((it) => it.key === form);
  if (pair && parent.kind === "map") return [setValue(parent, pair, { code: type })];
  const written = typeFormOf(catalog, span);
  return written ? [replace(written, type)] : [];
}

function makeRequired(form: Form, parent: Form, span: Span, key: string): Edit[] {
  const { source } = span;
  if (isEdn(span)) {
    const properties = itemsOf(parent)?.[1];
    const flag = fieldOf(properties, "optional");
    if (!properties || !flag) return [];
    const isAlone = entriesOf(properties).length === 1;
    return [
      isAlone
        ? replace({ source, start: form.end, end: properties.end }, "")
        : replace(flag, "false"),
    ];
  }
  if (!isEmbedded(form, span)) return [replaceName(form, writeKey(key, false))];
  const start = source.text.indexOf("?", endInString(span));
  return [replace({ source, start, end: start + 1 }, "")];
}

/** In a TypeScript type: from a member's colon to the mark that ends the member. */
function typeInString(string: Form, key: Span): Span {
  const { source } = string;
  const start = source.text.indexOf(":", key.end) + 1;
  const rest = source.text.slice(start, string.end);
  let depth = 0;
  for (const { 0: mark, index } of rest.matchAll(/\\?"[^"]*"|[[\]{}<>(),;]/g)) {
    if ("[{<(".includes(mark)) depth++;
    else if (depth > 0 && "]}>)".includes(mark)) depth--;
    else if (depth === 0 && ",;}".includes(mark)) {
      const type = rest.slice(0, index);
      return { source, start: start + type.search(/\S/), end: start + type.trimEnd().length };
    }
  }
  throw new CannotEdit("Change this type by hand.");
}

function escapedFor(string: Form, text: string): string {
  const quote = textOf(string).charAt(0);
  if (quote === '"') return JSON.stringify(text).slice(1, -1);
  return quote === "'" ? text.replaceAll("'", "''") : text;
}
