import { printKey } from "../syntax/words.js";
import { FROM, referenceOf } from "./from.js";
import { childrenOf, writtenPartsOf } from "./parts.js";
import type {
  Entry,
  MapSchema,
  NumberSchema,
  RefSchema,
  Schema,
  Selection,
  Size,
} from "./schema.js";
import type { Value } from "./value.js";

/**
 * The schema in Malli's spelling, standing on its own: a named schema that it uses once is written
 * out, and one that it uses again, or that contains itself, goes into a registry.
 */
export function printSchema(schema: Schema): string {
  return printWith(registryFor(schema), schema, () => false);
}

/** The schema with every name kept. Those that are not `isNamed` around it go into a registry. */
export function printWithNames(schema: Schema, isNamed: (ref: RefSchema) => boolean): string {
  const registry = new Map<Schema, string>();
  const pending = [schema];
  for (const part of pending) {
    pending.push(...writtenPartsOf(part));
    if (
      part.kind !== "ref" ||
      part.origin ||
      part.selection ||
      isNamed(part) ||
      registry.has(part.resolve())
    )
      continue;
    registry.set(part.resolve(), part.name);
    pending.push(part.resolve());
  }
  return printWith(registry, schema, isNamed, true);
}

function printWith(
  registry: ReadonlyMap<Schema, string>,
  schema: Schema,
  isNamed: (ref: RefSchema) => boolean,
  isAsWritten = false,
): string {
  const style: Style = {
    withDocs: true,
    printRef(ref) {
      if (isAsWritten && ref.selection) return printSelection(ref.selection, style);
      if (isNamed(ref)) return `[:ref ${printKey(ref.name)}]`;
      if (isAsWritten && ref.origin) return `{:${FROM} ${JSON.stringify(referenceOf(ref.origin))}}`;
      const name = registry.get(ref.resolve());
      return name === undefined ? print(ref.resolve(), style) : `[:ref ${printKey(name)}]`;
    },
  };
  const body = print(schema, style);
  if (registry.size === 0) return body;
  const named = [...registry].map(([target, name]) => `${printKey(name)} ${print(target, style)}`);
  return `[:schema {:registry {${named.join(" ")}}} ${body}]`;
}

/** The schema for a message: named schemas by their names, no docs, and cut short. */
export function summarizeSchema(schema: Schema): string {
  const style: Style = {
    withDocs: false,
    printRef: ({ name, selection }) =>
      selection ? printSelection(selection, style) : printKey(name),
  };
  return shorten(print(schema, style));
}

function printSelection(selection: Selection, style: Style): string {
  if (selection.by === "&") return print({ kind: "and", members: selection.members }, style);
  const { by, from, keys } = selection;
  return vector([
    `:${by.toLowerCase()}`,
    print(from, style),
    vector(keys.map(({ key }) => printKey(key))),
  ]);
}

/** A schema's text with one more property, such as `:brand "Cents"`. */
export function withProperty(text: string, name: string, value: string): string {
  const property = `:${name} ${JSON.stringify(value)}`;
  if (/^:[\w-]+$/.test(text)) return `[${text} {${property}}]`;
  const [head] = /^\[:(?:int|double|string|map|schema) \{/.exec(text) ?? [];
  return head ? `${head}${property} ${text.slice(head.length)}` : `[:schema {${property}} ${text}]`;
}

export function shorten(text: string): string {
  return text.length > 160 ? `${text.slice(0, 159)}…` : text;
}

export function printValue(value: Value): string {
  switch (value.kind) {
    case "nil":
      return "nil";
    case "boolean":
    case "symbol":
      return String(value.value);
    case "int":
      return printNumber(value.value);
    case "double":
      return printNumber(value.value).replace(/^-?\d+$/, "$&.0");
    case "string":
      return JSON.stringify(value.value);
    case "keyword":
      return `:${value.value}`;
    case "uuid":
    case "inst":
      return `#${value.kind} ${JSON.stringify(value.value)}`;
    case "vector":
      return `[${value.items.map(printValue).join(" ")}]`;
    case "list":
      return `(${value.items.map(printValue).join(" ")})`;
    case "set":
      return `#{${value.items.map(printValue).join(" ")}}`;
    case "map":
      return `{${value.entries.map((entry) => entry.map(printValue).join(" ")).join(", ")}}`;
  }
}

interface Style {
  readonly withDocs: boolean;
  readonly printRef: (ref: RefSchema) => string;
}

/** Longer chains of names stay in the registry, which bounds the depth of printing. */
const MOST_WRITTEN_OUT = 8;

function registryFor(root: Schema): Map<Schema, string> {
  const registry = new Map<Schema, string>();
  const names = new Set<string>();
  const seen = new Set<Schema>();
  const pending = [{ schema: root, depth: 0 }];
  for (const { schema, depth } of pending) {
    for (const child of childrenOf(schema)) pending.push({ schema: child, depth });
    if (schema.kind !== "ref") continue;
    const target = schema.resolve();
    if ((seen.has(target) || depth >= MOST_WRITTEN_OUT) && !registry.has(target)) {
      let name = schema.name;
      while (names.has(name)) name += "*";
      names.add(name);
      registry.set(target, name);
    }
    if (!seen.has(target)) pending.push({ schema: target, depth: depth + 1 });
    seen.add(target);
  }
  return registry;
}

function print(schema: Schema, style: Style): string {
  if (schema.brand !== undefined) {
    const { brand, ...bare } = schema;
    return withProperty(print(bare, style), "brand", brand);
  }
  const children = (): string[] => childrenOf(schema).map((child) => print(child, style));
  switch (schema.kind) {
    case "any":
    case "nil":
    case "boolean":
    case "symbol":
    case "uuid":
      return `:${schema.kind}`;
    case "inst":
      return schema.asDate ? ":js/date" : "inst?";
    case "keyword":
      return schema.qualified ? ":qualified-keyword" : ":keyword";
    case "string":
      return withSize(":string", schema, []);
    case "pattern":
      return `[:re ${JSON.stringify(schema.source)}]`;
    case "int":
    case "double":
    case "number":
      return printNumberSchema(schema);
    case "enum": {
      const values = schema.values.map(printValue);
      // Malli takes a leading nil or map for the properties.
      const needsProperties = ["nil", "map"].includes(schema.values[0]?.kind ?? "");
      const head = values.length === 1 ? ":=" : ":enum";
      return vector([head, ...(needsProperties ? ["{}"] : []), ...values]);
    }
    case "or": {
      const [first, second, third] = schema.members;
      const isMaybe = first && second?.kind === "nil" && !third;
      return isMaybe ? `[:maybe ${print(first, style)}]` : vector([":or", ...children()]);
    }
    case "not":
      return schema.schema.kind === "nil" ? ":some" : vector([":not", ...children()]);
    case "and":
    case "tuple":
      return vector([`:${schema.kind}`, ...children()]);
    case "map": {
      const entries = schema.entries.map((entry) => printEntry(entry, style));
      return vector([":map", ...braced(propertiesOfMap(schema)), ...entries]);
    }
    case "map-of":
    case "vector":
    case "sequential":
    case "set":
      return withSize(`:${schema.kind}`, schema, children());
    case "multi": {
      const tags = schema.branches.map(({ tag }) => printValue(tag));
      const branches = children().map(
        (text, at) => `[${tags[at] ?? ":malli.core/default"} ${text}]`,
      );
      return vector([":multi", `{:dispatch ${printKey(schema.key)}}`, ...branches]);
    }
    case "ref":
      return style.printRef(schema);
    case "opaque":
      return schema.text;
  }
}

/** What a map says of the keys that it does not declare. */
export function propertiesOfMap({ closed, open, restOf }: MapSchema): string[] {
  const path = restOf?.map(printKey);
  return [
    ...(closed ? [":closed true"] : []),
    ...(open ? [open === "marked" ? ":open true" : ":closed false"] : []),
    ...(path ? [`:rest-of ${path.length > 1 ? vector(path) : path.join()}`] : []),
  ];
}

function printEntry({ key, optional, secret, doc, schema }: Entry, style: Style): string {
  const properties = [
    ...(optional ? [":optional true"] : []),
    ...(secret !== undefined && style.withDocs ? [`:secret ${secret}`] : []),
    ...(doc && style.withDocs ? [`:doc ${JSON.stringify(doc)}`] : []),
  ];
  return vector([printKey(key), ...braced(properties), print(schema, style)]);
}

function printNumberSchema({ kind, min, max }: NumberSchema): string {
  if (kind !== "number" && !min?.exclusive && !max?.exclusive) {
    return withSize(`:${kind}`, { min: min?.value, max: max?.value }, []);
  }
  const parts = [
    ...(kind === "number" ? [] : [`:${kind}`]),
    ...(min ? [`[${min.exclusive ? ":>" : ":>="} ${printNumber(min.value)}]`] : []),
    ...(max ? [`[${max.exclusive ? ":<" : ":<="} ${printNumber(max.value)}]`] : []),
  ];
  return parts.length > 1 ? vector([":and", ...parts]) : (parts[0] ?? "number?");
}

function withSize(head: string, { min, max }: Size, children: string[]): string {
  const properties = [
    ...(min === undefined ? [] : [`:min ${printNumber(min)}`]),
    ...(max === undefined ? [] : [`:max ${printNumber(max)}`]),
  ];
  const rest = [...braced(properties), ...children];
  return rest.length > 0 ? vector([head, ...rest]) : head;
}

function printNumber(number: number): string {
  return Number.isFinite(number) ? String(number) : `##${String(number).replace("inity", "")}`;
}

function braced(properties: string[]): string[] {
  return properties.length > 0 ? [`{${properties.join(" ")}}`] : [];
}

function vector(parts: string[]): string {
  return `[${parts.join(" ")}]`;
}
