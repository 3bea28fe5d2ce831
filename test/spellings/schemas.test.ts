import assert from "node:assert/strict";
import Ajv from "ajv/dist/2020.js";
import fc from "fast-check";
import { printSchema } from "../../src/schema/print.js";
import { toZod } from "../../src/schema/zod.js";
import { schemaOf } from "../support/manifests.js";
import { chain, codesIn, schemaFrom } from "./support.js";

describe("the short form of a schema", () => {
  const SAME = [
    ['"a" | "b" | null', '[:maybe [:enum "a" "b"]]'],
    ["int & Min<1> & Below<9>", "[:and :int [:>= 1] [:< 9]]"],
    ["string[] & MinItems<1>", "[:vector {:min 1} :string]"],
    ["Record<string, [int, -1.5]>", "[:map-of :string [:tuple :int [:= -1.5]]]"],
    ['Set<Keyword<"a" | "b">>', "[:set [:enum :a :b]]"],
    ['Pattern<"^\\\\d+$">', '#"^\\d+$"'],
    ['Partial<{ "a-b": uuid }>', "[:map [:a-b {:optional true} :uuid]]"],
    ["Merge<{ a: int }, { a: instant }>", "{:a inst?}"],
    ['Malli<"[:fn even?]">', "[:fn even?]"],
    [{ "a?": 'int & Doc<"A.">' }, '[:map [:a {:optional true :doc "A."} :int]]'],
    [{ $closed: true, '"ok?"': true }, "[:map {:closed true} [:ok? true?]]"],
    [{ $open: true, a: "int" }, "[:map {:open true} [:a :int]]"],
    ["Open<{ a: int }>", "[:map {:open true} [:a :int]]"],
    [{ $restOf: "lines", a: "int" }, "[:map {:rest-of :lines} [:a :int]]"],
    ['{ a: int } & RestOf<"order", "lines">', "[:map {:rest-of [:order :lines]} [:a :int]]"],
    [{ type: "string", items: "int[]" }, "{:type :string :items [:vector :int]}"],
  ];
  for (const [short, malli] of SAME) {
    it(`reads ${JSON.stringify(short)}`, () => {
      assert.equal(printSchema(schemaFrom(short)), printSchema(schemaOf(malli)));
    });
  }

  const REFUSED = [
    ["integer", /Did you mean int\?/],
    ["string?", /goes after the key's name/],
    ["string | undefined", /Put \? after/],
    ["string & Min<1>", /use MinLength/],
    ["int & Min<2> & Max<1>", /no value/],
    ["int; alert(1)", /is not expected here/],
    ["() => void", /not among the types/],
    ["Record<string>", /like Record<string, int>/],
    [`${"(".repeat(5000)}int`, /nested more than/],
    [["a", "b"], /A list is not a schema/],
    [{ type: "object", properties: { a: { type: "string" } } }, /looks like JSON Schema/],
    [{ $jsonSchema: { $ref: "#/$defs/Gone" } }, /No schema is named/],
  ];
  for (const [short, message] of REFUSED) {
    it(`refuses with ${message}`, () => {
      const problems = [];
      schemaFrom(short, (problem) => problems.push(problem));
      assert.deepEqual(
        problems.map(({ code }) => code),
        ["bad-schema"],
      );
      assert.match(problems[0].message, message);
    });
  }

  it("fits as TypeScript's types do", () => {
    assert.deepEqual(codesIn(chain('"a" | "b"', "string")), []);
    assert.deepEqual(codesIn(chain({ a: "int" }, "Record<string, number>")), []);
    assert.deepEqual(codesIn(chain("number", "int")), ["type-mismatch"]);
  });
});

describe("JSON Schema", () => {
  const marked = ($jsonSchema) => ({ $jsonSchema });

  it("fits the short form", () => {
    const $schema = "https://json-schema.org/draft/2020-12/schema";
    const tree = { type: "object", properties: { kids: { type: "array", items: { $ref: "#" } } } };
    assert.deepEqual(codesIn(chain({ $schema, ...tree }, { "kids?": "object[]" })), []);
    assert.deepEqual(codesIn(chain(marked(tree), { kids: "object[]" })), ["type-mismatch"]);
  });

  const OPAQUE = [
    ["int", { type: "integer", multipleOf: 5 }],
    ["string", { type: "string", format: "email" }],
    ["string", { minLength: 1 }],
    ["int[]", { type: "array", uniqueItems: true }],
    ["int", { oneOf: [{ type: "integer" }, { type: "number" }] }],
    ["int", { not: { multipleOf: 2 } }],
    [
      { a: "int" },
      { type: "object", patternProperties: { a: false }, additionalProperties: false },
    ],
  ];
  for (const [given, wanted] of OPAQUE) {
    it(`leaves the fit unproven for ${JSON.stringify(wanted)}`, () => {
      assert.deepEqual(codesIn(chain(given, marked(wanted))), ["type-unproven"]);
    });
  }

  it("takes one opaque schema to fit itself", () => {
    const email = marked({ type: "string", format: "email" });
    assert.deepEqual(codesIn(chain(email, email)), []);
  });

  it("accepts what Ajv accepts, and no more", () => {
    const small = fc.nat(2);
    const some = (shape, ...requiredKeys) => fc.record(shape, { requiredKeys });
    const typed = (type, shape) => some({ type: fc.constant(type), ...shape }, "type");
    const { schema } = fc.letrec((tie) => {
      const [one, many] = [tie("schema"), fc.array(tie("schema"), { minLength: 1, maxLength: 2 })];
      return {
        schema: fc.oneof(
          { maxDepth: 2 },
          typed("integer", {
            minimum: small,
            exclusiveMaximum: small,
            enum: fc.constant([1, "a"]),
          }),
          typed(["string", "null"], { minLength: small, pattern: fc.constant("^a") }),
          typed("array", { items: one, prefixItems: many, minItems: small, maxItems: small }),
          typed("object", {
            properties: some({ a: one, b: one }),
            required: fc.subarray(["a", "c"]),
            additionalProperties: one,
          }),
          some({ anyOf: many, oneOf: many, allOf: many, not: one, const: small }),
          fc.boolean(),
        ),
      };
    });
    const atom = fc.constantFrom(null, true, 0, 1, 1.5, 2, "", "a", "ba");
    const value = fc.oneof(atom, fc.array(atom, { maxLength: 2 }), some({ a: atom, c: atom }));
    const ajv = new Ajv({ strict: false, validateSchema: false });
    const property = fc.property(schema, fc.array(value, { minLength: 20 }), (written, values) => {
      const ours = schemaFrom(marked(written));
      const validate = ajv.compile(written);
      for (const it of JSON.parse(JSON.stringify(values))) {
        const expected = validate(it);
        assert.equal(toZod(ours).safeParse(it).success, expected, JSON.stringify(it));
      }
    });
    fc.assert(property, { seed: 1, numRuns: Number(process.env.PROPERTY_RUNS ?? 150) });
  });
});
