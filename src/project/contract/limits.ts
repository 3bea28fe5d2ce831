import { jsonSchemaIn } from "../../schema/json-schema/keywords.js";
import { printSchema } from "../../schema/print.js";
import type { Schema } from "../../schema/schema.js";
import { bullets, code } from "../../system/markdown.js";
import type { ProjectCell } from "../cells.js";

/** The parts of a contract that say more than their TypeScript types can. */
export function limitsOf({ contracts }: ProjectCell): string[] {
  const schemas = contracts.flatMap(({ step, routing }) => [
    step.cell.input,
    ...routing.outcomes.map(({ schema }) => schema),
  ]);
  const limits = new Set(schemas.flatMap((schema) => limitsIn(schema, "", new Set())));
  if (limits.size === 0) return [];
  return ["The data is checked more closely than these types show:", bullets([...limits])];
}

function limitsIn(schema: Schema, path: string, entered: Set<Schema>): string[] {
  const below = (part: Schema, step = ""): string[] => limitsIn(part, path + step, entered);
  const is = (text: string | undefined): string[] => (text ? [`${code(path)} ${text}.`] : []);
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
      return entered.has(target) ? [] : limitsIn(target, path, new Set([...entered, target]));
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
      return [...is(sizeOf(schema, "entries")), ...below(schema.value, "[key]")];
    case "tuple":
      return schema.items.flatMap((item, index) => below(item, `[${index}]`));
    case "multi":
      return schema.branches.flatMap((branch) => below(branch.schema));
    case "and":
      return schema.members.flatMap((member) => below(member));
    case "or": {
      const members = schema.members.filter(({ kind }) => kind !== "nil");
      const limits = members.flatMap((member) => below(member));
      return members.length > 1 && limits.length > 0 ? is(asMalli(schema)) : limits;
    }
    default:
      return is(limitOfValue(schema));
  }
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
    case "not":
    case "opaque":
      return asMalli(schema);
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

function asMalli(schema: Schema): string {
  const json = schema.kind === "opaque" ? jsonSchemaIn(schema.text) : undefined;
  if (json !== undefined) return `keeps to the JSON Schema ${code(json)}`;
  return `keeps to the Malli schema ${code(printSchema(schema))}`;
}
