import { DOC, docIn } from "../../schema/doc.js";
import { FROM, referenceOf } from "../../schema/from.js";
import { brandOf, partsWithin, resolved } from "../../schema/parts.js";
import { printWithNames, propertiesOfMap, withProperty } from "../../schema/print.js";
import { readSchema } from "../../schema/read.js";
import type { Entry, MapSchema, RefSchema, Schema } from "../../schema/schema.js";
import { writeKey } from "../../schema/short/names.js";
import {
  hasLocalNames,
  printEntryType,
  printType,
  type TypeStyle,
} from "../../schema/short/print.js";
import { entriesOf, fieldOf, itemsOf, nameOf, type Form } from "../../syntax/form.js";
import { isEdn } from "../../syntax/spelling.js";
import { printKey } from "../../syntax/words.js";
import type { Context } from "./context.js";
import { code, name, text, vector, type KeyedRow, type Piece } from "./piece.js";

const PER_TRANSITION = "per-transition";

export function translateOutput(form: Form, context: Context): Piece {
  const [head, second] = itemsOf(form) ?? [];
  const inVector = nameOf(head) === PER_TRANSITION ? second : undefined;
  const table = isEdn(form) ? inVector : fieldOf(form, PER_TRANSITION);
  if (!table) return translateSchema(form, context, true);
  const entries = entriesOf(table).map(({ key, value }): KeyedRow => {
    const comments = context.comments.through(key.start);
    const schema: Piece =
      value.kind === "nil" ? { kind: "map", entries: [] } : translateSchema(value, context);
    return { key: name(nameOf(key) ?? ""), comments, value: schema };
  });
  const value: Piece = { kind: "map", entries };
  if (context.to === "edn") return vector(name(PER_TRANSITION), value);
  return { kind: "map", entries: [{ key: name(PER_TRANSITION), value }] };
}

/** Goes between Malli and the short form by way of the schema's tree. */
export function translateSchema(form: Form, context: Context, isOutput = false): Piece {
  const doc = context.definitions.has(form) ? docIn(form) : undefined;
  const schema = readSchema(form, {
    names: context.names,
    shared: context.shared,
    sourceType: context.sourceType,
    report: ({ code, span }) => {
      if (code !== "unenforced-schema" && span.source.file === form.source.file)
        context.lose("meaning", span, "This is no schema. Correct it first.");
    },
  });
  if (schema.kind === "ref" && schema.origin && doc === undefined) {
    return { kind: "map", entries: [{ key: name(FROM), value: text(referenceOf(schema.origin)) }] };
  }
  const isNamed = (ref: RefSchema): boolean =>
    (context.names.get(ref.name) ?? context.shared?.names.get(ref.name)) === ref;
  const style = { isForMessage: false, isNamed };
  const bare = printWithNames(schema, isNamed);
  const inMalli = doc === undefined ? bare : withProperty(bare, "doc", doc);
  loseAnnotations(form, inMalli, context);
  const isEdnNow = context.to === "edn";
  if (hasDateTime(schema)) {
    context.lose("meaning", form, "A date-time becomes an inst?, which also takes a date alone.");
  }
  if (schema.kind !== "map" || brandOf(schema) !== undefined || hasLocalNames(schema, style)) {
    return isEdnNow ? code(inMalli) : text(printEntryType({ schema, doc }, style));
  }
  // An output that is a bare map from labels to maps is the older spelling of per-transition.
  const wasBare = form.kind === "map" && form.entries[0]?.key === schema.entries[0]?.span;
  const isLabelled = ({ key, schema }: Entry): boolean =>
    context.labels.has(key) && resolved(schema).kind === "map";
  const mayBeBare =
    !isOutput || wasBare || !schema.entries.every(isLabelled) || schema.entries.length === 0;
  const commentsOf = ({ span }: Entry): string[] =>
    span && span.start >= form.start && span.end <= form.end
      ? context.comments.through(span.start)
      : [];
  if (isEdnNow) return malliMap(schema, mayBeBare, style, commentsOf, doc);
  return mayBeBare ? shortMap(schema, style, commentsOf, doc) : text(printType(schema, style));
}

/** What a `$from` names stays in the code, and loses nothing. */
function hasDateTime(schema: Schema): boolean {
  const parts = [...partsWithin(schema)];
  const kept = new Set(
    parts.flatMap((it) => (it.kind === "ref" && it.origin ? [...partsWithin(it)] : [])),
  );
  return parts.some((part) => part.kind === "inst" && part.byJsonSchema && !kept.has(part));
}

type CommentsOf = (entry: Entry) => string[];

function malliMap(
  map: MapSchema,
  mayBeBare: boolean,
  { isNamed }: TypeStyle,
  commentsOf: CommentsOf,
  doc?: string,
): Piece {
  const print = (schema: Schema): string => printWithNames(schema, isNamed);
  const isPlain = (entry: Entry): boolean => !entry.optional && !isAnnotated(entry);
  const properties = [
    ...propertiesOfMap(map),
    ...(doc === undefined ? [] : [`:doc ${JSON.stringify(doc)}`]),
  ];
  if (mayBeBare && properties.length === 0 && map.entries.every(isPlain)) {
    const entries = map.entries.map((entry) => {
      const { key, schema } = entry;
      return { key: code(printKey(key)), comments: commentsOf(entry), value: code(print(schema)) };
    });
    return { kind: "map", entries };
  }
  const items = map.entries.map((entry) => {
    const alone = print({ kind: "map", entries: [entry], closed: false });
    return { comments: commentsOf(entry), value: code(alone.slice("[:map ".length, -1)) };
  });
  const head = code(properties.length > 0 ? `:map {${properties.join(" ")}}` : ":map");
  return { kind: "vector", items: [{ value: head }, ...items] };
}

function shortMap(map: MapSchema, style: TypeStyle, commentsOf: CommentsOf, doc?: string): Piece {
  // With these two keys, a map could be taken for JSON Schema.
  const has = (key: string): boolean => map.entries.some((entry) => entry.key === key);
  if (has("type") && has("properties")) return text(printEntryType({ schema: map, doc }, style));
  const entries = map.entries.map((entry): KeyedRow => {
    const { key, optional, schema } = entry;
    const comments = commentsOf(entry);
    const isNested =
      schema.kind === "map" &&
      schema.entries.length > 0 &&
      !isAnnotated(entry) &&
      brandOf(schema) === undefined;
    const value = isNested
      ? shortMap(schema, style, commentsOf)
      : text(printEntryType(entry, style));
    return { key: name(writeKey(key, optional)), comments, value };
  });
  const about = doc === undefined ? [] : [{ key: name(DOC), value: text(doc) }];
  return { kind: "map", entries: [...about, ...marksOf(map), ...entries] };
}

function isAnnotated({ doc, secret }: Entry): boolean {
  return doc !== undefined || secret !== undefined;
}

function marksOf({ closed, open, restOf }: MapSchema): KeyedRow[] {
  if (restOf) {
    const [only, ...more] = restOf.map(text);
    const value = only && more.length === 0 ? only : vector(...restOf.map(text));
    return [{ key: name("$restOf"), value }];
  }
  if (open === "marked") return [{ key: name("$open"), value: { kind: "boolean", value: true } }];
  return closed || open
    ? [{ key: name("$closed"), value: { kind: "boolean", value: closed } }]
    : [];
}

const PROPERTIES_READ = [
  "min",
  "max",
  "optional",
  "closed",
  "open",
  "rest-of",
  "registry",
  "dispatch",
];
const ANNOTATIONS = [
  "title",
  "description",
  "default",
  "examples",
  "deprecated",
  "$comment",
  "readOnly",
  "writeOnly",
];

/** What a schema says to other tools is not in its tree. `kept` is all that is, as text. */
function loseAnnotations(root: Form, kept: string, { lose }: Context): void {
  const forms = new Set([root]);
  for (const form of forms) {
    for (const part of itemsOf(form) ?? entriesOf(form).map(({ value }) => value)) forms.add(part);
    const holder = isEdn(form) ? itemsOf(form)?.[1] : form;
    for (const { key, value } of entriesOf(holder)) {
      const word = nameOf(key) ?? "";
      const isSuspect = isEdn(form) ? !PROPERTIES_READ.includes(word) : ANNOTATIONS.includes(word);
      const isDoc = value.kind === "string" && kept.includes(`:doc ${JSON.stringify(value.value)}`);
      const isKept = isDoc || (word !== "doc" && kept.includes(`${printKey(word)} `));
      if (isSuspect && !isKept)
        lose("annotation", key, `The schema's :${word} is not carried over.`);
    }
  }
}
