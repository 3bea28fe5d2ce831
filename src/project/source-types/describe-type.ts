import type * as TypeScript from "typescript";
import type { Json, JsonObject } from "../../schema/value.js";
import { DATE, noteAt, UnusableSource, type Description } from "./description.js";
import type { TypedProgram } from "./program.js";

type Type = TypeScript.Type;
type Path = readonly string[];

/** A generic type can grow for ever without meeting itself. */
const DEEPEST = 40;
const MOST_TYPES = 20_000;
/** A type that is met again is written out again, unless its text is longer than this. */
const LONGEST_REPEATED = 2000;

/** A TypeScript type as JSON Schema. A type within it that `nameOf` names is left as `#/schemas/Name`. */
export function describeType(
  program: TypedProgram,
  type: Type,
  nameOf: (type: Type) => string | undefined = () => undefined,
): Description {
  const describer = new Describer(program, nameOf);
  const schema = describer.describe(type, []);
  const $defs = Object.fromEntries(describer.definitions);
  return {
    schema: describer.definitions.size > 0 ? { ...schema, $defs } : schema,
    notCarried: [...describer.notCarried],
  };
}

/** Whether a key or a parameter of this type may be left out. */
export function mayBeUndefined({ ts }: TypedProgram, type: Type): boolean {
  const members = type.isUnion() ? type.types : [type];
  return members.some(({ flags }) => flags & ts.TypeFlags.VoidLike);
}

class Describer {
  readonly definitions = new Map<string, JsonObject>();
  readonly notCarried = new Set<string>();
  /** Undefined while the type is being described. */
  private readonly described = new Map<Type, JsonObject | undefined>();
  private readonly names = new Map<Type, string>();

  constructor(
    private readonly program: TypedProgram,
    private readonly nameOf: (type: Type) => string | undefined,
  ) {}

  describe(type: Type, path: Path): JsonObject {
    const name = this.nameOf(type);
    if (name !== undefined) return { $ref: `#/schemas/${name}` };
    if (!(type.flags & this.program.ts.TypeFlags.Object)) return this.shapeOf(type, path);
    if (this.described.has(type)) {
      const known = this.described.get(type);
      const isShort = known && JSON.stringify(known).length <= LONGEST_REPEATED;
      return isShort && !this.names.has(type) ? known : this.referenceTo(type);
    }
    if (path.length > DEEPEST || this.described.size > MOST_TYPES) {
      throw new UnusableSource(`It has no end, or is too large, at ${path.slice(0, 4).join(".")}.`);
    }
    this.described.set(type, undefined);
    const schema = this.shapeOf(type, path);
    this.described.set(type, schema);
    return this.names.has(type) ? this.referenceTo(type) : schema;
  }

  private referenceTo(type: Type): JsonObject {
    let name = this.names.get(type);
    if (name === undefined) {
      const declared = (type.aliasSymbol ?? type.getSymbol())?.name ?? "";
      const stem = /^(?!Array$|Record$)[A-Z]\w*$/.test(declared) ? declared : "Part";
      const taken = new Set(this.names.values());
      name = stem;
      for (let count = 2; taken.has(name); count++) name = `${stem}${count}`;
      this.names.set(type, name);
    }
    const schema = this.described.get(type);
    if (schema) this.definitions.set(name, schema);
    return { $ref: `#/$defs/${name}` };
  }

  private shapeOf(type: Type, path: Path): JsonObject {
    const { ts, checker } = this.program;
    const { flags } = type;
    const Flags = ts.TypeFlags;
    if (flags & Flags.Any && type !== checker.getAnyType()) {
      const what = path.length > 0 ? `The type of ${path.join(".")}` : "Its type";
      throw new UnusableSource(
        `${what} cannot be found. Install the project's packages, and mend what it imports.`,
      );
    }
    if (flags & (Flags.Any | Flags.Unknown)) return {};
    if (flags & Flags.Never) return { not: {} };
    if (flags & (Flags.Null | Flags.VoidLike)) return { type: "null" };
    if (flags & Flags.Boolean) return { type: "boolean" };
    if (type.isUnion()) return this.union(type.types, path);
    if (type.isStringLiteral() || type.isNumberLiteral()) return { enum: [type.value] };
    if (flags & Flags.BooleanLiteral) return { enum: [checker.typeToString(type) === "true"] };
    if (flags & Flags.TemplateLiteral) return this.template(type as TypeScript.TemplateLiteralType);
    if (flags & Flags.StringLike) return { type: "string" };
    if (flags & Flags.NumberLike) return { type: "number" };
    if (flags & Flags.NonPrimitive) return { type: "object" };
    if (type.isIntersection()) {
      // The other members are a brand, which no value has at run time.
      const branded = type.types.find((it) => !(it.flags & Flags.Object) || this.isBuiltIn(it));
      return branded ? this.describe(branded, path) : this.object(type, path);
    }
    if (checker.isTupleType(type)) return this.tuple(type as TypeScript.TupleTypeReference, path);
    const item = checker.isArrayLikeType(type) && type.getNumberIndexType();
    if (item) return { type: "array", items: this.describe(item, [...path, "[]"]) };
    if (this.isBuiltIn(type) && type.getSymbol()?.name === "Date") return DATE;
    const isData = flags & Flags.Object && !this.isBuiltIn(type) && !isFunction(type);
    if (isData) return this.object(type, path);
    this.notCarried.add(noteAt(path, `${checker.typeToString(type)}, which JSON cannot hold`));
    return {};
  }

  /** Such as a Date, an array, a Map or a Buffer. */
  private isBuiltIn(type: Type): boolean {
    const { Interface, Class } = this.program.ts.SymbolFlags;
    const symbol = type.getSymbol();
    if (!symbol || !(symbol.flags & (Interface | Class))) return false;
    return (symbol.declarations ?? []).some((declaration) =>
      /\/standard-types\.d\.ts$|\/@types\/node\//.test(declaration.getSourceFile().fileName),
    );
  }

  private union(types: readonly Type[], path: Path): JsonObject {
    const { Null, VoidLike } = this.program.ts.TypeFlags;
    const present = types.filter(({ flags }) => !(flags & (Null | VoidLike)));
    const described = present.map((member) => this.describe(member, path));
    if (described.some((member) => Object.keys(member).length === 0)) return {};
    const literals = described.flatMap((member) => (member.enum ?? []) as Json[]);
    const isBoolean = literals.includes(true) && literals.includes(false);
    const values = literals.filter((value) => !isBoolean || typeof value !== "boolean");
    const members: JsonObject[] = [
      ...(values.length > 0 ? [{ enum: values }] : []),
      ...(isBoolean ? [{ type: "boolean" }] : []),
      ...described.filter((member) => !member.enum),
      ...(types.some(({ flags }) => flags & Null) ? [{ type: "null" }] : []),
    ];
    return members.length > 1 ? { anyOf: members } : (members[0] ?? { type: "null" });
  }

  private template({ texts, types }: TypeScript.TemplateLiteralType): JsonObject {
    const { NumberLike, BigIntLike } = this.program.ts.TypeFlags;
    const holes = types.map(({ flags }) =>
      flags & (NumberLike | BigIntLike) ? "-?\\d+(\\.\\d+)?" : ".*",
    );
    const parts = texts.map(
      (text, at) => text.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&") + (holes[at] ?? ""),
    );
    return { type: "string", pattern: `^${parts.join("")}$` };
  }

  private tuple(type: TypeScript.TupleTypeReference, path: Path): JsonObject {
    const { fixedLength, minLength } = type.target;
    const all = this.program.checker
      .getTypeArguments(type)
      .map((item, at) => this.describe(item, [...path, String(at)]));
    const [first, rest] = [all.slice(0, fixedLength), all.slice(fixedLength)];
    return {
      type: "array",
      ...(first.length > 0 && { prefixItems: first }),
      ...(rest[0] ? { items: rest[1] ? { anyOf: rest } : rest[0] } : { maxItems: fixedLength }),
      minItems: minLength,
    };
  }

  private object(type: Type, path: Path): JsonObject {
    const { ts, checker } = this.program;
    const properties: [string, JsonObject][] = [];
    const required: string[] = [];
    for (const property of checker.getPropertiesOfType(type)) {
      // These are keyed by a symbol, or private.
      if (/^__[@#]/.test(String(property.escapedName))) continue;
      const { name, flags } = property;
      const value = checker.getTypeOfSymbol(property);
      // TypeScript gives each member of a union the keys of the others, as `key?: undefined`.
      if (value.flags & ts.TypeFlags.VoidLike) continue;
      if (isFunction(checker.getNonNullableType(value))) {
        this.notCarried.add(noteAt([...path, name], "a function, which JSON cannot hold"));
        continue;
      }
      const description = ts.displayPartsToString(property.getDocumentationComment(checker));
      const schema = this.describe(value, [...path, name]);
      properties.push([name, description ? { ...schema, description } : schema]);
      const isOptional = flags & ts.SymbolFlags.Optional || mayBeUndefined(this.program, value);
      if (!isOptional) required.push(name);
    }
    const [index] = checker.getIndexInfosOfType(type);
    const hasNumbers = index && index.keyType.flags & ts.TypeFlags.NumberLike;
    return {
      type: "object",
      ...(properties.length > 0 && { properties: Object.fromEntries(properties) }),
      ...(required.length > 0 && { required }),
      ...(index && { additionalProperties: this.describe(index.type, [...path, "*"]) }),
      ...(hasNumbers ? { propertyNames: { type: "string", pattern: "^-?\\d+$" } } : {}),
    };
  }
}

function isFunction(type: Type): boolean {
  return type.getCallSignatures().length > 0;
}
