/** Data to try on predicates, so that a doubt about them can be shown with a value. */
import { keyOf } from "../../manifest/operations.js";
import { everyPartOf, type Predicate } from "../../manifest/predicate.js";
import { accepts, identityOf } from "../../schema/accepts.js";
import { isNumberSchema } from "../../schema/bounds.js";
import {
  collectionOfSize,
  numbersNear,
  sampleOf,
  samplesOf,
  textOfLength,
  tupleWith,
} from "../../schema/fit/samples.js";
import { plain } from "../../schema/multi.js";
import { keepsOtherKeys } from "../../schema/parts.js";
import { ANY, type MapSchema, type Schema } from "../../schema/schema.js";
import { toJson, type Value } from "../../schema/value.js";

const MOST_TRIED = 2000;
const MOST_OF_A_PART = 60;
const MOST_PARTS = 500;
const DEEPEST = 6;

/** Maps that fit, the plainest first. They vary in the keys and near the values that are named. */
export function dataToTry(predicates: readonly Predicate[], data: MapSchema): Value[] {
  const named = predicates
    .flatMap(({ body }) => everyPartOf(body))
    .flatMap((part) => (part.kind === "get" ? part.key : part.kind === "literal" ? part.value : []))
    .flatMap((value) => ("items" in value ? value.items : value));
  const names = new Set(named.map((value) => keyOf(toJson(value))));
  const marks = [...named.map(toJson).filter((it) => typeof it === "number"), 0];
  const sizes = [...new Set(marks.flatMap((it) => [it - 1, it, it + 1]))].filter(
    (it) => it >= 0 && it <= 200,
  );
  let parts = 0;

  function valuesOf(written: Schema, depth: number): Value[] {
    if (depth > DEEPEST || ++parts > MOST_PARTS) return samplesOf(written, 1);
    const all = candidates(written, depth + 1).filter((it) => it !== undefined);
    const distinct = new Map(all.map((it) => [identityOf(it), it]));
    return [...distinct.values()].filter(
      (it) => accepts(written, it, { intAsDouble: true }) === true,
    );
  }

  function candidates(written: Schema, depth: number): (Value | undefined)[] {
    const schema = plain(written);
    if (isNumberSchema(schema)) return numbersNear(schema, marks);
    switch (schema.kind) {
      case "enum":
        return [...schema.values];
      case "or":
      case "and":
        return schema.members.flatMap((member) => valuesOf(member, depth));
      case "map":
        return mapsOf(schema, depth, MOST_OF_A_PART);
      case "tuple":
        return schema.items.flatMap((item, at) =>
          valuesOf(item, depth).map((it) => tupleWith(schema.items, at, it)),
        );
      case "vector":
      case "sequential":
      case "set":
        return [
          ...sizes.map((size) => collectionOfSize(schema, size)),
          ...valuesOf(schema.item, depth).map((it) =>
            collectionOfSize(schema, Math.max(1, schema.min ?? 0), it),
          ),
        ];
      default: {
        const texts = [...names].flatMap((value) =>
          (["string", "keyword"] as const).map((kind) => ({ kind, value })),
        );
        const inside =
          schema.kind === "any" && depth < 3
            ? mapsOf({ kind: "map", entries: [], closed: false }, depth, 10)
            : [];
        return [
          ...samplesOf(schema, 8),
          ...texts,
          ...sizes.map((size) => textOfLength(size)),
          ...inside,
        ];
      }
    }
  }

  function mapsOf(map: MapSchema, depth: number, most: number): Value[] {
    const others =
      depth > 0 && keepsOtherKeys(map)
        ? [...names].filter((key) => !map.entries.some((it) => it.key === key))
        : [];
    const entries = [
      ...map.entries,
      ...others.map((key) => ({ key, optional: true, schema: ANY })),
    ];
    const choices = entries.map(({ key, optional, schema }) => {
      const values =
        depth === 0 || names.has(key)
          ? valuesOf(schema, depth)
          : optional
            ? []
            : [sampleOf(schema)];
      const pairs = values.flatMap((value) =>
        value ? [[[{ kind: "keyword", value: key }, value] as const]] : [],
      );
      return optional ? [[], ...pairs] : pairs;
    });
    return combinations(choices, most).map((chosen) => ({ kind: "map", entries: chosen.flat() }));
  }

  return mapsOf(data, 0, MOST_TRIED);
}

/** One of each list: in all ways if they are few, and otherwise in ways that a fixed sequence picks. */
export function combinations<Item>(lists: readonly (readonly Item[])[], most: number): Item[][] {
  const count = lists.reduce((product, { length }) => product * length, 1);
  let state = 1;
  return Array.from({ length: Math.min(count || 0, most) }, (_, number) => {
    let rest = number;
    return lists.flatMap((list) => {
      state = (state * 48_271) % 0x7fffffff;
      const at = (count <= most || number === 0 ? rest : state) % list.length;
      rest = Math.floor(rest / list.length);
      return list.slice(at, at + 1);
    });
  });
}
