// Whether a value fits a schema, where nobody asks why not. Zod has the last word on all but the common kinds.
import { partsWithin } from "./parts.js";
import { matcherOf } from "./pattern.js";
import type { MapSchema, NumberSchema, Schema, Size } from "./schema.js";
import { toJson } from "./value.js";
import { fitsZod } from "./zod.js";

type Test = (value: unknown) => boolean;

const tests = new WeakMap<Schema, Test>();

/** Generated code would be made and optimized anew for each schema. These few functions serve them all. */
export function isValid(schema: Schema, value: unknown): boolean {
  return testOf(schema)(value);
}

function testOf(schema: Schema): Test {
  let test = tests.get(schema);
  if (!test) tests.set(schema, (test = quickTestOf(schema) ?? byZod(schema)));
  return test;
}

function quickTestOf(schema: Schema): Test | undefined {
  switch (schema.kind) {
    case "any":
      return () => true;
    case "nil":
      return (value) => value === null;
    case "boolean":
      return (value) => typeof value === "boolean";
    case "string":
      return (value) =>
        typeof value === "string" &&
        (isUnbounded(schema) || hasSize(schema.byJsonSchema ? Array.from(value) : value, schema));
    case "keyword":
      return schema.qualified ? undefined : (value) => typeof value === "string";
    case "pattern": {
      const matches = matcherOf(schema.source);
      return (value) => typeof value === "string" && matches(value) === true;
    }
    case "int":
    case "double":
    case "number":
      return numberTestOf(schema);
    case "enum": {
      const values: unknown[] = schema.values.map(toJson);
      const areScalars = values.every((value) => value === null || typeof value !== "object");
      return areScalars ? (value) => values.includes(value) : undefined;
    }
    case "or": {
      const members = schema.members.map(testOf);
      return (value) => members.some((test) => test(value));
    }
    case "and": {
      const members = schema.members.map(testOf);
      return (value) => members.every((test) => test(value));
    }
    case "map":
      return mapTestOf(schema);
    case "vector":
    case "sequential":
      return listTestOf(testOf(schema.item), schema);
    case "ref": {
      let test: Test | undefined;
      return (value) => (test ??= testBehindName(schema.resolve()))(value);
    }
    default:
      return undefined;
  }
}

/** Where a schema contains itself, a value may do so too, and zod knows when to stop. */
function testBehindName(schema: Schema): Test {
  const isOfItself = (part: Schema): boolean => part.kind === "ref" && part.resolve() === schema;
  return [...partsWithin(schema)].some(isOfItself) ? byZod(schema) : testOf(schema);
}

function byZod(schema: Schema): Test {
  return (value) => fitsZod(schema, value);
}

function numberTestOf({ kind, min, max }: NumberSchema): Test {
  return (value) =>
    typeof value === "number" &&
    (kind === "int" ? Number.isSafeInteger(value) : Number.isFinite(value)) &&
    (!min || (min.exclusive ? value > min.value : value >= min.value)) &&
    (!max || (max.exclusive ? value < max.value : value <= max.value));
}

function mapTestOf({ entries, closed }: MapSchema): Test | undefined {
  // Every object seems to have a key such as `constructor`.
  if (entries.some(({ key }) => key in Object.prototype)) return undefined;
  const parts = entries.map(({ key, optional, schema }) => ({
    key,
    optional,
    test: testOf(schema),
  }));
  const declared = new Set(entries.map(({ key }) => key));
  return (value) => {
    if (typeof value !== "object" || value === null || Array.isArray(value)) return false;
    for (const { key, optional, test } of parts) {
      const item = (value as Record<string, unknown>)[key];
      if (item === undefined ? !optional && !(key in value && test(item)) : !test(item))
        return false;
    }
    if (closed) for (const key in value) if (!declared.has(key)) return false;
    return true;
  };
}

function listTestOf(test: Test, size: Size): Test {
  return (value) => {
    if (!Array.isArray(value) || !hasSize(value, size)) return false;
    for (const item of value) if (!test(item)) return false;
    return true;
  };
}

function isUnbounded({ min, max }: Size): boolean {
  return min === undefined && max === undefined;
}

function hasSize({ length }: { length: number }, { min = 0, max = Infinity }: Size): boolean {
  return length >= min && length <= max;
}
