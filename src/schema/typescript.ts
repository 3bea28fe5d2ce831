import { indent } from "../syntax/words.js";
import { MEMBERS } from "./from.js";
import { withBrand, withoutSelection } from "./parts.js";
import { printSchema } from "./print.js";
import type { Entry, MapSchema, Origin, RefSchema, Schema } from "./schema.js";
import { toJson } from "./value.js";

const ANY_MAP = "Record<string, unknown>";

/** Writes schemas as TypeScript types, and remembers the named ones that it meets. */
export class TypeWriter {
  private readonly names = new Map<Schema, string>();
  /** The name under which each reference that was met is declared. */
  readonly declared = new Map<RefSchema, string>();
  /** By the name of the type. */
  private readonly docs = new Map<string, string>();
  private readonly copies = new Map<string, Schema>();
  private readonly taken: Set<string>;
  /** What the language's own `Date` is called here, once it is needed. */
  private dateName?: string;

  /** The name of each of the project's own types that was met. */
  private readonly originals = new Map<Origin, string>();
  /** By quoted specifier: the local name of each export. */
  private readonly imported = new Map<string, Map<string, string>>();
  private readonly aliases: string[] = [];

  /**
   * `reserved` are the names that the surrounding file declares itself. With `specifierOf`, the
   * project's own types are imported, and otherwise they are written out.
   */
  constructor(
    reserved: readonly string[] = [],
    private readonly specifierOf?: (origin: Origin) => string,
  ) {
    this.taken = new Set([...reserved, "Array", "Record", "Partial", "Promise", "Pick"]);
  }

  type(schema: Schema): string {
    const member = this.specifierOf && MEMBERS.get(schema);
    if (member) return `${this.original(member.origin)}[${JSON.stringify(member.key)}]`;

    if (schema.brand !== undefined) return this.branded(schema, schema.brand);
    switch (schema.kind) {
      case "any":
      case "opaque":
        return "unknown";
      case "not":
        return schema.schema.kind === "nil" ? "NonNullable<unknown>" : "unknown";
      case "nil":
        return "null";
      case "boolean":
        return "boolean";
      case "string":
      case "pattern":
      case "keyword":
      case "symbol":
      case "uuid":
        return "string";
      case "inst":
        return schema.asDate ? this.date() : "string";
      case "int":
      case "double":
      case "number":
        return "number";
      case "enum":
        return union(schema.values.map((value) => JSON.stringify(toJson(value))));
      case "or":
        return union(schema.members.map((member) => this.type(member)));
      case "and":
        return intersection(schema.members.map((member) => this.type(member)));
      case "map":
        if (saysNothing(schema)) return ANY_MAP;
        return intersection([
          this.object(schema.entries),
          schema.open === "marked" ? ANY_MAP : "unknown",
        ]);
      case "map-of":
        return `{ [key: string]: ${this.type(schema.value)} }`;
      case "vector":
      case "sequential":
      case "set":
        return `${grouped(this.type(schema.item))}[]`;
      case "tuple":
        return `[${schema.items.map((item) => this.type(item)).join(", ")}]`;
      case "multi":
        return union([
          ...schema.branches.map(({ tag, schema: branch }) => {
            const tagged = `{ ${propertyName(schema.key)}: ${JSON.stringify(toJson(tag))} }`;
            return intersection([tagged, this.type(branch)]);
          }),
          ...(schema.fallback ? [this.type(schema.fallback)] : []),
        ]);
      case "ref": {
        const target = schema.resolve();
        // A name under `schemas` for a `$from` is that type's name here.
        const origin = schema.origin ?? (target.kind === "ref" ? target.origin : undefined);
        if (origin && this.specifierOf) return this.original(origin, schema.name);
        const name = this.nameOf(
          origin && !schema.origin ? { ...(target as RefSchema), name: schema.name } : schema,
        );
        this.declared.set(schema, name);
        return name;
      }
    }
  }

  /** A named schema may be called `Date` too. Whichever is met first has that name. */
  private date(): string {
    this.dateName ??= this.taken.has("Date") ? "globalThis.Date" : this.freeName("Date");
    return this.dateName;
  }

  /** The mark is optional, so a plain number is taken as Cents, and Dollars are not. */
  private branded({ brand: _brand, ...bare }: Schema, brand: string): string {
    if (bare.kind === "or") return union(bare.members.map((it) => this.type(withBrand(it, brand))));
    const type = this.type(bare);
    const isScalar = type === "number" || type === "string";
    return isScalar ? `${type} & { readonly __brand?: ${JSON.stringify(brand)} }` : type;
  }

  /** An object type with a line for each entry. */
  object(entries: readonly Entry[]): string {
    if (entries.length === 0) return "Record<string, never>";
    const lines = entries.map(({ key, optional, schema, doc, isComment }) => {
      // A generated file does not go stale over a comment in the code that it imports.
      const comment =
        doc === undefined || (isComment && this.specifierOf) ? "" : `${docComment(doc)}\n`;
      return `${comment}${propertyName(key)}${optional ? "?" : ""}: ${this.type(schema)};`;
    });
    return `{\n${indent(lines.join("\n"))}\n}`;
  }

  /** A declaration for each named schema met so far, and for those that they name in turn. */
  declarations(): string[] {
    const written: string[] = [];
    // A Map's iterator also visits the names that are added on the way.
    for (const [schema, name] of this.names) {
      const doc = this.docs.get(name);
      const comment = doc === undefined ? "" : `${docComment(doc)}\n`;
      written.push(`${comment}export type ${name} = ${this.type(schema)};`);
    }
    return [...this.aliases, ...written];
  }

  /** Of the project's own types. They are known once the declarations have been written. */
  imports(): string[] {
    return [...this.imported].sort().map(([specifier, names]) => {
      const list = [...names]
        .sort()
        .map(([name, local]) => (name === local ? name : `${name} as ${local}`));
      return `import type { ${list.join(", ")} } from ${specifier};`;
    });
  }

  private original(origin: Origin, wanted = origin.name): string {
    const known = this.originals.get(origin);
    if (known !== undefined) return known;
    const { name, isValidator, side = "output" } = origin;
    const specifier = this.specifierOf?.(origin) ?? "";
    const names = this.imported.get(specifier) ?? new Map<string, string>();
    const own = this.freeName(stemOf(wanted));
    const local =
      names.get(name) ?? (isValidator ? this.freeName(name.replace(/^default$/, "schema")) : own);
    this.imported.set(specifier, names.set(name, local));
    this.aliases.push(
      isValidator
        ? `export type ${own} = NonNullable<(typeof ${local})["~standard"]["types"]>["${side}"];`
        : `export type { ${local === own ? own : `${local} as ${own}`} };`,
    );
    this.originals.set(origin, isValidator ? own : local);
    return isValidator ? own : local;
  }

  private freeName(stem: string): string {
    let name = stem;
    for (let count = 2; this.taken.has(name); count++) name = `${stem}${count}`;
    this.taken.add(name);
    return name;
  }

  private nameOf(ref: RefSchema): string {
    const target = this.targetOf(ref);
    let name = this.names.get(target);
    if (name === undefined) {
      name = this.freeName(stemOf(ref.name));

      this.names.set(target, name);
      if (ref.doc !== undefined) this.docs.set(name, ref.doc);
    }
    return name;
  }

  /** Two names for one schema are one type, unless their docs tell them apart. */
  private targetOf({ name, doc, resolve }: RefSchema): Schema {
    const target = withoutSelection(resolve());
    const known = this.names.get(target);
    if (known === undefined || this.docs.get(known) === doc) return target;
    const identity = JSON.stringify([name, doc, printSchema(target)]);
    const copy = this.copies.get(identity) ?? { ...target };
    this.copies.set(identity, copy);
    return copy;
  }
}

function stemOf(name: string): string {
  return pascalCase(name).replace(/^(?=\d|$)/, "Schema");
}

export function pascalCase(text: string): string {
  const words = text.match(/[A-Za-z0-9]+/g) ?? [];
  return words.map((word) => word.charAt(0).toUpperCase() + word.slice(1)).join("");
}

export function propertyName(key: string): string {
  return /^[A-Za-z_$][\w$]*$/.test(key) ? key : JSON.stringify(key);
}

/** A comment that no text can close early. */
export function docComment(text: string): string {
  const lines = text
    .replaceAll("*/", "*\\/")
    .split(/\r\n|[\n\r\u2028\u2029]/)
    .map((line) => line.replace(/[\p{Cc}\p{Zs}\u180e\u200b\ufeff]/gu, " ").trim());
  if (lines.length === 1) return `/** ${lines.join("")} */`;
  // A line that starts with a slash must not follow the star directly, so the space stays.
  return ["/**", ...lines.map((line) => ` * ${line}`.trimEnd()), " */"].join("\n");
}

function saysNothing(schema: MapSchema): boolean {
  return schema.entries.length === 0 && !schema.closed;
}

function union(types: string[]): string {
  return [...new Set(types)].join(" | ") || "never";
}

function intersection(types: string[]): string {
  const telling = [...new Set(types)].filter((type) => type !== "unknown");
  return telling.length > 1 ? telling.map(grouped).join(" & ") : (telling[0] ?? "unknown");
}

/** Parentheses where an operator stands at the top; those within an object's lines need none. */
function grouped(type: string): string {
  const outerLines = type.split("\n").filter((line) => !line.startsWith(" "));
  return / [|&] /.test(outerLines.join(" ")) ? `(${type})` : type;
}
