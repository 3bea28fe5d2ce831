// The part of a value that a schema declares. Only that part crosses a border of a run or a cell.
import { isPlainObject } from "./json-equality.js";
import { plain } from "./multi.js";
import { entryOf, isBareMap, keepsOtherKeys, resolved } from "./parts.js";
import { ANY, type Schema } from "./schema.js";
import { isValid } from "./valid.js";

/** By default, whether it is valid. */
type Fits = ((schema: Schema, value: unknown) => boolean) | undefined;

const DEEPEST = 500;

/**
 * The value without the keys that the schema does not declare, at every depth. It is the same object
 * where there are none. In a union, a key stays if any member that the value `fits` declares it.
 */
export function declaredPart(schema: Schema, value: unknown, fits?: Fits): unknown {
  return isHolder(value) ? trim(schema, value, fits, 0) : value;
}

function isHolder(value: unknown): value is object {
  return typeof value === "object" && value !== null;
}

// Every value of every step comes through here, so nothing is allocated until a key is left out.
function trim(written: Schema, value: object, fits: Fits, depth: number): object {
  if (depth > DEEPEST)
    throw new RangeError(`it contains itself, or is over ${DEEPEST} levels deep`);
  const schema = settled(written, value, fits);
  if (!schema) return value;
  if (!Array.isArray(value)) return trimMap(schema, value as Record<string, unknown>, fits, depth);
  let kept: unknown[] | undefined;
  for (let at = 0; at < value.length; at++) {
    const whole: unknown = value[at];
    const item = isHolder(whole) ? trim(under(schema, at) ?? ANY, whole, fits, depth + 1) : whole;
    if (!Object.is(item, whole)) (kept ??= [...(value as unknown[])])[at] = item;
  }
  return kept ?? (value as unknown[]);
}

function trimMap(schema: Schema, map: Record<string, unknown>, fits: Fits, depth: number): object {
  // An instance, such as an ORM's row, has more to it than its own keys: a `toJSON`, for one.
  const isPlain = isPlainObject(map);
  const keys = isPlain ? Object.keys(map) : keysOfInstance(schema, map);
  const entries = schema.kind === "map" ? schema.entries : undefined;
  let kept: [string, unknown][] | undefined = isPlain ? undefined : [];
  let at = 0;
  for (const key of keys) {
    const usual = entries?.[at];
    const declared = usual?.key === key ? usual.schema : under(schema, key);
    const whole = declared && map[key];
    const item = declared && isHolder(whole) ? trim(declared, whole, fits, depth + 1) : whole;
    if (!declared || !Object.is(item, whole)) kept ??= entriesOf(map, keys.slice(0, at));
    if (item !== undefined) kept?.push([key, item]);
    at++;
  }
  return kept ? Object.fromEntries(kept) : map;
}

function entriesOf(map: Record<string, unknown>, keys: string[]): [string, unknown][] {
  return keys.map((key) => [key, map[key]]);
}

/** The maps or lists that speak of this value's parts. Undefined where it is kept as it is. */
function settled(written: Schema, value: object, fits: Fits): Schema | undefined {
  const schema = plain(written);
  switch (schema.kind) {
    case "map":
      return Array.isArray(value) || isBareMap(schema) ? undefined : schema;
    case "map-of":
      return Array.isArray(value) ? undefined : schema;
    case "vector":
    case "sequential":
    case "set":
    case "tuple":
      return Array.isArray(value) ? schema : undefined;
    case "and": {
      const members: Schema[] = [];
      for (const member of schema.members) {
        const one = settled(member, value, fits);
        if (one) members.push(one);
      }
      return members.length > 1 ? { kind: "and", members } : members[0];
    }
    case "or": {
      const possible = schema.members.filter((member) => resolved(member).kind !== "nil");
      const fitting =
        possible.length > 1 ? possible.filter((it) => (fits ?? isValid)(it, value)) : possible;
      // A value that fits none is refused, and a failure shows no more of it than a success would.
      const members =
        fitting.length > 0
          ? fitting.map((member) => settled(member, value, fits))
          : possible.flatMap((member) => settled(member, value, fits) ?? []);
      if (!members.every((member) => member !== undefined)) return undefined;
      return members.length > 1 ? { kind: "or", members } : members[0];
    }
    case "opaque":
      return schema.enforcer && settled(schema.enforcer.outlineFor(value), value, fits);
    default:
      return undefined;
  }
}

/** What a settled schema declares under a key or an index. */
function under(schema: Schema, key: string | number): Schema | undefined {
  switch (schema.kind) {
    case "map":
      // A closed map keeps another key, so that it is refused and not passed over.
      return (
        entryOf(schema, String(key))?.schema ??
        (schema.closed || keepsOtherKeys(schema) ? ANY : undefined)
      );
    case "map-of":
      return schema.value;
    case "tuple":
      return schema.items[Number(key)];
    case "and":
    case "or": {
      // Loops, since `flatMap` took half of the time here.
      const members: Schema[] = [];
      for (const member of schema.members) {
        const one = under(member, key);
        if (one) members.push(one);
      }
      return members.length > 1 ? { kind: schema.kind, members } : members[0];
    }
    default:
      return "item" in schema ? schema.item : undefined;
  }
}

/** Its own keys, and the declared ones that it has through getters. */
function keysOfInstance(schema: Schema, instance: object): string[] {
  const declared = (part: Schema): string[] => {
    if (part.kind === "map") return part.entries.map(({ key }) => key);
    return "members" in part ? part.members.flatMap(declared) : [];
  };
  const inherited = declared(schema).filter((key) => !(key in Object.prototype));
  return [...new Set([...Object.keys(instance), ...inherited])];
}
