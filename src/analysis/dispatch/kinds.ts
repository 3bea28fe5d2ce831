/** Sets of values as a run holds them, each of one sort, so that an operator treats them alike. */
import { keyOf } from "../../manifest/operations.js";
import { commonNumbers, hasSize, isWithin } from "../../schema/bounds.js";
import { mergeMaps } from "../../schema/merge.js";
import { plain } from "../../schema/multi.js";
import { keepsOtherKeys, listedValues } from "../../schema/parts.js";
import {
  ANY,
  EMPTY_MAP,
  NIL,
  type MapSchema,
  type NumberSchema,
  type Schema,
  type Size,
} from "../../schema/schema.js";
import { toJson, type Value } from "../../schema/value.js";

export type Scalar = null | boolean | number | string;

export type Kind =
  /** Undefined stands for a key that is absent. */
  | { readonly sort: "known"; readonly value: Scalar | undefined }
  | { readonly sort: "number"; readonly range: NumberSchema }
  | { readonly sort: "string"; readonly size: Size }
  | {
      readonly sort: "list";
      readonly size: Size;
      readonly items: readonly Schema[];
      readonly isTuple?: true;
    }
  /** `others` is the schema of the keys that it does not declare, where it may have any. */
  | {
      readonly sort: "map";
      readonly size: Size;
      readonly keys: MapSchema;
      readonly others?: Schema;
    };

export const ABSENT_KIND: Kind = { sort: "known", value: undefined };

const BOOLEANS = [true, false].map((value): Kind => ({ sort: "known", value }));
const EVERY_KIND: readonly Kind[] = [
  { sort: "known", value: null },
  ...BOOLEANS,
  { sort: "number", range: { kind: "number" } },
  { sort: "string", size: {} },
  { sort: "list", size: {}, items: [ANY] },
  { sort: "map", size: {}, keys: EMPTY_MAP, others: ANY },
];

const MOST_KINDS = 20_000;
const known = new WeakMap<Schema, readonly Kind[]>();

/** Together these hold every value of the schema, and perhaps more. */
export function kindsOf(schema: Schema): readonly Kind[] {
  const earlier = known.get(schema);
  if (earlier) return earlier;
  // A name may lead back to itself through a union.
  known.set(schema, EVERY_KIND);
  const kinds = [...new Set(findKinds(schema))];
  if (kinds.length <= MOST_KINDS) known.set(schema, kinds);
  return kindsOf(schema);
}

function findKinds(written: Schema): readonly Kind[] {
  const schema = plain(written);
  switch (schema.kind) {
    case "nil":
    case "boolean":
    case "enum":
      return listedValues(schema)?.map(kindOfValue) ?? [];
    case "int":
    case "double":
    case "number":
      return [
        { sort: "number", range: schema.kind === "int" ? schema : { ...schema, kind: "number" } },
      ];
    case "string":
      // A code point may count as two.
      return [
        {
          sort: "string",
          size: { min: schema.min, max: schema.max && schema.max * (schema.byJsonSchema ? 2 : 1) },
        },
      ];
    case "keyword":
    case "symbol":
    case "pattern":
      return [{ sort: "string", size: {} }];
    case "uuid":
    case "inst":
      return [{ sort: "string", size: { min: 1 } }];
    case "vector":
    case "sequential":
    case "set":
      return [{ sort: "list", size: schema, items: [schema.item] }];
    case "tuple": {
      const { items } = schema;
      return [
        { sort: "list", size: { min: items.length, max: items.length }, items, isTuple: true },
      ];
    }
    case "map": {
      const min = schema.entries.filter(({ optional }) => !optional).length;
      return [
        {
          sort: "map",
          size: { min },
          keys: schema,
          others: keepsOtherKeys(schema) ? ANY : undefined,
        },
      ];
    }
    case "map-of":
      return [{ sort: "map", size: schema, keys: EMPTY_MAP, others: schema.value }];
    case "or":
      return schema.members.flatMap(kindsOf);
    case "and":
      return schema.members.map(kindsOf).reduce((all, kinds) => {
        if (all.length * kinds.length > MOST_KINDS) return all;
        return all.flatMap((one) => kinds.flatMap((other) => common(one, other) ?? []));
      }, EVERY_KIND);
    case "not": {
      const refused = listedValues(plain(schema.schema))?.map(toJson) ?? [];
      return EVERY_KIND.filter((it) => it.sort !== "known" || !refused.includes(it.value ?? null));
    }
    default:
      return EVERY_KIND;
  }
}

export function kindOfValue(value: Value): Kind {
  const only = (item: Value): Schema => ({ kind: "enum", values: [item] });
  if (value.kind === "nil") return { sort: "known", value: null };
  if ("value" in value) return { sort: "known", value: value.value };
  const { length } = "items" in value ? value.items : value.entries;
  const size = { min: length, max: length };
  if ("items" in value) {
    const items = length > 0 ? value.items.map(only) : [NIL];
    return { sort: "list", size, items, ...(value.kind !== "set" && { isTuple: true }) };
  }
  const entries = value.entries.map(([key, item]) => {
    return { key: keyOf(toJson(key)), optional: false, schema: only(item) };
  });
  return { sort: "map", size, keys: { ...EMPTY_MAP, entries } };
}

/** Holds all that is in both. */
function common(one: Kind, other: Kind): Kind | undefined {
  if (one.sort === "known") return mayBe(other, one.value) ? one : undefined;
  if (other.sort === "known") return common(other, one);
  if (one.sort !== other.sort) return undefined;
  if (EVERY_KIND.includes(one)) return other;
  if (EVERY_KIND.includes(other)) return one;
  if (one.sort === "number" && other.sort === "number") return within(one.range, other.range);
  if (one.sort !== "map" || other.sort !== "map") return one;
  return { ...one, keys: mergeMaps([one.keys, other.keys]), others: one.others ?? other.others };
}

export function mayBe(kind: Kind, value: Scalar | undefined): boolean {
  if (kind.sort === "known") return kind.value === value;
  if (kind.sort === "string") return typeof value === "string" && hasSize(value.length, kind.size);
  if (kind.sort !== "number" || typeof value !== "number") return false;
  return isWithin(value, kind.range) && (kind.range.kind !== "int" || Number.isInteger(value));
}

/** The numbers of a range that are also in another; undefined where there are none. */
export function within(range: NumberSchema, other: NumberSchema): Kind | undefined {
  const both = commonNumbers(range, other) ?? range;
  const { min, max } = both;
  let [least, most] = [min?.value ?? -Infinity, max?.value ?? Infinity];
  if (both.kind === "int") {
    least = min?.exclusive ? Math.floor(least) + 1 : Math.ceil(least);
    most = max?.exclusive ? Math.ceil(most) - 1 : Math.floor(most);
  }
  if (least < most) return { sort: "number", range: both };
  return least === most && isWithin(least, both) ? { sort: "known", value: least } : undefined;
}

/** The numbers from `least` to `most`, either of which may be infinite. */
export function between(least: number, most: number, isInt: boolean): Kind {
  if (least === most && Number.isFinite(least)) return { sort: "known", value: least };
  const [min, max] = [least, most].map((value) =>
    Number.isFinite(value) ? { value, exclusive: false } : undefined,
  );
  return { sort: "number", range: { kind: isInt ? "int" : "number", min, max } };
}

interface Span {
  readonly least: number;
  readonly most: number;
  readonly isInt: boolean;
}

/** What arithmetic on numbers of these kinds may give. */
export function resultOf(operator: string, operands: readonly Kind[]): Kind {
  const spans = operands.map(spanOf);
  const [first = spanOf(ABSENT_KIND), second] = spans;
  const [leasts, mosts] = [spans.map((it) => it.least), spans.map((it) => it.most)];
  const isInt = spans.every((it) => it.isInt);
  const sum = (all: number[]): number => all.reduce((a, b) => a + b, 0);
  switch (operator) {
    case "+":
      return between(sum(leasts), sum(mosts), isInt);
    case "min":
    case "max":
      return between(Math[operator](...leasts), Math[operator](...mosts), isInt);
    case "abs":
      return between(Math.max(0, first.least), Infinity, isInt);
    case "*":
      return between(
        leasts.every((it) => it >= 0) ? leasts.reduce((a, b) => a * b) : -Infinity,
        Infinity,
        isInt,
      );
    case "rem": {
      const most = second ? Math.max(second.most, -second.least) - Number(isInt) : Infinity;
      return between(first.least >= 0 ? 0 : -most, most, isInt);
    }
    case "round":
    case "floor":
    case "ceil":
      return between(Math[operator](first.least), Math[operator](first.most), true);
    default:
      return between(-Infinity, Infinity, isInt && operator === "-");
  }
}

function spanOf(kind: Kind): Span {
  if (kind.sort === "known" && typeof kind.value === "number") {
    return { least: kind.value, most: kind.value, isInt: Number.isInteger(kind.value) };
  }
  const {
    min,
    max,
    kind: sort,
  }: NumberSchema = kind.sort === "number" ? kind.range : { kind: "number" };
  const least = min?.exclusive && sort === "int" ? Math.floor(min.value) + 1 : min?.value;
  return { least: least ?? -Infinity, most: max?.value ?? Infinity, isInt: sort === "int" };
}
