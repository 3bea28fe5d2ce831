import assert from "node:assert/strict";
import fc from "fast-check";
import { accepts } from "../../src/schema/accepts.js";
import { fit } from "../../src/schema/fit.js";
import { stillFitsAsJson } from "../../src/schema/fit/json.js";
import { printValue } from "../../src/schema/print.js";
import { toJson } from "../../src/schema/value.js";
import { toZod } from "../../src/schema/zod.js";
import { schemaOf } from "../support/manifests.js";
import { picker, randomValue } from "../support/random-values.js";

const RUNS = 3000 * Number(process.env.PROPERTY_EFFORT ?? 1);

const LEAVES =
  `:any|:some|:nil|:string|:int|:double|number?|:boolean|:keyword|:qualified-keyword|:uuid
|:symbol|pos-int?|[:< 2]|[:int {:min 0 :max 2}]|[:double {:min 0}]|[:string {:min 1}]|[:string {:max 1}]
|[:re "^a"]|[:enum :a :b]|[:enum "a" "b"]|[:= 1]|[:not= :a]|[:not= "a"]|[:not :int]|map?`.split(
    /\s*\|/,
  );

const SHAPES = [
  (a) => `[:maybe ${a}]`,
  (a, b) => `[:or ${a} ${b}]`,
  (a, b) => `[:or ${b} ${a}]`,
  (a, b) => `[:and ${a} ${b}]`,
  (a) => `[:not ${a}]`,
  (a) => `[:vector ${a}]`,
  (a) => `[:vector {:min 1 :max 2} ${a}]`,
  (a) => `[:sequential ${a}]`,
  (a) => `[:set ${a}]`,
  (a, b) => `[:tuple ${a} ${b}]`,
  (a) => `[:map-of :keyword ${a}]`,
  (a) => `[:map [:a ${a}]]`,
  (a, b) => `[:map [:a ${a}] [:b ${b}]]`,
  (a, b) => `[:map [:a {:optional true} ${a}] [:b ${b}]]`,
  (a) => `[:map {:closed true} [:a ${a}]]`,
  (a, b) =>
    `[:multi {:dispatch :b} [:a [:map [:b :keyword] [:a ${a}]]] [:b [:map [:b :keyword] [:c ${b}]]]]`,
  (a) => `[:schema {:registry {:t [:map [:a ${a}] [:b [:maybe [:ref :t]]]]}} :t]`,
];

/** Two schemas that are mostly alike, since unrelated ones hardly ever fit. */
const twoOf = (items) => {
  const item = fc.constantFrom(...items);
  return fc.oneof(
    item.map((it) => [it, it]),
    fc.tuple(item, item),
  );
};
const { pair } = fc.letrec((again) => ({
  pair: fc.oneof({ maxDepth: 2 }, twoOf(LEAVES), {
    weight: 3,
    arbitrary: fc.tuple(twoOf(SHAPES), again("pair"), again("pair")).map(([shapes, a, b]) => {
      return shapes.map((shape, side) => shape(a[side], b[side]));
    }),
  }),
}));

/** The promise holds for values with no undeclared keys, and an `:and` may add some to a map. */
const mixesMaps = (text) => /:and .*(:map|map\?|:multi)/.test(text);

describe("a verdict on two generated schemas", () => {
  it("holds for generated values, in Malli and in a run's validator", () => {
    const seen = { values: 0, mismatches: 0, jsonOnly: 0 };
    const holds = ([first, second], seed) => {
      const [producer, reader] = [schemaOf(first), schemaOf(second)];
      const result = fit(producer, reader);
      if (result.verdict === "mismatch") {
        seen.mismatches++;
        const answers = [producer, reader].map((schema) => accepts(schema, result.value));
        assert.deepEqual(answers, [true, false], printValue(result.value));
      }
      if (result.verdict !== "fits" || mixesMaps(first)) return;
      const fitsAsJson = stillFitsAsJson(producer, reader);
      if (!fitsAsJson) seen.jsonOnly++;
      const pick = picker(seed);
      for (let n = 0; n < 6; n++) {
        const value = randomValue(producer, pick);
        if (!value) return;
        seen.values++;
        assert.equal(accepts(reader, value), true, printValue(value));
        const passes = (schema) => toZod(schema).safeParse(toJson(value)).success;
        if (fitsAsJson && passes(producer))
          assert.ok(passes(reader), `as JSON: ${printValue(value)}`);
      }
    };
    fc.assert(fc.property(pair, fc.nat(), holds), { seed: 5, numRuns: RUNS });
    assert.ok(
      seen.values > RUNS / 2 && seen.mismatches > RUNS / 5 && seen.jsonOnly > 0,
      JSON.stringify(seen),
    );
  });
});
