// The digests here were worked out by release 0.1.0. Journals and halted runs hold such values.
import assert from "node:assert/strict";
import { contractOf } from "../../src/project/contract/contract.js";
import { digestOfPlan } from "../../src/runtime/halts/remaining-steps.js";
import { prepare } from "../../src/runtime/prepare.js";
import { catalogFor } from "../spellings/support.js";

/** A dispatch, the digest of its cell's contract, and that of the plan. */
const IN_JSON = [
  ["data.x", "72175b1e8d1edc49", "116e82c1"],
  ["data.x === null", "0f8ddcdc94bb1a63", "79f0e753"],
  ["data.x !== undefined", "73553c5ec572d1f6", "8fe93128"],
  ["data.x != null", "38884d1952568593", "c995c3de"],
  ["data.x.a.length > 1 && !data.y", "5b6532e07bc72908", "aeb006db"],
  ["(data.x ?? 0) >= -1.5", "fb39d75bbc1bc78d", "5f05de94"],
  ["(data.x ?? 0) === 1", "84b7d5eddbfce833", "65e46472"],
  ['"x" in data ? data.x : 1', "69491e68c3c35851", "14db29a8"],
  ['["a", 1].includes(data.x)', "8792ea5c3c204312", "cd92e81f"],
  ['data.x.startsWith("a") || data.x.has("b")', "0ab4cd41c20aa16c", "7a878555"],
  ["Object.keys(data.x).length", "d2a4a74a0a751c4a", "9edb9cbf"],
  ['d => d["x-y"][0] === "a"', "8227befefdeb3837", "126cf3a8"],
  ["Boolean(data.x) === true", "0d67fb9027cd263b", "b48e32d7"],
  ["data.length", "d4664dbc7d81be8e", "57388729"],
  ['data.x["length"]', "d558b26e328a8dfd", "4a32c571"],
];

const IN_EDN = [
  [":x", "649a87cad8628e18", "d04ddcdf"],
  ["#(pos? (:x %))", "3d0384f87e938d34", "9baa37ca"],
  ["(fn [d] (< 0 (or (:x d) 0) 9))", "85b86f2d411c5431", "b012f947"],
  ["(fn [d] (= (or (:x d) 0) 1))", "5cee7cb3410f54a1", "2048aa88"],
  ["(fn [d] (get-in d [:x :a] 1))", "d6107534beb33e90", "2502ffef"],
  ["(fn [d] (and (seq (:x d)) (contains? d :y)))", "81008ea54523b249", "176ce6a7"],
  ["#(contains? #{:a :b} (:x %))", "2de326fb6c2f4caf", "ea9dbe67"],
  ["#(not= #{1} (:x %))", "195206bf1700e107", "e0086975"],
  ["(fn [d] (odd? (:x d)))", "da79aaae84f3ae5e", "a270232a"],
  ["(constantly true)", "6eaa792b9b221eeb", "c29585b7"],
];

const inJson = (yes) => ({
  "workflows/main.json": JSON.stringify({
    cells: {
      start: { id: "t/a", schema: { output: { x: "unknown" } }, examples: [{ output: { x: 1 } }] },
    },
    edges: { start: { yes: "end", default: "end" } },
    dispatches: { start: { yes } },
  }),
});

const inEdn = (yes) => ({
  "workflows/main.edn": `{:cells {:start {:id :t/a :schema {:output {:x :any}} :examples [{:output {:x 1}}]}} :edges {:start {:yes :end :default :end}} :dispatches {:start [[:yes ${yes}]]}}`,
});

describe("the digests of 0.1.0", () => {
  for (const [spelling, rows, manifestsWith] of [
    ["JSON", IN_JSON, inJson],
    ["EDN", IN_EDN, inEdn],
  ]) {
    it(`are still those of a contract without rules, and of its plan, in ${spelling}`, () => {
      const now = rows.map(([predicate]) => {
        const catalog = catalogFor(manifestsWith(predicate));
        const [workflow] = catalog.workflows();
        const { digest } = contractOf(".", workflow.steps.get("start"));
        return [predicate, digest, digestOfPlan(prepare(workflow, catalog))];
      });
      assert.deepEqual(now, rows);
    });
  }
});
