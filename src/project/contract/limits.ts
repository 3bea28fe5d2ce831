import { jsonSchemaIn } from "../../schema/json-schema/keywords.js";
import { entryOf, writtenOut } from "../../schema/parts.js";
import { printSchema } from "../../schema/print.js";
import type { MapSchema, RefSchema, Schema } from "../../schema/schema.js";
import { describeType } from "../../schema/short/print.js";
import { isEdn } from "../../syntax/spelling.js";
import { code } from "../../system/markdown.js";
import type { ProjectCell } from "../cells.js";
import { typeNamesOf } from "./types.js";

/** What a schema says of the value at a path, beyond its TypeScript type. */
interface Limit {
  readonly path: string;
  readonly text: string;
}

interface Walk {
  /** The names that were followed to this place. */
  readonly entered: ReadonlySet<Schema>;
  /** The names that are not followed, since they have lines of their own. */
  readonly declared: ReadonlyMap<RefSchema, string>;
  /** For what only the schema itself can say. */
  readonly quote: (schema: Schema) => string;
}

/** A named schema's limits stand at its name, and paths that share a limit share a line. */
export function limitsOf(cell: ProjectCell): string[] {
  const declared = typeNamesOf(cell);
  const quote = isEdn(cell.contracts[0].step.cell.span) ? quotedAsMalli : quotedAsType;
  const walk = { entered: new Set<Schema>(), declared, quote };
  const sides = sidesOf(cell).map(({ name, schema }) => {
    return { name, schema, limits: limitsIn(schema, "", walk) };
  });
  // A path needs its side only where another side has that key without that limit.
  const own = sides.flatMap(({ name, schema, limits }) =>
    limits.map(({ path, text }) => {
      const key = schema.entries.findLast((entry) => startsWithKey(path, entry.key))?.key ?? "";
      const holdsEverywhere = sides.every(
        (other) =>
          !entryOf(other.schema, key) ||
          other.limits.some((it) => it.path === path && it.text === text),
      );
      if (path === "") return { path: name, text };
      return { path: holdsEverywhere ? path : `${name}.${path}`, text };
    }),
  );
  const targets = new Map([...declared].map(([ref, name]) => [name, ref.resolve()]));
  const named = [...targets].flatMap(([name, target]) => limitsIn(target, name, walk));
  const paths = new Map<string, Set<string>>();
  for (const { path, text } of [...own, ...named])
    paths.set(text, (paths.get(text) ?? new Set<string>()).add(code(path)));
  return [...paths].map(([text, all]) => {
    return `${all.size > 1 ? "Each of " : ""}${[...all].join(", ")} ${text}.`;
  });
}

function sidesOf({ contracts }: ProjectCell): { name: string; schema: MapSchema }[] {
  return contracts.flatMap(({ step, routing: { outcomes } }) => [
    { name: "Input", schema: step.cell.input },
    ...outcomes.map(({ label, schema }) => {
      return { name: outcomes.length > 1 ? `Output(${label ?? ""})` : "Output", schema };
    }),
  ]);
}

function startsWithKey(path: string, key: string): boolean {
  return path === key || path.startsWith(`${key}.`) || path.startsWith(`${key}[`);
}

function limitsIn(schema: Schema, path: string, walk: Walk): Limit[] {
  const { entered, declared, quote } = walk;
  const below = (part: Schema, step = ""): Limit[] => limitsIn(part, path + step, walk);
  const is = (text: string | undefined): Limit[] => (text ? [{ path, text }] : []);
  switch (schema.kind) {
    case "map":
      return [
        ...is(schema.closed && path !== "" ? "has no other keys" : undefined),
        ...is(
          schema.open === "marked" && path !== "" ? "keeps any other keys that it has" : undefined,
        ),
        ...is(schema.restOf && restInWords(schema.restOf)),
        ...schema.entries.flatMap((entry) => below(entry.schema, `${path && "."}${entry.key}`)),
      ];
    case "ref": {
      const target = schema.resolve();
      if (declared.has(schema) || entered.has(target)) return [];
      return limitsIn(target, path, { ...walk, entered: new Set([...entered, target]) });
    }
    case "vector":
    case "sequential":
    case "set":
      return [
        ...is(sizeOf(schema, "items")),
        ...is(schema.kind === "set" ? "has no repeats" : undefined),
        ...below(schema.item, "[]"),
      ];
    case "map-of":
      return [
        ...is(sizeOf(schema, "entries")),
        ...is(keysInWords(schema.key, quote)),
        ...below(schema.value, "[key]"),
      ];
    case "tuple":
      return schema.items.flatMap((item, index) => below(item, `[${index}]`));
    case "multi":
      return schema.branches.flatMap((branch) => below(branch.schema));
    case "and":
      return schema.members.flatMap((member) => below(member));
    case "or": {
      const members = schema.members.filter(({ kind }) => kind !== "nil");
      const limits = members.flatMap((member) => below(member));
      return members.length > 1 && limits.length > 0 ? is(quote(schema)) : limits;
    }
    case "not":
      // No type declares a name that stands only here.
      return is(quote(writtenOut(schema)));
    case "opaque":
      return is(quote(schema));
    default:
      return is(limitOfValue(schema));
  }
}

/** TypeScript has them as any string. */
function keysInWords(key: Schema, quote: Walk["quote"]): string | undefined {
  const isAnyText = [":string", ":keyword", ":any"].includes(printSchema(key));
  return isAnyText ? undefined : `has keys of which each ${quote(writtenOut(key))}`;
}

function restInWords(path: readonly string[]): string {
  const source = `one map in the input's ${code(path.join("."))}`;
  return `also has every other key of ${source}, unchanged. The types do not show those keys, so spread it: ${code("{ ...row, changed }")}`;
}

function limitOfValue(schema: Schema): string | undefined {
  switch (schema.kind) {
    case "string":
      return sizeOf(schema, "characters");
    case "pattern":
      return `matches ${code(`/${schema.source}/`)}`;
    case "keyword":
      return `is a short name such as "${schema.qualified ? "area/" : ""}some-name", with no colon`;
    case "uuid":
      return "is a UUID";
    case "inst":
      return schema.asDate ? undefined : "is a time in ISO 8601";
    case "int":
    case "double":
    case "number": {
      const { kind, min, max } = schema;
      const parts = [
        kind === "int" && "a whole number",
        min && `${min.exclusive ? "above" : "at least"} ${min.value}`,
        max && `${max.exclusive ? "below" : "at most"} ${max.value}`,
      ].filter((part) => typeof part === "string");
      return parts.length > 0 ? `is ${parts.join(", ")}` : undefined;
    }
    default:
      return undefined;
  }
}

function sizeOf({ min, max }: { min?: number; max?: number }, units: string): string | undefined {
  const unit = (max ?? min) === 1 ? units.replace(/ies$/, "y").replace(/s$/, "") : units;
  if (min === undefined) return max === undefined ? undefined : `has at most ${max} ${unit}`;
  if (max === undefined) return `has at least ${min} ${unit}`;
  return `has ${min === max ? min : `${min} to ${max}`} ${unit}`;
}

function quotedAsMalli(schema: Schema): string {
  const json = schema.kind === "opaque" ? jsonSchemaIn(schema.text) : undefined;
  if (json !== undefined) return `keeps to the JSON Schema ${code(json)}`;
  return `keeps to the Malli schema ${code(printSchema(schema))}`;
}

function quotedAsType(schema: Schema): string {
  if (schema.kind === "opaque" && jsonSchemaIn(schema.text) !== undefined)
    return quotedAsMalli(schema);
  return `keeps to the type ${code(describeType(schema))}`;
}
