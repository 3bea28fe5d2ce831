import {
  excerptOf,
  fieldOf,
  nameOf,
  type Form,
  type MapForm,
  type Pair,
} from "../../syntax/form.js";
import { readJsonSchema } from "../json-schema/read.js";
import type { Scope } from "../malli/registry.js";
import { valueOf } from "../read-value.js";
import { refuseSchema } from "../refuse.js";
import { NIL, type Entry, type Schema } from "../schema.js";
import { readKey } from "./names.js";
import { distinctEntries, readType } from "./read-type.js";

const MARK = "$jsonSchema";
const CLOSED = "$closed";

/** A schema in YAML or JSON: a map of keys, a TypeScript type in a string, or marked JSON Schema. */
export function readShortForm(form: Form, scope: Scope): Schema {
  if (form.kind === "map") return readMap(form, scope);
  if (form.kind === "string") {
    const { schema, secret } = readType(form, scope);
    if (secret === undefined) return schema;
    return refuseSchema(form, "Only a key can be marked, as in pin: Secret<string>.", scope);
  }
  if (form.kind === "nil") {
    const isWritten = excerptOf(form) === "null";
    return isWritten ? NIL : refuseSchema(form, "This needs a type, such as string.", scope);
  }
  if (form.kind !== "vector") return { kind: "enum", values: [valueOf(form)] };
  const advice = `Write T[] for an array, and in single quotes '"a" | "b"' for a choice or '[A, B]' for a tuple.`;
  return refuseSchema(form, `A list is not a schema. ${advice}`, scope);
}

function readMap(form: MapForm, scope: Scope): Schema {
  const marked = fieldOf(form, MARK);
  if (marked && form.entries.length === 1) return readJsonSchema(marked, scope);
  if (marked) return refuseSchema(form, `${MARK} stands alone in its map.`, scope);
  if (nameOf(fieldOf(form, "$schema"))?.includes("json-schema.org")) {
    return readJsonSchema(form, scope);
  }
  if (looksLikeJsonSchema(form)) {
    const message = `This looks like JSON Schema. If it is, put it under ${MARK}. If these are the keys of your data, write the first as '"${nameOf(form.entries[0]?.key) ?? ""}"'.`;
    return refuseSchema(form, message, scope);
  }
  const closed = fieldOf(form, CLOSED);
  if (closed && closed.kind !== "boolean") {
    return refuseSchema(closed, `${CLOSED} is true or false.`, scope);
  }
  const entries = form.entries
    .filter(({ value }) => value !== closed)
    .map((pair) => readEntry(pair, scope));
  return { kind: "map", entries: distinctEntries(entries, scope), closed: closed?.value === true };
}

function readEntry({ key: span, value }: Pair, scope: Scope): Entry {
  const written = nameOf(span) ?? "";
  const entry = { ...readKey(written), span };
  if (written.startsWith("$")) {
    const message = `${written} means nothing here: there are ${CLOSED} and ${MARK}. Write a key of your data as '"${written}"'.`;
    return { ...entry, schema: refuseSchema(span, message, scope) };
  }
  if (value.kind === "string") return { ...entry, ...readType(value, scope) };
  return { ...entry, schema: readShortForm(value, scope) };
}

/** The keywords that give a `type` away, where they hold what JSON Schema has there. */
const COMPANIONS: Partial<Record<string, (value: Form, type: string) => boolean>> = {
  properties: (value, type) => type === "object" && value.kind === "map",
  items: (_, type) => type === "array",
  required: (value) => value.kind === "vector",
  enum: (value) => value.kind === "vector",
  additionalProperties: (value) => value.kind === "boolean",
  ...Object.fromEntries(
    ["minimum", "maximum", "minLength", "maxLength"].map((keyword) => {
      return [keyword, (value: Form) => value.kind === "int" || value.kind === "double"];
    }),
  ),
};

/** Read as the short form, such a map would be a schema that nobody meant. */
function looksLikeJsonSchema(form: MapForm): boolean {
  const type = nameOf(fieldOf(form, "type"));
  if (type === undefined || nameOf(form.entries[0]?.key)?.startsWith('"')) return false;
  return Object.entries(COMPANIONS).some(([keyword, tells]) => {
    const value = fieldOf(form, keyword);
    return value && tells?.(value, type);
  });
}
