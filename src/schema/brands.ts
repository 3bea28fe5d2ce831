// Whether a value reaches a reader under the brand that it was given. Whether it fits is another question.
import { areDisjoint } from "./fit/disjoint.js";
import { plain, type PlainSchema } from "./multi.js";
import { brandOf, childrenOf, entryOf, partsWithin, unionOf, withBrand } from "./parts.js";
import type { Schema } from "./schema.js";

export interface BrandClash {
  /** The way to the value: keys, and "[]" for any item. */
  readonly inside: readonly string[];
  /** Absent where the producer has no brand there. */
  readonly given?: string;
  readonly wanted: string;
}

const DEEPEST = 150;

/** The gravest place at which the reader wants a brand that the producer does not give. */
export function brandClash(producer: Schema, reader: Schema): BrandClash | undefined {
  if (!hasBrands(reader)) return undefined;
  const known = new Map<Schema, Map<Schema, BrandClash | undefined>>();
  let depth = 0;
  const compare: Compare = (given, wanted) => {
    const results = known.get(given) ?? new Map<Schema, BrandClash | undefined>();
    if (given === wanted || results.has(wanted) || depth > DEEPEST) return results.get(wanted);
    // Recursive schemas agree if nothing clashes before the same question comes round again.
    known.set(given, results.set(wanted, undefined));
    depth++;
    results.set(wanted, clashOf(given, wanted, compare));
    depth--;
    return results.get(wanted);
  };
  return compare(producer, reader);
}

const branded = new WeakMap<Schema, boolean>();

function hasBrands(schema: Schema): boolean {
  const answer =
    branded.get(schema) ?? [...partsWithin(schema)].some(({ brand }) => brand !== undefined);
  branded.set(schema, answer);
  return answer;
}

type Compare = (given: Schema, wanted: Schema) => BrandClash | undefined;

function clashOf(producer: Schema, reader: Schema, compare: Compare): BrandClash | undefined {
  const [givens, wanteds] = [alternativesOf(producer), alternativesOf(reader)];
  return gravest(
    givens.map((given) => {
      if (plain(given).kind === "nil") return undefined;
      const overlapping = wanteds.filter((wanted) => !areDisjoint(given, wanted));
      const takers = wanteds.length === 1 ? wanteds : overlapping;
      const clashes = takers.map((wanted) => clashOfOne(given, wanted, compare));
      // One alternative that takes the value is enough.
      return clashes.includes(undefined)
        ? undefined
        : (clashes.find((it) => !it?.given) ?? clashes[0]);
    }),
  );
}

/** The members of a union, at any depth. Each has the union's brand, if that has one. */
function alternativesOf(root: Schema): Schema[] {
  const brands = new Map([[root, brandOf(root)]]);
  const alternatives: Schema[] = [];
  for (const [written, brand] of brands) {
    const schema = plain(written);
    if (schema.kind !== "or") alternatives.push(withBrand(written, brand));
    else for (const member of schema.members) brands.set(member, brand ?? brandOf(member));
  }
  return alternatives;
}

/** All that a value is at once: the schema, and the members of an intersection at any depth. */
function facetsOf(root: Schema): Schema[] {
  const facets = new Set([root]);
  for (const facet of facets) {
    const schema = plain(facet);
    if (schema.kind === "and") for (const member of schema.members) facets.add(member);
  }
  return [...facets];
}

function clashOfOne(producer: Schema, reader: Schema, compare: Compare): BrandClash | undefined {
  const givens = facetsOf(producer);
  const brands = givens.flatMap((it) => brandOf(it) ?? []);
  return gravest(
    facetsOf(reader).flatMap((facet) => {
      if (plain(facet).kind === "or") return compare(producer, facet);
      const wanted = brandOf(facet);
      const isLacking = wanted !== undefined && !brands.includes(wanted);
      const own = isLacking ? { inside: [], given: brands[0], wanted } : undefined;
      return [own, ...clashesInside(givens, facet, compare)];
    }),
  );
}

function clashesInside(
  givens: Schema[],
  reader: Schema,
  compare: Compare,
): (BrandClash | undefined)[] {
  const under = (
    step: string,
    wanted: Schema,
    partsOf: (given: PlainSchema) => Schema | undefined,
  ): BrandClash | undefined => {
    const [first, ...more] = givens.flatMap((given) => partWithin(given, partsOf) ?? []);
    const clash = first && compare(more.length > 0 ? bothOf(first, more) : first, wanted);
    return clash && { ...clash, inside: [step, ...clash.inside] };
  };
  const wanted = plain(reader);
  switch (wanted.kind) {
    case "map":
      return wanted.entries.map(({ key, schema }) => under(key, schema, (it) => valueOf(it, key)));
    case "map-of":
      return [
        under("(a key)", wanted.key, (it) => (it.kind === "map-of" ? it.key : undefined)),
        under("[]", wanted.value, valueOf),
      ];
    case "tuple":
      return wanted.items.map((item, at) => under(`[${at}]`, item, (it) => itemOf(it, at)));
    default:
      return "item" in wanted ? [under("[]", wanted.item, itemOf)] : [];
  }
}

function partWithin(
  given: Schema,
  partOf: (given: PlainSchema) => Schema | undefined,
): Schema | undefined {
  const parts = alternativesOf(given).flatMap((it) => partOf(plain(it)) ?? []);
  return parts.length > 0 ? unionOf(parts) : undefined;
}

function bothOf(first: Schema, more: Schema[]): Schema {
  return { kind: "and", members: [first, ...more] };
}

/** What a map has under this key, or under any. */
function valueOf(schema: PlainSchema, key?: string): Schema | undefined {
  if (schema.kind === "map-of") return schema.value;
  if (schema.kind !== "map") return undefined;
  return key === undefined ? unionOf(childrenOf(schema)) : entryOf(schema, key)?.schema;
}

/** What a list has at this place, or at any. */
function itemOf(schema: PlainSchema, at?: number): Schema | undefined {
  if (schema.kind === "tuple") return at === undefined ? unionOf(schema.items) : schema.items[at];
  return "item" in schema ? schema.item : undefined;
}

function gravest(clashes: readonly (BrandClash | undefined)[]): BrandClash | undefined {
  return clashes.find((it) => it?.given !== undefined) ?? clashes.find(Boolean);
}
