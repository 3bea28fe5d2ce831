import type { Node, TSType } from "@babel/types";
import { readEdn } from "../../syntax/edn/read.js";
import { nameOf, type Form } from "../../syntax/form.js";
import type { Problem } from "../../syntax/problem.js";
import type { Span } from "../../syntax/source.js";
import { schemaFrom } from "../from.js";
import { readMalli } from "../malli/read.js";
import { UNREADABLE, type Scope } from "../malli/registry.js";
import { mergeMaps } from "../merge.js";
import { resolved } from "../parts.js";
import { isValidPattern } from "../pattern.js";
import { EMPTY_MAP, type MapSchema, type Schema } from "../schema.js";
import { asOneMap, select } from "../selection.js";
import type { Value } from "../value.js";

export interface TypeReader {
  readonly scope: Scope;
  read(node: TSType): Schema;
  named(name: string, node: Node): Schema;
  spanOf(node: Node): Span;
}

interface Generic {
  /** How many arguments it takes; any number where absent. */
  readonly arity?: number;
  readonly example: string;
  /** Undefined where the arguments are not like the example's. */
  readonly read: (reader: TypeReader, first: TSType, ...rest: TSType[]) => Schema | undefined;
}

const unary = (example: string, read: Generic["read"]): Generic => ({ arity: 1, example, read });

function collection(name: string, kind: "vector" | "sequential" | "set"): [string, Generic] {
  return [name, unary(`${name}<string>`, (reader, item) => ({ kind, item: reader.read(item) }))];
}

function ofMap(name: string, change: (map: MapSchema) => MapSchema): [string, Generic] {
  const read: Generic["read"] = (reader, inner) => {
    const map = resolved(reader.read(inner));
    return map.kind === "map" ? change(map) : undefined;
  };
  return [name, unary(`${name}<T>, where T is a map`, read)];
}

function selection(by: "Pick" | "Omit"): [string, Generic] {
  const read: Generic["read"] = (reader, from, names = from) => {
    const nodes = names.type === "TSUnionType" ? names.types : [names];
    const keys = nodes.flatMap((node) => {
      const literal = literalOf(node);
      return literal?.kind === "string" ? { key: literal.value, span: reader.spanOf(node) } : [];
    });
    if (keys.length < nodes.length) return undefined;
    return select(by, reader.read(from), keys, reader.spanOf(from), reader.scope);
  };
  return [by, { arity: 2, example: `${by}<Task, "id" | "title">`, read }];
}

function ofText(
  example: string,
  read: (text: string, reader: TypeReader, node: Node) => Schema | undefined,
): Generic {
  return unary(example, (reader, node) => {
    const literal = literalOf(node);
    return literal?.kind === "string" ? read(literal.value, reader, node) : undefined;
  });
}

/** The types of the short form that take arguments. */
export const GENERICS: ReadonlyMap<string, Generic> = new Map([
  collection("Array", "vector"),
  collection("Sequential", "sequential"),
  collection("Set", "set"),
  ["Record", { arity: 2, example: "Record<string, int>", read: record }],
  ofMap("Closed", ({ entries }) => ({ kind: "map", entries, closed: true })),
  ofMap("Open", ({ entries }) => ({ kind: "map", entries, closed: false, open: "marked" })),
  ["RestOf", { example: 'RestOf<"lines">, with a key of the input', read: rest }],
  ofMap("Partial", (map) => {
    return { ...map, entries: map.entries.map((entry) => ({ ...entry, optional: true })) };
  }),
  ["Merge", { example: "Merge<A, B>, where A and B are maps", read: merge }],
  selection("Pick"),
  selection("Omit"),
  ["Not", unary("Not<null>", (reader, inner) => ({ kind: "not", schema: reader.read(inner) }))],
  [
    "Pattern",
    ofText('Pattern<"^[a-z]+$">, with a valid regular expression', (source) => {
      return isValidPattern(source) ? { kind: "pattern", source } : undefined;
    }),
  ],
  ["Keyword", unary('Keyword<"paid" | "declined">', (_, names) => keywords(names))],
  ["Ref", ofText('Ref<"line-item">', (name, reader, node) => reader.named(name, node))],
  [
    "From",
    ofText('From<"src/tasks.ts#Task">', (reference, reader, node) => {
      return schemaFrom(reference, reader.spanOf(node), reader.scope);
    }),
  ],
  ["Malli", ofText('Malli<"[:fn even?]">', malli)],
]);

function record(reader: TypeReader, key: TSType, value = key): Schema {
  return { kind: "map-of", key: reader.read(key), value: reader.read(value) };
}

function rest(_reader: TypeReader, ...keys: TSType[]): Schema | undefined {
  const restOf = keys.map(literalOf).flatMap((key) => (key?.kind === "string" ? key.value : []));
  return restOf.length === keys.length ? { ...EMPTY_MAP, restOf } : undefined;
}

function merge(reader: TypeReader, ...types: TSType[]): Schema | undefined {
  const maps = types.map((type) => asOneMap(reader.read(type)));
  return maps.every((map) => map !== undefined) ? mergeMaps(maps) : undefined;
}

function keywords(names: TSType): Schema | undefined {
  const literals = (names.type === "TSUnionType" ? names.types : [names]).map(literalOf);
  const values = literals.flatMap((literal): Value[] => {
    return literal?.kind === "string" ? [{ kind: "keyword", value: literal.value }] : [];
  });
  return values.length === literals.length ? { kind: "enum", values } : undefined;
}

/** Whatever is wrong inside is placed at the whole text. */
function malli(text: string, reader: TypeReader, node: Node): Schema | undefined {
  const span = reader.spanOf(node);
  const report = ({ code, message }: Problem): void => {
    reader.scope.report({ code: code === "syntax" ? "bad-schema" : code, span, message });
  };
  const { root, problems, complete } = readEdn({ file: span.source.file, text });
  problems.forEach(report);
  if (!complete) return UNREADABLE;
  return root && readMalli(withKeysAt(span, root), { ...reader.scope, report });
}

/** A schema's entries keep the spans of their keys, which must lie in the real file. */
function withKeysAt(span: Span, form: Form): Form {
  const key = (it: Form): Form => (nameOf(it) === undefined ? it : { ...it, ...span });
  const inner = (it: Form): Form => withKeysAt(span, it);
  if (form.kind === "map") {
    return {
      ...form,
      entries: form.entries.map((it) => ({ key: key(it.key), value: inner(it.value) })),
    };
  }
  if (form.kind !== "vector") return form;
  return { ...form, items: form.items.map((it, at) => (at === 0 ? key(it) : inner(it))) };
}

/** The name before the angle brackets, or "" where this is no named type. */
export function referenceName(node: TSType): string {
  const isNamed = node.type === "TSTypeReference";
  return isNamed && node.typeName.type === "Identifier" ? node.typeName.name : "";
}

export function argumentsOf(node: TSType): TSType[] {
  return node.type === "TSTypeReference" ? (node.typeParameters?.params ?? []) : [];
}

export function literalOf(node: TSType): Value | undefined {
  return node.type === "TSLiteralType" ? scalarOf(node.literal) : undefined;
}

/** A string, a number or a boolean, as JavaScript writes it. `1.0` is a double. */
export function scalarOf(node: Node): Value | undefined {
  if (node.type === "StringLiteral") return { kind: "string", value: node.value };
  if (node.type === "BooleanLiteral") return { kind: "boolean", value: node.value };
  const isNegative = node.type === "UnaryExpression" && node.operator === "-";
  const number = isNegative ? node.argument : node;
  if (number.type !== "NumericLiteral") return undefined;
  const isWhole =
    Number.isInteger(number.value) && !/^\d*\.|^\d+e/i.test(String(number.extra?.raw));
  return { kind: isWhole ? "int" : "double", value: isNegative ? 0 - number.value : number.value };
}
