import type { Node, TSType, TSTypeElement } from "@babel/types";
import { parseType } from "../../syntax/embedded.js";
import { excerptOf, type TextForm } from "../../syntax/form.js";
import { nearMiss } from "../../syntax/near-miss.js";
import type { Span } from "../../syntax/source.js";
import { printKey } from "../../syntax/words.js";
import { allOf } from "../malli/read.js";
import { namesIn, schemaNamed, type Scope } from "../malli/registry.js";
import { mergeMaps } from "../merge.js";
import { brandOf, isFaulty, resolved, withBrand } from "../parts.js";
import { refuseSchema } from "../refuse.js";
import type { Entry, Schema } from "../schema.js";
import type { Value } from "../value.js";
import { argumentsOf, GENERICS, literalOf, referenceName, type TypeReader } from "./generics.js";
import { FOREIGN_NAMES, MARKS, SIMPLE_TYPES } from "./names.js";
import { isTag, TAGS } from "./tags.js";

/** A type, with its `Doc<"…">` tag and its mark. Those count where the type is a key's. */
type Described = Pick<Entry, "schema" | "doc" | "secret">;

/** Reads a TypeScript type that stands in a string. */
export function readType(form: TextForm, scope: Scope): Described {
  const text = form.value.trim();
  const known = typeNamed(text, form, scope);
  if (known) return { schema: known };
  if (/^(?!true$|false$)[a-z_][\w/.-]*$/i.test(text)) return { schema: unknown(text, form, scope) };
  const parsed = parseType(form);
  if (parsed.root) return new Reader(scope, parsed.spanOf, parsed.textOf).ofKey(parsed.root);
  const hint = HINTS.find(([pattern]) => pattern.test(text))?.[1] ?? "";
  const message = `${excerptOf(form)} is not a type: ${parsed.fault}.${hint}`;
  return { schema: refuseSchema(parsed.span, message, scope) };
}

/** A manifest may have a `Date` of its own. */
function typeNamed(name: string, span: Span, scope: Scope): Schema | undefined {
  const simple = SIMPLE_TYPES.get(name);
  return simple && name !== "Date" ? simple : (schemaNamed(name, span, scope) ?? simple);
}

const HINTS = [
  [/\?$/, " The ? of an optional key goes after the key's name."],
  [/^[^>]*<[^>]*$/, " Between braces, YAML ends a value at a comma: put the type in quotes."],
] as const;

export function distinctEntries(entries: readonly Entry[], { report }: Scope): Entry[] {
  const seen = new Set<string>();
  return entries.filter(({ key, span }) => {
    if (!seen.has(key)) return seen.add(key);
    const message = `${printKey(key)} is given twice in this map. Remove or rename one.`;
    if (span) report({ code: "duplicate-key", span, message });
    return false;
  });
}

function unknown(name: string, span: Span, scope: Scope): Schema {
  if (MARKS.has(name)) return refuseSchema(span, `${name} takes a type: ${name}<string>.`, scope);
  const meant =
    FOREIGN_NAMES.get(name.toLowerCase()) ??
    nearMiss(name, [...namesIn(scope), ...SIMPLE_TYPES.keys()]);
  const advice = meant
    ? `Did you mean ${meant}?`
    : `Define it under schemas, or write '"${name}"' for that very text.`;
  return refuseSchema(span, `${name} is no type and no named schema. ${advice}`, scope, meant);
}

class Reader implements TypeReader {
  /** Of the key whose type is being read. A mark anywhere in that type covers its whole value. */
  private mark: Pick<Entry, "secret"> = {};

  constructor(
    readonly scope: Scope,
    readonly spanOf: (node: Node) => Span,
    readonly textOf: (node: Node) => string,
  ) {}

  ofKey(node: TSType): Described {
    const outer = this.mark;
    this.mark = {};
    const described = { ...this.described(node), ...this.mark };
    this.mark = outer;
    return described;
  }

  private described(node: TSType): Described {
    const parts = node.type === "TSIntersectionType" ? node.types : [node];
    const members = parts.filter((part) => !isTag(part)).map((part) => this.untagged(part));
    if (members.length === 0) {
      return { schema: this.refuse(node, "needs a type before it, as in int & Min<0>") };
    }
    let schema =
      members.length === 1 && members[0]
        ? members[0]
        : allOf(members, this.spanOf(node), this.scope);
    if (members.length > 1 && parts.some((part) => referenceName(part) === "RestOf")) {
      const maps = members.map(resolved).filter((member) => member.kind === "map");
      const areOpen = maps.length === members.length && !maps.some(({ closed }) => closed);
      const fault = members.find(isFaulty);
      schema = areOpen ? mergeMaps(maps) : (fault ?? this.refuse(node, REST_NEEDS_MAP));
    }
    let doc: string | undefined;
    for (const tag of parts.filter(isTag)) {
      const name = referenceName(tag);
      const [argument, extra] = argumentsOf(tag).map(literalOf);
      if (name === "Doc" && argument?.kind === "string" && !extra) doc = argument.value;
      else if (!isFaulty(schema)) {
        const bound = argument && "value" in argument && !extra ? argument.value : undefined;
        const tagged = TAGS.get(name)?.(schema, bound) ?? 'takes a text, as in Doc<"…">';
        if (typeof tagged === "string") schema = this.refuse(tag, tagged);
        else schema = withBrand(tagged, brandOf(tagged) ?? brandOf(schema));
      }
    }
    return doc === undefined ? { schema } : { schema, doc };
  }

  read(node: TSType): Schema {
    return this.described(node).schema;
  }

  named(name: string, node: Node): Schema {
    const span = this.spanOf(node);
    return schemaNamed(name, span, this.scope) ?? unknown(name, span, this.scope);
  }

  refuse(node: Node, fault: string): Schema {
    const span = this.spanOf(node);
    const text = excerptOf({ source: { file: "", text: this.textOf(node) }, start: 0, end: 200 });
    return refuseSchema(span, `${text} ${fault}.`, this.scope);
  }

  private untagged(node: TSType): Schema {
    const literal = literalOf(node);
    if (literal) return { kind: "enum", values: [literal] };
    switch (node.type) {
      case "TSParenthesizedType":
        return this.read(node.typeAnnotation);
      case "TSUnionType":
        return this.union(node.types);
      case "TSArrayType":
        return { kind: "vector", item: this.item(node.elementType) };
      case "TSTupleType": {
        const items = node.elementTypes.map((item) => {
          return this.read(item.type === "TSNamedTupleMember" ? item.elementType : item);
        });
        return { kind: "tuple", items };
      }
      case "TSTypeLiteral":
        return this.object(node.members);
      case "TSTypeReference":
        return node.typeParameters ? this.generic(node) : this.simple(node);
      case "TSUndefinedKeyword":
        return this.refuse(node, "is no value of JSON. Put ? after the key's name, or use null");
      default:
        return SIMPLE_TYPES.get(this.textOf(node)) ?? this.refuse(node, NOT_COVERED);
    }
  }

  /** `string[][][]…` nests without a bracket around it. */
  private item(node: TSType): Schema {
    let [inner, depth] = [node, 0];
    for (; inner.type === "TSArrayType"; depth++) inner = inner.elementType;
    return depth > MOST_DIMENSIONS ? this.refuse(node, "is nested too deep") : this.read(node);
  }

  private simple(node: TSType): Schema {
    const name = this.textOf(node);
    return typeNamed(name, this.spanOf(node), this.scope) ?? this.named(name, node);
  }

  private generic(node: TSType): Schema {
    const name = referenceName(node);
    const secret = MARKS.get(name);
    if (secret !== undefined) return this.marked(node, secret);
    const generic = GENERICS.get(name);
    if (!generic) {
      const meant = nearMiss(name, [...GENERICS.keys(), ...TAGS.keys(), ...MARKS.keys()]);
      return this.refuse(node, meant ? `is not known. The nearest is ${meant}` : NOT_COVERED);
    }
    const [first, ...rest] = argumentsOf(node);
    const fits = first && rest.length + 1 === (generic.arity ?? rest.length + 1);
    const schema = fits ? generic.read(this, first, ...rest) : undefined;
    return schema ?? this.refuse(node, `should be like ${generic.example}`);
  }

  private marked(node: TSType, secret: boolean): Schema {
    const [type, extra] = argumentsOf(node);
    if (!type || extra) return this.refuse(node, `should be like ${referenceName(node)}<string>`);
    this.mark = { secret: secret || this.mark.secret === true };
    return this.read(type);
  }

  /** Literals that stand side by side are one enumeration. */
  private union(types: readonly TSType[]): Schema {
    const members: Schema[] = [];
    let values: Value[] = [];
    for (const type of types) {
      const literal = literalOf(type);
      if (!literal) {
        members.push(this.read(type));
        values = [];
      } else if (values.push(literal) === 1) members.push({ kind: "enum", values });
    }
    return members.length === 1 && members[0] ? members[0] : { kind: "or", members };
  }

  private object(members: readonly TSTypeElement[]): Schema {
    const entries: Entry[] = [];
    for (const member of members) {
      const type = member.typeAnnotation?.typeAnnotation;
      const key = member.type === "TSPropertySignature" && !member.computed && member.key;
      if (!key || !type) {
        return this.refuse(member, "is not like key: type. For any key, use Record<string, T>");
      }
      entries.push({
        key: key.type === "StringLiteral" ? key.value : this.textOf(key),
        optional: member.optional === true,
        span: this.spanOf(key),
        ...this.ofKey(type),
      });
    }
    return { kind: "map", entries: distinctEntries(entries, this.scope), closed: false };
  }
}

const REST_NEEDS_MAP = "has RestOf beside what is no map, or a closed one";
const MOST_DIMENSIONS = 20;
const NOT_COVERED = "is not among the types that a manifest may use";
