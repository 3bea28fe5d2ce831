// The keywords of JSON Schema, from draft 7 to 2020-12, and what each holds.
import { entriesOf, type Form, itemsOf, nameOf } from "../../syntax/form.js";

interface Holding {
  /** Goes on from "The keyword is". */
  readonly words: string;
  readonly test: (value: Form) => boolean;
  readonly schemasIn?: (value: Form) => readonly Form[];
}

const isSchema = ({ kind }: Form): boolean => kind === "map" || kind === "boolean";
const isNumber = (value: Form): value is Form & { value: number } =>
  value.kind === "int" || value.kind === "double";
const isNames = (value: Form): boolean =>
  itemsOf(value)?.every((item) => nameOf(item) !== undefined) === true;
const valuesOf = (map: Form): Form[] => entriesOf(map).map(({ value }) => value);
const mapOf = (words: string, test: Holding["test"]): Holding => ({
  words: `a map of ${words}`,
  test: (value) => value.kind === "map" && valuesOf(value).every(test),
  schemasIn: (value) => valuesOf(value).filter(isSchema),
});

const TYPES = ["null", "boolean", "integer", "number", "string", "array", "object"];
const SCHEMA: Holding = { words: "a schema", test: isSchema, schemasIn: (value) => [value] };
const SCHEMAS: Holding = {
  words: "a list of schemas",
  test: (value) => itemsOf(value)?.every(isSchema) === true,
  schemasIn: (value) => itemsOf(value) ?? [],
};

const HOLDINGS: [string, Holding][] = [
  [
    `not if then else contains propertyNames additionalProperties unevaluatedProperties
     additionalItems unevaluatedItems`,
    SCHEMA,
  ],
  ["allOf anyOf oneOf prefixItems", SCHEMAS],
  [
    "items",
    {
      words: "a schema",
      test: (value) => isSchema(value) || SCHEMAS.test(value),
      schemasIn: (value) => itemsOf(value) ?? [value],
    },
  ],
  ["properties patternProperties dependentSchemas $defs definitions", mapOf("schemas", isSchema)],
  ["dependentRequired", mapOf("lists of keys", isNames)],
  ["dependencies", mapOf("schemas or lists of keys", (it) => isSchema(it) || isNames(it))],
  ["required", { words: "a list of keys", test: isNames }],
  ["enum", { words: "a list", test: ({ kind }) => kind === "vector" }],
  ["const", { words: "a value", test: () => true }],
  ["minimum maximum exclusiveMinimum exclusiveMaximum", { words: "a number", test: isNumber }],
  ["multipleOf", { words: "a number above 0", test: (it) => isNumber(it) && it.value > 0 }],
  [
    "minLength maxLength minItems maxItems minContains maxContains minProperties maxProperties",
    {
      words: "a whole number, and not negative",
      test: (it) => isNumber(it) && Number.isInteger(it.value) && it.value >= 0,
    },
  ],
  ["uniqueItems", { words: "true or false", test: ({ kind }) => kind === "boolean" }],
  [
    "pattern format $id $ref $dynamicRef $recursiveRef $anchor $dynamicAnchor",
    { words: "a text", test: ({ kind }) => kind === "string" },
  ],
  [
    "type",
    {
      words: `one or more of ${TYPES.join(", ")}`,
      // YAML reads a bare null as no text.
      test: (value) =>
        (itemsOf(value) ?? [value]).every(
          (it) => it.kind === "nil" || TYPES.includes(nameOf(it) ?? ""),
        ),
    },
  ],
];

export const VOCABULARY: ReadonlyMap<string, Holding> = new Map(
  HOLDINGS.flatMap(([keywords, holding]) => keywords.split(/\s+/).map((it) => [it, holding])),
);

/** The schemas in these speak of the very value that their own schema does. */
export const IN_PLACE = "allOf anyOf oneOf not if then else dependentSchemas dependencies".split(
  " ",
);

/** The schemas directly inside one, under these keywords or any. */
export function subschemasOf(schema: Form, keywords?: readonly string[]): Form[] {
  return entriesOf(schema).flatMap(({ key, value }) => {
    const keyword = nameOf(key) ?? "";
    const holding = keywords?.includes(keyword) === false ? undefined : VOCABULARY.get(keyword);
    return holding?.test(value) ? (holding.schemasIn?.(value) ?? []) : [];
  });
}
