import assert from "node:assert/strict";
import fc from "fast-check";
import { accepts } from "../../src/schema/accepts.js";
import { fit } from "../../src/schema/fit.js";
import { printSchema, printValue } from "../../src/schema/print.js";
import { valueOf } from "../../src/schema/read-value.js";
import { formOf, schemaOf } from "../support/manifests.js";

const tree = (leaf) =>
  `[:schema {:registry {:t [:map [:v ${leaf}] [:kids [:vector [:ref :t]]]]}} :t]`;
const shapes = (more = "") =>
  `[:multi {:dispatch :type} [:dot {:type :keyword}] [:box {:type :keyword :w :int}] ${more}]`;

function verdictOf(producer, reader) {
  const result = fit(schemaOf(producer), schemaOf(reader));
  return result.verdict === "mismatch" ? printValue(result.value) : result.verdict;
}

describe("whether one schema fits another", () => {
  // The third column is the verdict, or the value that shows a mismatch.
  for (const [producer, reader, expected] of [
    [":string", ":any", "fits"],
    [":keyword", ":string", ":other"],
    [":uuid", ":string", '#uuid "00000000-0000-4000-8000-000000000000"'],
    [":keyword", ":qualified-keyword", ":other"],
    [":qualified-keyword", ":keyword", "fits"],
    ["[:maybe :string]", ":some", "nil"],
    [":string", ":some", "fits"],
    [":any", ":some", "unproven"],
    [":any", "[:maybe :string]", "unproven"],
    [":keyword", "[:enum :a :b]", ":other"],
    ["[:enum :a :b]", "[:not= :b]", ":b"],
    [":boolean", "[:or true? false?]", "fits"],
    [":int", ":double", "int-as-double"],
    ["[:vector :int]", "[:vector [:maybe :double]]", "int-as-double"],
    [":double", ":int", "1.5"],
    ["number?", "[:or :int :double]", "fits"],
    [":int", "pos-int?", "unproven"],
    [":int", "[:maybe [:> 0]]", "unproven"],
    ["nat-int?", "pos-int?", "0"],
    ["[:and :int [:> 0]]", "pos-int?", "fits"],
    ["[:int {:min 1 :max 3}]", "[:enum 1 2 3]", "fits"],
    ["[:int {:min 0 :max 9}]", "[:or [:< 5] [:> 5]]", "5"],
    ["[:double {:min 0}]", "[:> 0]", "0.0"],
    [":string", "[:string {:min 1}]", "unproven"],
    ["[:string {:min 1}]", "[:string {:min 2}]", '"t"'],
    ["[:and [:string {:min 1}] [:string {:max 3}]]", "[:string {:min 1 :max 3}]", "fits"],
    [":string", '[:re "@"]', "unproven"],
    ['[:re "^a+$"]', ":string", "fits"],
    ['[:re "^a+$"]', ":int", '"a"'],
    ['[:re "^a+$"]', '[:re "^a*$"]', "unproven"],
    ['[:enum "a@b" "c"]', '#"@"', '"c"'],
    ["map?", "{:a :int}", "unproven"],
    ["map?", "[:map [:a {:optional true} :int]]", "unproven"],
    ["map?", ":string", "{}"],
    ["{:a :int}", "map?", "fits"],
    ["{:a :int}", "{:a :int :b :int}", "{:a 1}"],
    ["{:a :int}", "[:map [:b {:optional true} :int]]", "fits"],
    ["[:map [:a {:optional true} :int]]", "{:a :int}", "{}"],
    ["{:a :int :b :int}", "[:map {:closed true} [:a :int]]", "{:a 1, :b 1}"],
    ["{:a :any :b :string}", "{:a :int :b :int}", '{:a "text", :b "text"}'],
    ["{:a :int}", "[:map-of :keyword :int]", "fits"],
    ["{:a :int}", "[:map-of :string :int]", "{:a 1}"],
    ["[:map-of :keyword :int]", "{:a :int}", "{}"],
    ["[:map-of :keyword :any]", "{:a :int}", "unproven"],
    ["[:map-of :keyword :int]", "[:map {:closed true}]", "{:other 1}"],
    ["[:map-of :string :int]", "[:map-of :string :string]", '{"text" 1}'],
    ["[:merge {:a :int} {:b :int}]", "{:a :int :b :int}", "fits"],
    ["[:and {:a :int} {:b :int}]", "{:a :int :b :int}", "fits"],
    ["[:set :int]", "[:vector :int]", "#{}"],
    ["[:vector :int]", "[:sequential :int]", "fits"],
    ["[:sequential :int]", "[:vector :int]", "()"],
    ["[:vector :int]", "[:vector {:min 1} :int]", "[]"],
    ["[:set {:min 2} :int]", "[:set :string]", "#{1 0}"],
    ["[:tuple :int :string]", "[:vector :int]", '[1 "text"]'],
    ["[:vector {:min 2 :max 2} :int]", "[:tuple :int :int]", "fits"],
    [shapes(), shapes("[:line {:type :keyword}]"), "fits"],
    [shapes("[:line {:type :keyword}]"), shapes(), "{:type :line}"],
    ["{:type [:enum :dot :box] :w :int}", shapes(), "fits"],
    ["{:type [:enum :dot :box]}", shapes(), "{:type :box}"],
    [tree("pos-int?"), tree(":int"), "fits"],
    [tree(":string"), tree(":int"), '{:v "text", :kids []}'],
    [":int", "[:fn odd?]", "unproven"],
    ["[:and :int [:fn odd?]]", ":int", "fits"],
    ["[:and :int [:fn odd?]]", "[:and :int [:fn odd?]]", "fits"],
    ["[:and :int [:fn odd?]]", ":string", "1"],
  ]) {
    it(`${producer} into ${reader}: ${expected}`, () => {
      assert.equal(verdictOf(producer, reader), expected);
    });
  }

  it("is not hung by a regex that backtracks", () => {
    const text = `"${"a".repeat(5000)}!"`;
    assert.equal(verdictOf(`[:= ${text}]`, '[:re "^(a+)+$"]'), text);
    assert.equal(verdictOf(`[:= ${text}]`, '[:re "^(?=(a+)+$)"]'), "unproven");
    assert.equal(verdictOf('[:re "((a{999}){999}){999}"]', ":int"), "unproven");
  });

  it("is not hung by names that double at every level", () => {
    const doubling = (leaf) => {
      const levels = Array.from({ length: 60 }, (_, n) => `:n${n} [:tuple :n${n + 1} :n${n + 1}]`);
      return `[:schema {:registry {${levels.join(" ")} :n60 ${leaf}}} :n0]`;
    };
    assert.equal(verdictOf(doubling(":string"), doubling(":int")), "unproven");
    assert.ok(printSchema(schemaOf(doubling(":int"))).length < 5000);
  });
});

describe("on generated schemas", () => {
  const LEAVES = `:any|:some|:nil|:string|:int|:double|number?|:boolean|:keyword|pos-int?|[:< 2]
|[:int {:min 0 :max 2}]|[:string {:min 1}]|[:string {:max 1}]|[:re "^a"]|[:enum :a :b]|[:= :a]|[:= 1]|[:not= :a]`;
  const { schema } = fc.letrec((again) => ({
    schema: fc.oneof(
      { maxDepth: 2 },
      fc.constantFrom(...LEAVES.split(/\s*\|/)),
      fc.tuple(again("schema"), again("schema"), fc.nat(10)).map(([a, b, shape]) => {
        return [
          `[:maybe ${a}]`,
          `[:or ${a} ${b}]`,
          `[:and ${a} ${b}]`,
          `[:not ${a}]`,
          `[:vector ${a}]`,
          `[:sequential {:min 1} ${a}]`,
          `[:set ${a}]`,
          `[:tuple ${a}]`,
          `[:map-of :keyword ${a}]`,
          `[:map {:closed true} [:a ${a}]]`,
          `[:map {:closed true} [:a {:optional true} ${a}] [:b ${b}]]`,
        ][shape];
      }),
    ),
  }));
  const SCALARS = [
    "nil",
    "true",
    '""',
    '"a"',
    '"bb"',
    "-1",
    "0",
    "1",
    "3",
    "0.5",
    "2.0",
    ":a",
    ":b",
    ":c",
  ];
  const around = (it) => [
    `[${it}]`,
    `(${it})`,
    `#{${it}}`,
    `{:a ${it}}`,
    `{:b ${it}}`,
    `{:a ${it} :b 1}`,
  ];
  const VALUES = [...SCALARS, "[]", "#{}", "{}", ...SCALARS.flatMap(around)].map((it) =>
    valueOf(formOf(it)),
  );

  it("every verdict agrees with the validator", () => {
    const seen = { fits: 0, mismatch: 0, unproven: 0, "int-as-double": 0 };
    const agrees = (first, second) => {
      const [producer, reader] = [schemaOf(first), schemaOf(second)];
      const result = fit(producer, reader);
      seen[result.verdict]++;
      if (result.verdict === "mismatch") {
        assert.equal(accepts(producer, result.value), true, printValue(result.value));
        assert.equal(accepts(reader, result.value), false, printValue(result.value));
      }
      for (const value of result.verdict === "fits" ? VALUES : []) {
        assert.ok(!accepts(producer, value) || accepts(reader, value), printValue(value));
      }
    };
    fc.assert(fc.property(schema, schema, agrees), { seed: 1, numRuns: 4000 });
    assert.ok(seen.fits > 200 && seen.mismatch > 200, JSON.stringify(seen));
  });

  it("printing and reading again changes nothing", () => {
    const survives = (text) => {
      const original = schemaOf(text);
      const copy = schemaOf(printSchema(original));
      assert.equal(printSchema(copy), printSchema(original));
      for (const value of VALUES) assert.equal(accepts(copy, value), accepts(original, value));
    };
    fc.assert(fc.property(schema, survives), { seed: 2, numRuns: 300 });
  });
});
