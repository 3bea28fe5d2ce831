import { isNumberSchema } from "../bounds.js";
import { referenceOf } from "../from.js";
import { jsonSchemaIn } from "../json-schema/keywords.js";
import { childrenOf, membersOfMulti, writtenPartsOf } from "../parts.js";
import { printValue, printWithNames, shorten } from "../print.js";
import type { Entry, NumberSchema, RefSchema, Schema, Size } from "../schema.js";
import { toJson, type Value } from "../value.js";
import type { Selection } from "../schema.js";
import { SIMPLE_TYPES } from "./names.js";

export interface TypeStyle {
  /** A message leaves docs out, and need not be read back. */
  readonly isForMessage: boolean;
  /** Whether the manifest's `schemas` gives this name. Any other is written out where it is used. */
  readonly isNamed: (ref: RefSchema) => boolean;
}

/** The schema for a message about a YAML or JSON file. */
export function summarizeType(schema: Schema): string {
  return shorten(describeType(schema));
}

/** The same in full. */
export function describeType(schema: Schema): string {
  return printType(schema, { isForMessage: true, isNamed: () => true });
}

/** The schema as a TypeScript type, which is read back as the very same tree. */
export function printType(schema: Schema, style: TypeStyle): string {
  return hasLocalNames(schema, style) ? asMalli(schema, style) : print(schema, style).text;
}

export function printEntryType(
  { schema, doc, secret }: Pick<Entry, "schema" | "doc" | "secret">,
  style: TypeStyle,
): string {
  if (style.isForMessage) return printType(schema, style);
  const bare = hasLocalNames(schema, style) ? atom(asMalli(schema, style)) : print(schema, style);
  const type = secret === undefined ? bare : atom(`${secret ? "" : "Not"}Secret<${bare.text}>`);
  if (doc === undefined) return type.text;
  return `${within(type, "intersection")} & Doc<${JSON.stringify(doc)}>`;
}

export function hasLocalNames(schema: Schema, style: TypeStyle): boolean {
  if (schema.kind === "ref" && !schema.selection) return !schema.origin && !style.isNamed(schema);
  return writtenPartsOf(schema).some((child) => hasLocalNames(child, style));
}

const BINDINGS = ["union", "intersection", "atom"] as const;

/** A type's text, and how tightly it holds together. */
interface Type {
  readonly text: string;
  readonly binding: (typeof BINDINGS)[number];
}

const atom = (text: string): Type => ({ text, binding: "atom" });

function within({ text, binding }: Type, least: Type["binding"]): string {
  return BINDINGS.indexOf(binding) < BINDINGS.indexOf(least) ? `(${text})` : text;
}

function print(schema: Schema, style: TypeStyle): Type {
  if (schema.brand !== undefined) {
    const { brand, ...bare } = schema;
    return tagged(within(print(bare, style), "intersection"), [`Brand<${JSON.stringify(brand)}>`]);
  }
  const parts = (): Type[] => childrenOf(schema).map((child) => print(child, style));
  const listed = (): string =>
    parts()
      .map(({ text }) => text)
      .join(", ");
  const loosely = style.isForMessage ? looseTypeOf(schema, style) : undefined;
  if (loosely) return loosely;
  if (hasEndlessBound(schema) && !style.isForMessage) return atom(asMalli(schema, style));
  switch (schema.kind) {
    case "string":
      return tagged("string", sizeTags(schema, "Length"));
    case "int":
    case "double":
    case "number":
      return tagged(schema.kind, rangeTags(schema));
    case "inst":
      return atom(schema.asDate ? "Date" : "instant");
    case "keyword":
      return atom(schema.qualified ? "qualifiedKeyword" : "keyword");
    case "pattern":
      return atom(`Pattern<${JSON.stringify(schema.source)}>`);
    case "enum":
      return enumeration(schema.values) ?? atom(asMalli(schema, style));
    case "or":
      return schema.members.length > 1
        ? union(schema.members, style)
        : atom(asMalli(schema, style));
    case "and": {
      const isMerged = schema.members.length < 2 || schema.members.every(isNumberSchema);
      if (isMerged && !style.isForMessage) return atom(asMalli(schema, style));
      const members = parts().map((member) => within(member, "atom"));
      return { text: members.join(" & "), binding: "intersection" };
    }
    case "not":
      return atom(`Not<${listed()}>`);
    case "vector": {
      const item = print(schema.item, style);
      const isShort = item.binding === "atom" && schema.item.kind !== "enum";
      return tagged(isShort ? `${item.text}[]` : `Array<${item.text}>`, sizeTags(schema, "Items"));
    }
    case "sequential":
    case "set":
    case "map-of":
      return tagged(`${COLLECTIONS[schema.kind]}<${listed()}>`, sizeTags(schema, "Items"));
    case "tuple":
      return atom(`[${listed()}]`);
    case "map": {
      const members = schema.entries.map((entry) => {
        const key = isIdentifier(entry.key) ? entry.key : JSON.stringify(entry.key);
        return `${key}${entry.optional ? "?" : ""}: ${printEntryType(entry, style)}`;
      });
      const text = members.length > 0 ? `{ ${members.join("; ")} }` : "object";
      if (schema.restOf) {
        const rest = `RestOf<${schema.restOf.map((key) => JSON.stringify(key)).join(", ")}>`;
        return members.length > 0 ? tagged(text, [rest]) : atom(rest);
      }
      if (schema.open && schema.open !== "marked" && !style.isForMessage)
        return atom(asMalli(schema, style));
      return atom(schema.closed ? `Closed<${text}>` : schema.open ? `Open<${text}>` : text);
    }
    case "ref": {
      if (schema.selection) return printSelection(schema.selection, style);
      if (schema.origin && style.isForMessage) return atom(schema.name);
      if (schema.origin && !style.isNamed(schema)) {
        return atom(`From<${JSON.stringify(referenceOf(schema.origin))}>`);
      }
      // TypeScript's own words are all in lower case.
      const isPlain = /^[A-Z]\w*$/.test(schema.name);
      return atom(isPlain ? schema.name : `Ref<${JSON.stringify(schema.name)}>`);
    }
    case "opaque": {
      const json = style.isForMessage ? jsonSchemaIn(schema.text) : undefined;
      return atom(json === undefined ? asMalli(schema, style) : `JsonSchema<${json}>`);
    }
    case "multi":
      return atom(asMalli(schema, style));
    default:
      return atom([...SIMPLE_TYPES].find(([, { kind }]) => kind === schema.kind)?.[0] ?? "unknown");
  }
}

/** For what only Malli can say exactly, a type that means the same to a reader. */
function looseTypeOf(schema: Schema, style: TypeStyle): Type | undefined {
  const joined = (texts: readonly string[]): Type => ({
    text: texts.join(" | ") || "never",
    binding: "union",
  });
  switch (schema.kind) {
    case "enum":
      return enumeration(schema.values) ?? joined(schema.values.map(printLiteral));
    case "multi":
      return print({ kind: "or", members: membersOfMulti(schema) }, style);
    case "or":
    case "and": {
      const [first, second] = schema.members;
      if (second) return undefined;
      return first ? print(first, style) : atom(schema.kind === "or" ? "never" : "unknown");
    }
    default:
      return undefined;
  }
}

function printSelection(selection: Selection, style: TypeStyle): Type {
  if (selection.by === "&") return print({ kind: "and", members: selection.members }, style);
  const keys = selection.keys.map(({ key }) => JSON.stringify(key)).join(" | ");
  return atom(`${selection.by}<${print(selection.from, style).text}, ${keys}>`);
}

/** A TypeScript type has no literal for infinity. */
function hasEndlessBound(schema: Schema): boolean {
  const bounds = ["min" in schema && schema.min, "max" in schema && schema.max];
  return bounds.some((it) => it && !Number.isFinite(typeof it === "number" ? it : it.value));
}

const COLLECTIONS = { sequential: "Sequential", set: "Set", "map-of": "Record" };

/** Literals that stand side by side would be read as one enumeration. */
function union(members: readonly Schema[], style: TypeStyle): Type {
  const texts = members.map((member, at) => {
    const type = print(member, style);
    if (member.kind !== "enum") return within(type, "intersection");
    return members[at - 1]?.kind === "enum" ? `(${type.text})` : type.text;
  });
  return { text: texts.join(" | "), binding: "union" };
}

function enumeration(values: readonly Value[]): Type | undefined {
  const literals = values.map(printLiteral).join(" | ");
  if (values.length === 0) return undefined;
  if (values.every(({ kind }) => kind === "keyword")) return atom(`Keyword<${literals}>`);
  const isLiteral = (value: Value): boolean =>
    value.kind === "string" || value.kind === "boolean" || Number.isFinite(toJson(value));
  if (!values.every(isLiteral)) return undefined;
  return { text: literals, binding: values.length > 1 ? "union" : "atom" };
}

function printLiteral(value: Value): string {
  return value.kind === "double" ? printValue(value) : JSON.stringify(toJson(value));
}

function tagged(type: string, tags: readonly string[]): Type {
  return { text: [type, ...tags].join(" & "), binding: tags.length > 0 ? "intersection" : "atom" };
}

function sizeTags({ min, max }: Size, unit: "Length" | "Items"): string[] {
  return [
    ...(min === undefined ? [] : [`Min${unit}<${min}>`]),
    ...(max === undefined ? [] : [`Max${unit}<${max}>`]),
  ];
}

function rangeTags({ min, max }: NumberSchema): string[] {
  return [
    ...(min ? [`${min.exclusive ? "Above" : "Min"}<${min.value}>`] : []),
    ...(max ? [`${max.exclusive ? "Below" : "Max"}<${max.value}>`] : []),
  ];
}

function asMalli(schema: Schema, { isNamed }: TypeStyle): string {
  return `Malli<${JSON.stringify(printWithNames(schema, isNamed))}>`;
}

export function isIdentifier(text: string): boolean {
  return /^[a-z_$][\w$]*$/i.test(text);
}
