/** Edits to the keys of the data, in each of the ways that a schema or a predicate may be written. */
import type { Catalog } from "../../manifest/catalog.js";
import { schemasAtTop, type Document } from "../../manifest/document.js";
import { FROM } from "../../schema/from.js";
import { printWithNames } from "../../schema/print.js";
import type { Entry, RefSchema, Schema } from "../../schema/schema.js";
import { readKey, writeKey } from "../../schema/short/names.js";
import { isIdentifier, printType } from "../../schema/short/print.js";
import {
  entriesOf,
  fieldOf,
  type Form,
  type MapForm,
  nameOf,
  type SequenceForm,
  textOf,
} from "../../syntax/form.js";
import type { Span } from "../../syntax/source.js";
import { isEdn, spellingOf } from "../../syntax/spelling.js";
import {
  addEntry,
  addItem,
  CannotEdit,
  type Edit,
  formsAround,
  insert,
  isBlock,
  removeItem,
  replace,
  replaceName,
  startsLine,
} from "./forms.js";
import { write, writeName } from "./literal.js";

/** A schema as it is written in this manifest. A name that the manifest lacks is written out. */
export function typeIn(
  root: Form,
  schema: Schema,
  from: Span | undefined,
  shared: Document["shared"],
): string {
  const isOwn = from?.source.file === root.source.file;
  const isNamed = ({ name, resolve }: RefSchema): boolean => {
    const isShared = shared?.names.get(name)?.resolve() === resolve();
    if (!fieldOf(schemasAtTop(root), name)) return isShared;
    return isOwn;
  };
  if (isEdn(root)) return printWithNames(schema, isNamed);
  return printType(schema, { isForMessage: false, isNamed });
}

/** An entry's type as the file of `place` writes it. In YAML and JSON, that holds its doc and its marks. */
export function typeOfEntry(catalog: Catalog, place: Form, entry: Entry): string {
  const root = catalog.documentIn(place.source.file)?.root ?? place;
  const type = typeIn(root, entry.schema, entry.span, catalog.sharedSchemas());
  if (isEdn(place)) return type;
  const { doc, isComment, secret } = entry;
  const marked = secret === undefined ? type : `${secret ? "" : "Not"}Secret<${type}>`;
  if (doc === undefined || isComment) return marked;
  return `${marked.includes("|") ? `(${marked})` : marked} & Doc<${JSON.stringify(doc)}>`;
}

/**
 * Adds a key to the schema of a map. One that is shared by name, or taken from the project's code, is
 * left as it is and merged with the key, which then wins.
 */
export function addKey(schema: Form, key: string, type: string, optional = false): Edit[] {
  const { source, start, end } = schema;
  const entry = { code: type };
  const from = nameOf(fieldOf(schema, FROM));
  const isOwnMap = schema.kind === "map" && from === undefined;
  if (isEdn(schema)) {
    const item = { items: [key, ...(optional ? [{ code: "{:optional true}" }] : []), entry] };
    const inBrackets = write(item, { spelling: "edn" });
    if (isOwnMap)
      return optional ? spellOut(schema, undefined, inBrackets) : addEntry(schema, [key, entry]);
    const isMap = schema.kind === "vector" && nameOf(schema.items[0]) === "map";
    if (isMap) return addItem(schema, item);
    const more = optional
      ? `[:map ${inBrackets}]`
      : write({ entries: [[key, entry]] }, { spelling: "edn" });
    return [insert(source, start, "[:merge "), insert(source, end, ` ${more}]`)];
  }
  if (isOwnMap && !isJsonSchema(schema)) return addEntry(schema, [writeKey(key, optional), entry]);
  const base = from === undefined ? nameOf(schema) : `From<${JSON.stringify(from)}>`;
  if (base === undefined) throw new CannotEdit("Add the key to this schema by hand.");
  const member = `${isIdentifier(key) ? key : JSON.stringify(key)}${optional ? "?" : ""}: ${type}`;
  const [, members] = /^\s*\{([^{}]+?)[\s;,]*\}\s*$/.exec(base) ?? [];
  const merged = members ? `{${members}; ${member} }` : `Merge<${base.trim()}, { ${member} }>`;
  const [after = ""] = /\s*$/.exec(textOf(schema)) ?? [];
  return [replace(schema, writeName(merged, spellingOf(source.file)) + after)];
}

/** `span` is that of the key in its schema. */
export function makeOptional(catalog: Catalog, span: Span, key: string): Edit[] {
  const forms = formsAround(catalog, span);
  const [form, parent] = forms;
  checkWritten(span, key);
  if (!form || !parent) return [];
  if (isEdn(span)) {
    if (parent.kind === "map") return spellOut(parent, form);
    if (parent.kind === "vector" && parent.items[0] === form) return markOptional(parent, form);
    throw new CannotEdit("This key is a schema's name.");
  }
  if (isEmbedded(form, span)) return [insert(span.source, endInString(span), "?")];
  const required = requiredList(forms);
  if (!required) return [replaceName(form, writeKey(key, true))];
  return required.items
    .filter((it) => nameOf(it) === key)
    .flatMap((it) => removeItem(required, it));
}

/** Only `[:map …]` has room for a key's properties. `more` is a further entry. */
function spellOut(map: MapForm, optional: Form | undefined, more = ""): Edit[] {
  const { source, start, end } = map;
  const opening = "[:map ";
  const entries = map.entries.flatMap(({ key, value }) => [
    insert(source, key.start, `${" ".repeat(startsLine(key) ? opening.length - 1 : 0)}[`),
    ...(key === optional ? [insert(source, key.end, " {:optional true}")] : []),
    insert(source, value.end, "]"),
  ]);
  return [
    replace({ source, start, end: start + 1 }, opening),
    ...entries,
    replace({ source, start: end - 1, end }, `${more && entries.length > 0 ? " " : ""}${more}]`),
  ];
}

function markOptional({ items: [, properties, schema] }: SequenceForm, key: Form): Edit[] {
  if (!schema || !properties) return [insert(key.source, key.end, " {:optional true}")];
  if (properties.kind !== "map") return [replace(properties, "{:optional true}")];
  const given = fieldOf(properties, "optional");
  return given ? [replace(given, "true")] : addEntry(properties, ["optional", { code: "true" }]);
}

/** Renames a key where a schema, a predicate or an example has it. */
export function replaceKey(catalog: Catalog, span: Span, key: string, name: string): Edit[] {
  const forms = formsAround(catalog, span);
  const [form, parent] = forms;
  checkWritten(span, key);
  if (!form || isEdn(span)) return [replaceName(span, name)];
  if (isEmbedded(form, span)) return replaceInString(form, parent, span, key, name);
  const isLiteral = forms.some((it) => isJsonSchema(it) || isExample(it, forms));
  const { optional } = readKey(nameOf(form) ?? "");
  const listed = requiredList(forms)?.items.filter((it) => nameOf(it) === key && it !== form) ?? [];
  return [form, ...listed].map((it) => {
    return replaceName(it, isLiteral ? name : writeKey(name, optional));
  });
}

/** In a TypeScript type or a JavaScript predicate, a name that is no identifier needs quotes. */
function replaceInString(
  string: Form,
  parent: Form | undefined,
  span: Span,
  key: string,
  name: string,
): Edit[] {
  const { source } = span;
  const start = span.start + textOf(span).indexOf(key);
  const word = { source, start, end: start + key.length };
  if (start > span.start || isIdentifier(name)) return [replace(word, name)];
  const opening = textOf(string).charAt(0);
  const quoted = opening === '"' ? `'${name}'` : `"${name}"`;
  if (source.text[start - 1] !== ".") return [replace(word, quoted)];
  const dot = source.text[start - 2] === "?" ? start : start - 1;
  const lookUp = replace({ ...word, start: dot }, `[${quoted}]`);
  if (`"'`.includes(opening) || !parent || isBlock(parent)) return [lookUp];
  // Between YAML's braces, a string with a bracket in it must be quoted.
  const inner = [...textOf(string).matchAll(/'/g)].map(({ index }) => string.start + index);
  return [lookUp, ...[string.start, ...inner, string.end].map((at) => insert(source, at, "'"))];
}

/** A key inside `Malli<"…">`, or in a namespaced map, has no text of its own to change. */
export function checkWritten(span: Span, key: string): void {
  const bare = (text: string): string => text.replace(/^[:"'\\]+|["'\\?]+$/g, "");
  if (bare(textOf(span)) === bare(key)) return;
  throw new CannotEdit(`In ${span.source.file}, "${key}" is written in a way that needs a person.`);
}

export function isEmbedded(form: Form, span: Span): boolean {
  return form.start !== span.start || form.end !== span.end;
}

/** The span of an escaped quote stops after its backslash. */
export function endInString({ source, end }: Span): number {
  return source.text[end - 1] === "\\" ? end + 1 : end;
}

export function isJsonSchema(form: Form): boolean {
  const address = nameOf(fieldOf(form, "$schema")) ?? "";
  return fieldOf(form, "$jsonSchema") !== undefined || address.includes("json-schema.org");
}

function isExample(form: Form, around: readonly Form[]): boolean {
  return form.kind === "vector" && around.some((outer) => fieldOf(outer, "examples") === form);
}

/** In JSON Schema: the list beside the properties that have this key, or the list that has it. */
function requiredList(forms: readonly Form[]): SequenceForm | undefined {
  const isProperty = entriesOf(forms[2]).some(({ value }) => value === forms[1]);
  const required = isProperty && forms.some(isJsonSchema) && fieldOf(forms[2], "required");
  return required && "items" in required ? required : undefined;
}
