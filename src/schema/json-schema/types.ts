import { entriesOf, fieldOf, itemsOf, nameOf, type Form } from "../../syntax/form.js";
import { commonNumbers } from "../bounds.js";
import { isValidPattern } from "../pattern.js";
import {
  ANY,
  DATE,
  NIL,
  type Entry,
  type NumberSchema,
  type Schema,
  type Size,
} from "../schema.js";
import type { Keywords } from "./keywords.js";

const READERS = new Map<string, (keywords: Keywords) => Schema>([
  ["null", () => NIL],
  ["boolean", () => ({ kind: "boolean" })],
  ["integer", (keywords) => number("int", keywords)],
  ["number", (keywords) => number("number", keywords)],
  ["string", string],
  ["array", array],
  ["object", object],
]);

/** What `type` says, with the keywords of each type. Without a type, those keywords are left. */
export function typedSchemaOf(keywords: Keywords): Schema[] {
  const type = keywords.take("type");
  if (!type) return [];
  const members = (itemsOf(type) ?? [type]).map((form) => {
    // YAML reads a bare null as no text.
    const read = READERS.get(form.kind === "nil" ? "null" : (nameOf(form) ?? ""));
    const types = [...READERS.keys()].join(", ");
    return read?.(keywords) ?? keywords.refuse(form, `The types of JSON Schema are ${types}.`);
  });
  return members.length === 1 ? members : [{ kind: "or", members }];
}

const BOUNDS = [
  ["minimum", "min", false],
  ["exclusiveMinimum", "min", true],
  ["maximum", "max", false],
  ["exclusiveMaximum", "max", true],
] as const;

function number(kind: "int" | "number", keywords: Keywords): Schema {
  return BOUNDS.reduce<NumberSchema>(
    (schema, [keyword, side, exclusive]) => {
      const value = keywords.number(keyword);
      if (value === undefined) return schema;
      return commonNumbers(schema, { kind: "number", [side]: { value, exclusive } }) ?? schema;
    },
    { kind },
  );
}

function sizeOf(keywords: Keywords, unit: "Length" | "Items" | "Properties"): Size {
  const [min, max] = [keywords.number(`min${unit}`), keywords.number(`max${unit}`)];
  return { ...(min !== undefined && { min }), ...(max !== undefined && { max }) };
}

const FORMATS = new Map<string | undefined, Schema>([
  ["uuid", { kind: "uuid" }],
  ["date-time", { kind: "inst", byJsonSchema: true }],
]);

function string(keywords: Keywords): Schema {
  const size = sizeOf(keywords, "Length");
  const isSized = Object.keys(size).length > 0;
  const sized: Schema = { kind: "string", ...size, ...(isSized && { byJsonSchema: true }) };
  const written = keywords.take("pattern");
  if (!written) {
    const format = isSized ? undefined : FORMATS.get(nameOf(keywords.peek("format")));
    if (format) keywords.take("format");
    if (format?.kind === "inst" && keywords.peek("x-date")) return DATE;

    return format ?? sized;
  }
  const source = nameOf(written);
  if (source === undefined || !isValidPattern(source)) {
    return keywords.refuse(written, "This is not a regular expression.");
  }
  const pattern: Schema = { kind: "pattern", source };
  return isSized ? { kind: "and", members: [pattern, sized] } : pattern;
}

function array(keywords: Keywords): Schema {
  const size = sizeOf(keywords, "Items");
  const isOlder = keywords.peek("items")?.kind === "vector";
  const [first, rest] = isOlder ? ["items", "additionalItems"] : ["prefixItems", "items"];
  const items = keywords.schemas(first);
  if (items) {
    const isFull = isFalse(keywords.take(rest)) || size.max === items.length;
    if (isFull && size.min === items.length) return { kind: "tuple", items };
    keywords.leave(first);
    return { kind: "vector", item: ANY, ...size };
  }
  // A set fits no array in Malli, so "no repeats" is left unproven instead.
  if (isFalse(keywords.peek("uniqueItems"))) keywords.take("uniqueItems");
  return { kind: "vector", item: keywords.schema("items") ?? ANY, ...size };
}

function object(keywords: Keywords): Schema {
  const entries = entriesIn(keywords);
  // Beside patternProperties, additionalProperties speaks only of the keys that those leave.
  const others = keywords.peek("patternProperties")
    ? undefined
    : keywords.take("additionalProperties");
  if (others?.kind === "map" && entries.length === 0) {
    const key = keywords.schema("propertyNames") ?? { kind: "string" };
    return { kind: "map-of", key, value: keywords.read(others), ...sizeOf(keywords, "Properties") };
  }
  if (others && others.kind !== "boolean" && (others.kind !== "map" || others.entries.length > 0)) {
    keywords.leave("additionalProperties");
  }
  // A key that is required and is not among the properties is an additional one.
  if (entries.length > entriesOf(keywords.peek("properties")).length && isFalse(others)) {
    keywords.leave("additionalProperties");
  }
  const allowsOthers = others !== undefined && !isFalse(others);
  return {
    kind: "map",
    entries,
    closed: isFalse(others),
    ...(allowsOthers && { open: "implied" }),
  };
}

function entriesIn(keywords: Keywords): Entry[] {
  const properties = keywords.take("properties");
  if (properties && properties.kind !== "map") keywords.refuse(properties, "properties is a map.");
  const required = new Map(keywords.list("required")?.map((form) => [nameOf(form), form]));
  const entries = entriesOf(properties).map(({ key: span, value }): Entry => {
    const key = nameOf(span) ?? "";
    const doc = nameOf(fieldOf(value, "description"));
    const entry = { key, optional: !required.delete(key), schema: keywords.read(value), span };
    return { ...entry, ...(doc !== undefined && { doc }), ...markOf(value) };
  });
  for (const [key, span] of required) {
    if (key === undefined) keywords.refuse(span, "required lists the names of keys.");
    else entries.push({ key, optional: false, schema: ANY, span });
  }
  return entries;
}

function markOf(property: Form): Pick<Entry, "secret"> {
  const mark = fieldOf(property, "x-secret");
  if (mark?.kind === "boolean") return { secret: mark.value };
  return nameOf(fieldOf(property, "format")) === "password" ? { secret: true } : {};
}

function isFalse(form: Form | undefined): boolean {
  return form?.kind === "boolean" && !form.value;
}
