import assert from "node:assert/strict";
import * as z from "zod";
import { Catalog } from "../../src/manifest/catalog.js";
import { manifestsInMemory } from "../../src/manifest/files.js";
import { toZod } from "../../src/schema/zod.js";

function validatorOf(malli) {
  const text = `{:schemas {:Tree [:map [:kids [:vector [:ref :Tree]]]]} :pipeline [:start]
    :cells {:start {:id :t/a :doc "A" :schema {:input [:map [:x ${malli}]] :output {}}}}}`;
  const [workflow] = new Catalog(manifestsInMemory({ "workflows/w.edn": text })).workflows();
  assert.deepEqual(
    workflow.problems.filter(({ code }) => code !== "loose-schema"),
    [],
  );
  return toZod(workflow.input.entries[0].schema);
}

describe("toZod", () => {
  for (const [malli, accepted, refused] of [
    [":int", [0, -3], [1.5, "1", NaN, null]],
    [":double", [1, 1.5], [Infinity, "1"]],
    ["pos-int?", [1], [0]],
    ["[:and :double [:> 0] [:<= 1]]", [1], [0, 1.1]],
    [":some", [0, false], [null]],
    ["[:string {:min 1 :max 2}]", ["a", "😀"], ["", "😀a"]],
    [":qualified-keyword", ["a/b"], ["a"]],
    [":uuid", ["00000000-0000-0000-0000-00000000000A"], ["0"]],
    ["inst?", ["2030-01-15T09:00:00.000Z", "2030-01-15"], ["2030-13-01", "May 1", new Date()]],
    [String.raw`[:re "b\\d"]`, ["ab1c"], ["b", 1]],
    [String.raw`[:re "(?i)^a$"]`, ["A"], ["b"]],
    [String.raw`[:re "\\Aa\\-\\z"]`, ["a-"], ["Aa-z"]],
    [String.raw`[:re "^(?=a)\\w\\-$"]`, ["a-"], ["b-"]],
    ["[:enum :a 1 nil]", ["a", 1, null], ["1"]],
    ["[:enum [1] #{1 2}]", [[1], [2, 1]], [[2]]],
    ["[:not= 1]", [2], [1]],
    ["[:maybe :int]", [null, 1], ["1"]],
    ["[:or :int :string]", [1, "a"], [true]],
    [
      "[:map [:a :any] [:b {:optional true} :int]]",
      [{ a: null, c: 1 }],
      [{}, { a: 1, b: null }, []],
    ],
    ["[:map {:closed true} [:a :int]]", [{ a: 1 }], [{ a: 1, b: 2 }]],
    [
      "[:map [:toString {:optional true} :int] [:__proto__ :int]]",
      [JSON.parse(`{"__proto__":1}`)],
      [{}, JSON.parse(`{"__proto__":"1"}`)],
    ],
    ["[:map-of :int :string]", [{ 1: "a" }], [{ a: "a" }, { 1: 1 }, ["a"]]],
    ["[:vector {:min 1} :int]", [[1]], [[], ["1"]]],
    [
      "[:set :any]",
      [[1, "1"]],
      [
        [1, 1],
        [
          { a: 1, b: 2 },
          { b: 2, a: 1 },
        ],
      ],
    ],
    ["[:tuple :int :string]", [[1, "a"]], [[1], [1, "a", 2]]],
    [
      "[:multi {:dispatch :k} [:a [:map [:n :int]]] [:b [:map]]]",
      [{ k: "a", n: 1 }, { k: "b" }],
      [{ k: "a" }, { k: "c" }],
    ],
    ["[:ref :Tree]", [{ kids: [{ kids: [] }] }], [{ kids: [{}] }]],
  ]) {
    it(`validates ${malli}, compiled or not`, () => {
      for (const validator of [validatorOf(malli), z.compile(validatorOf(malli))]) {
        assert.deepEqual(
          accepted.filter((value) => !z.validate(validator, value)),
          [],
        );
        assert.deepEqual(
          refused.filter((value) => z.validate(validator, value)),
          [],
        );
      }
    });
  }
});
