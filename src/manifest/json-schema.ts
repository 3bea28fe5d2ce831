import type { JsonObject } from "../schema/value.js";
import {
  CELL,
  CONTRACT_TABLE,
  FRAGMENT,
  LONE_CELL,
  WORKFLOW,
  type Kind,
  type Shape,
} from "./grammar.js";

const ref = (name: string): JsonObject => ({ $ref: `#/definitions/${name}` });
const having = (key: string): JsonObject => ({ type: "object", required: [key] });
const typed = (type: string): JsonObject => ({ type: [type, "null"] });

/** The JSON Schema of a workflow, a fragment or a contract file, for editors to complete keys by. */
export function manifestJsonSchema(): JsonObject {
  return {
    $schema: "http://json-schema.org/draft-07/schema#",
    title: "Mycelium manifest",
    allowComments: true,
    allowTrailingCommas: true,
    // Other tools' files match none of these, and so are left alone.
    allOf: [
      when({ allOf: [having("cells"), having("entry")] }, ref("fragment")),
      when({ allOf: [hasTable("cells"), { not: having("entry") }] }, ref("workflow")),
      when(
        { type: "array", contains: isCell() },
        {
          type: "array",
          items: when({ not: { anyOf: [having("schemas"), having("samples")] } }, ref("cell")),
        },
      ),
      when({ allOf: [isCell(), { not: having("cells") }] }, fieldsOf(LONE_CELL)),
      when(onlySharesSchemas(), fieldsOf(CONTRACT_TABLE)),
    ],
    definitions: {
      workflow: fieldsOf(WORKFLOW),
      fragment: fieldsOf(FRAGMENT),
      cell: fieldsOf(CELL),
      schema: {
        description:
          "A map of keys, a TypeScript type in a string, or JSON Schema under $jsonSchema.",
        type: ["object", "string", "number", "boolean", "null"],
        examples: ["string", "int", "number", "boolean", "string[]", "unknown"],
        if: having("$schema"),
        else: {
          properties: {
            $jsonSchema: { type: ["object", "boolean"], description: "A JSON Schema." },
            $from: {
              type: "string",
              description: "A type or a validator that the project exports: src/tasks.ts#Task.",
            },
            $doc: { type: "string", description: "What this map stands for." },
            $closed: { type: "boolean", description: "Whether other keys are refused." },
            $open: {
              type: "boolean",
              description: "Whether other keys are kept. By default they are left out.",
            },
            $restOf: {
              type: ["string", "array"],
              description:
                "In a cell's output: the key of its input whose maps' other keys go along.",
            },
          },
          additionalProperties: ref("schema"),
        },
      },
    },
  };
}

function when(condition: JsonObject, then: JsonObject): JsonObject {
  return { if: condition, then };
}

function hasTable(key: string): JsonObject {
  return { ...having(key), properties: { [key]: { type: "object" } } };
}

function onlySharesSchemas(): JsonObject {
  return {
    ...hasTable("schemas"),
    propertyNames: { enum: ["schemas", "samples", "doc", "$schema"] },
  };
}

function isCell(): JsonObject {
  const schema = { anyOf: [having("input"), having("output")] };
  return { type: "object", required: ["id", "schema"], properties: { schema } };
}

const PREDICATE = { type: ["string", "boolean"], description: "JavaScript about data." };

const KINDS: Record<Kind, JsonObject> = {
  name: typed("string"),
  text: typed("string"),
  number: { ...typed("number"), minimum: 0 },
  boolean: typed("boolean"),
  data: {},
  schema: { allOf: [ref("schema")] },
  output: {
    allOf: [ref("schema")],
    properties: { "per-transition": { type: "object", description: "A schema for each outcome." } },
  },
  predicate: PREDICATE,
  given: { ...PREDICATE, description: "JavaScript about input." },
  ensures: { ...PREDICATE, description: "JavaScript about input, output and transition." },
  dispatches: {
    type: ["object", "array", "null"],
    additionalProperties: PREDICATE,
    items: { type: "array", items: [{ type: "string" }, PREDICATE], minItems: 2, maxItems: 2 },
  },
};

function schemaOf(shape: Shape): JsonObject {
  const { kind, choices, item } = shape;
  if (kind === "data" || kind === "dispatches") return KINDS[kind];
  if (item) return { ...typed("array"), items: schemaOf(item) };
  const map = mapOf(shape);
  const other = choices ? { enum: [...choices] } : kind && KINDS[kind];
  return map && other ? eitherOf(map, other) : { ...map, ...other };
}

function eitherOf(map: JsonObject, other: JsonObject): JsonObject {
  return { ...when({ type: "object" }, map), else: other };
}

function mapOf(shape: Shape): JsonObject | undefined {
  const { title, fields, table, group } = shape;
  if (fields) return title ? { allOf: [ref(title)] } : fieldsOf(shape);
  if (!table) return undefined;
  const value = schemaOf(table.value);
  const rows = { ...typed("object"), additionalProperties: value };
  if (!group) return rows;
  return { ...rows, patternProperties: { "^parallel/": eitherOf(schemaOf(group.value), value) } };
}

function fieldsOf({ fields = {}, required = [], table }: Shape): JsonObject {
  const properties = Object.entries(fields).map(([key, shape]) => {
    return [key, { ...schemaOf(shape), ...(shape.doc && { description: shape.doc }) }] as const;
  });
  return {
    ...typed("object"),
    properties: Object.fromEntries(properties),
    required: [...required],
    // Other tools' keys, and YAML's merge key.
    patternProperties: { "/|^x-|^\\$schema$|^<<$": {} },
    additionalProperties: table ? schemaOf(table.value) : false,
  };
}
