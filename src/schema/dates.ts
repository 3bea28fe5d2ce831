// The data of a run has an instant as text, so that it can be saved and sent. Code may give a `Date`
// for any instant, and gets one where the schema says `Date`.
import { isDate } from "./date-paths.js";
import { isPlainObject } from "./json-equality.js";
import { plain } from "./multi.js";
import { entryOf, partsWithin } from "./parts.js";
import type { Entry, Schema } from "./schema.js";
import { isValid } from "./valid.js";
import { isInstant, timeOf } from "./zod.js";

type Instant = Schema & { kind: "inst" };

interface Conversion {
  /** Whether each schema has anything to convert. Most have nothing, and then cost one look-up. */
  readonly applies: WeakMap<Schema, boolean>;
  readonly isWanted: (instant: Instant) => boolean;
  readonly convert: (value: unknown, instant: Instant) => unknown;
  /** The value as data, from the value before and after. */
  readonly asData: (before: unknown, after: unknown) => unknown;
}

const DEEPEST = 500;

const TO_TEXT: Conversion = {
  applies: new WeakMap(),
  isWanted: () => true,
  convert(value, { asDate }) {
    // What passes through a Date comes back in this spelling, and rules must find it equal.
    const date = asDate ? dateOf(value) : value;
    return isDate(date) && !Number.isNaN(+date) ? date.toISOString() : value;
  },
  asData: (_, after) => after,
};

const TO_DATE: Conversion = {
  applies: new WeakMap(),
  isWanted: ({ asDate }) => asDate === true,
  convert: dateOf,
  asData: (before) => before,
};

const TO_MOMENT: Conversion = { ...TO_DATE, applies: new WeakMap(), isWanted: () => true };

function dateOf(value: unknown): unknown {
  return typeof value === "string" && isInstant(value) ? new Date(timeOf(value)) : value;
}

/** The value with text for each `Date` that stands for an instant. The value itself is not changed. */
export function withoutDates<Value>(schema: Schema, value: Value): Value {
  return converted(schema, value, TO_TEXT, 0) as Value;
}

/** Valid data as code gets it. The data itself is not changed. */
export function withDates<Value>(schema: Schema, data: Value): Value {
  return converted(schema, data, TO_DATE, 0) as Value;
}

/** For comparing: a `Date` for every instant, however it is spelt. */
export function withMoments(schema: Schema, data: unknown): unknown {
  return converted(schema, data, TO_MOMENT, 0);
}

export function hasDates(schema: Schema): boolean {
  return applies(schema, TO_DATE);
}

function converted(written: Schema, value: unknown, how: Conversion, depth: number): unknown {
  if (!applies(written, how) || value === null || depth > DEEPEST) return value;
  const inner = (schema: Schema | undefined, part: unknown): unknown =>
    schema ? converted(schema, part, how, depth + 1) : part;
  const schema = plain(written);
  switch (schema.kind) {
    case "inst":
      return how.convert(value, schema);
    case "and":
      return schema.members.reduce<unknown>((part, member) => inner(member, part), value);
    case "or": {
      const [only, another] = schema.members.filter(({ kind }) => kind !== "nil");
      if (!another) return inner(only, value);
      for (const member of schema.members) {
        const result = inner(member, value);
        if (isValid(member, how.asData(value, result))) return result;
      }
      return value;
    }
    case "map":
      return withValues(value, schema.entries, (key, part) =>
        inner(entryOf(schema, key)?.schema, part),
      );
    case "map-of":
      return withValues(value, [], (_, part) => inner(schema.value, part));
    default: {
      if (!Array.isArray(value)) return value;
      const item = "item" in schema ? schema.item : undefined;
      const items = value.map((part, at) =>
        inner(schema.kind === "tuple" ? schema.items[at] : item, part),
      );
      return items.some((part, at) => part !== value[at]) ? items : value;
    }
  }
}

/** An instance, such as an ORM's row, may have its `declared` keys through getters. */
function withValues(
  map: unknown,
  declared: readonly Entry[],
  change: (key: string, value: unknown) => unknown,
): unknown {
  if (typeof map !== "object" || map === null || Array.isArray(map)) return map;
  const inherited = isPlainObject(map)
    ? []
    : declared.filter(({ key }) => !(key in Object.prototype));
  const keys = new Set([...Object.keys(map), ...inherited.map(({ key }) => key)]);
  const before = [...keys].map((key): [string, unknown] => [key, Reflect.get(map, key)]);
  const after = before.map(([key, value]) => [key, change(key, value)] as const);
  const isSame = after.every(([, value], at) => Object.is(value, before[at]?.[1]));
  return isSame ? map : Object.fromEntries(after.filter(([, value]) => value !== undefined));
}

function applies(schema: Schema, { applies, isWanted }: Conversion): boolean {
  let known = applies.get(schema);
  if (known === undefined) {
    known = [...partsWithin(schema)].some((part) => part.kind === "inst" && isWanted(part));
    applies.set(schema, known);
  }
  return known;
}
