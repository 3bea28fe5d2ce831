import {
  excerptOf,
  fieldOf,
  nameOf,
  type Form,
  type MapForm,
  type Pair,
} from "../../syntax/form.js";
import { DOC, docIn } from "../doc.js";
import { FROM, readFrom } from "../from.js";
import { readJsonSchema } from "../json-schema/read.js";
import type { Scope } from "../malli/registry.js";
import { markedMap } from "../marks.js";
import { valueOf } from "../read-value.js";
import { refuseSchema } from "../refuse.js";
import { NIL, type Entry, type Schema } from "../schema.js";
import { readKey } from "./names.js";
import { distinctEntries, readType } from "./read-type.js";

const MARK = "$jsonSchema";
const FLAGS = ["$closed", "$open"];
const REST = "$restOf";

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
  if (fieldOf(form, FROM)) return readFrom(form, scope);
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
  const flags = [];
  for (const name of FLAGS) {
    const flag = fieldOf(form, name);
    if (flag && flag.kind !== "boolean")
      return refuseSchema(flag, `${name} is true or false.`, scope);
    flags.push(flag?.value);
  }
  const doc = fieldOf(form, DOC);
  if (doc && doc.kind !== "string") return refuseSchema(doc, `${DOC} is a text.`, scope);
  const [closed, open = false] = flags;
  if (closed && open) return refuseSchema(form, "A map is open or closed, and not both.", scope);
  const entries = form.entries
    .filter(({ key }) => ![...FLAGS, REST, DOC].includes(nameOf(key) ?? ""))
    .map((pair) => readEntry(pair, scope));
  const marks = { closed, open, restOf: fieldOf(form, REST) };
  return markedMap(distinctEntries(entries, scope), marks, scope);
}

function readEntry({ key: span, value }: Pair, scope: Scope): Entry {
  const written = nameOf(span) ?? "";
  const entry = { ...readKey(written), span };
  if (written.startsWith("$")) {
    const message = `${written} means nothing here: there are ${FLAGS.join(", ")}, ${REST}, ${DOC}, ${FROM} and ${MARK}. Write a key of your data as '"${written}"'.`;
    return { ...entry, schema: refuseSchema(span, message, scope) };
  }
  if (value.kind === "string") return { ...entry, ...readType(value, scope) };
  const doc = docIn(value);
  return { ...entry, schema: readShortForm(value, scope), ...(doc !== undefined && { doc }) };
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
