import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { manifestJsonSchema } from "../src/manifest/json-schema.js";
import { settingsSchema } from "../src/project/settings.js";

const JUDGING = ["type", "enum", "examples", "required", "minimum", "minItems", "maxItems"];
const TABLES = ["definitions", "properties", "patternProperties"];

/** The JSON Schemas that ship for editors. package.json says which files each is for. */
export function writeJsonSchemas(folder: string): void {
  const settings = {
    title: "Mycelium settings",
    allowComments: true,
    allowTrailingCommas: true,
    ...z.toJSONSchema(settingsSchema, { io: "input", target: "draft-7" }),
  };
  mkdirSync(folder, { recursive: true });
  const manifest = manifestJsonSchema();
  const schemas = {
    manifest,
    "manifest-hints": hintsOf(manifest),
    settings,
    "settings-hints": offersOf(settings),
  };
  for (const [name, schema] of Object.entries(schemas)) {
    writeFileSync(join(folder, `${name}.json`), `${JSON.stringify(schema, undefined, 2)}\n`);
  }
}

/**
 * The schema with only its descriptions left. The language server checks and completes manifests, so
 * beside it the whole schema would have an editor report each mistake and offer each key twice.
 */
function hintsOf(schema: unknown): unknown {
  if (Array.isArray(schema)) return schema.map(hintsOf);
  if (typeof schema !== "object" || schema === null) return schema;
  const kept = Object.entries(schema).flatMap(([key, value]: [string, unknown]) => {
    if (JUDGING.includes(key) || value === false) return [];
    if (key === "if") return [[key, value] as const];
    if (!TABLES.includes(key)) return [[key, hintsOf(value)] as const];
    const rows = Object.entries(value as object).map(([name, row]) => {
      return [name, { ...(hintsOf(row) as object), doNotSuggest: true }] as const;
    });
    return [[key, Object.fromEntries(rows)] as const];
  });
  return Object.fromEntries(kept);
}

/** The schema with what an editor completes and explains by. The language server reports the mistakes. */
function offersOf(schema: z.core.JSONSchema._JSONSchema): object {
  if (typeof schema !== "object") return {};
  const { title, description, properties, propertyNames, additionalProperties, items } = schema;
  const named = typeof propertyNames === "object" ? (propertyNames.enum ?? []) : [];
  const rows = [
    ...Object.entries(properties ?? {}),
    ...named.map((name) => [String(name), additionalProperties ?? {}] as const),
  ];
  const empty = { object: [{}], array: [[]], boolean: [true, false] }[String(schema.type)];
  return {
    title,
    description,
    default: schema.default,
    examples: schema.enum ?? empty,
    allowComments: schema.allowComments,
    allowTrailingCommas: schema.allowTrailingCommas,
    anyOf: schema.anyOf?.map(offersOf),
    items: items && !Array.isArray(items) ? offersOf(items) : undefined,
    additionalProperties: additionalProperties ? offersOf(additionalProperties) : undefined,
    properties:
      rows.length > 0
        ? Object.fromEntries(rows.map(([name, row]) => [name, offersOf(row)]))
        : undefined,
  };
}
