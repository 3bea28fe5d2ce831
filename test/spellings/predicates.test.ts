import assert from "node:assert/strict";
import fc from "fast-check";
import { Catalog } from "../../src/manifest/catalog.js";
import { testOf } from "../../src/manifest/evaluate.js";
import { manifestsInMemory } from "../../src/manifest/files.js";
import { compile, memoryStore } from "../../src/runtime/index.js";
import { chain, codesIn, converted, digestsIn, findingsIn, JSON_FILE } from "./support.js";

const numRuns = Number(process.env.PROPERTY_RUNS ?? 100);

function verdictsOf(manifests, samples) {
  const [{ steps }] = new Catalog(manifests).workflows();
  const test = testOf(steps.get("start").dispatches[0].predicate);
  return samples.map((data) => test({ whole: () => data, get: (key) => data[key] }));
}

const anything = fc.constantFrom(null, false, true, 0, 1, "", "a", [], ["a"], {}, { a: 0 });
const samples = fc.array(
  fc.record(
    { x: anything, y: anything, n: fc.nat(2), list: fc.subarray(["a", "b"]) },
    { requiredKeys: ["n", "list"], noNullPrototype: true },
  ),
  { minLength: 15 },
);

/** Formulas over these tests, put together by these three connectives. */
function formulas(tests, not, and, or) {
  return fc.letrec((tie) => ({
    it: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom(...tests),
      tie("it").map(not),
      fc.tuple(tie("it"), tie("it")).map(and),
      fc.tuple(tie("it"), tie("it")).map(or),
    ),
  })).it;
}

describe("a JavaScript predicate", () => {
  it("decides as JavaScript does, and still does once it is Clojure", () => {
    const tests =
      `data.x; data["y"]; data.x?.a; data.x == null; data.x === null; data.y !== undefined;
      data.x === "a"; 0 !== data.y; data.n > 1; data.list.length; data.list.length <= data.n; "x" in data;
      ["a", 1].includes(data.y); Boolean(data.x) === true; ("y" in data ? data.y : 1) === 1; data.list[0];
      (data.x?.a ?? 2) > 1; true; 0; data.n == 1; data.n != 2; data.n - 1; -data.n % 2 === -1; 5 - (data.n - 1) * 2 > 4;
      data.n / (2 / 4) >= 2; Math.max(data.n, 1) - Math.abs(-1); Math.round(data.n / 2) === Math.floor(data.n / 2);
      data.list[data.n - 1]; data.x ? data.y : data.n; (data.n ? 1 : 2) === 1; (data.x ?? 1) === 1; (data.x || 1) === 1;
      data.list.every((it, i) => i < data.n || it === "a"); data.list.some((it) => data.list.some((other) => it < other));
      data.list.filter((it, i) => i).length; data.list.map((count, d) => d + count.length)[1] === 2;
      data.list.reduce((total, it) => total + it.length - data.n, 1) > 0; Math.min(1, ...data.list.map(() => data.n))`.split(
        /;\s*/,
      );
    const predicates = formulas(
      tests,
      (a) => `!(${a})`,
      ([a, b]) => `(${a}) && (${b})`,
      ([a, b]) => `(${a}) || (${b})`,
    );
    const property = fc.property(predicates, samples, (predicate, data) => {
      const expected = data.map(new Function("data", `return Boolean(${predicate})`));
      const json = manifestsInMemory(chain("unknown", "unknown", predicate));
      assert.deepEqual(verdictsOf(json, data), expected);
      const { manifests, losses } = converted(json, "edn");
      assert.deepEqual([losses, verdictsOf(manifests, data)], [[], expected]);
      assert.deepEqual(digestsIn(manifests), digestsIn(json));
    });
    fc.assert(property, { seed: 1, numRuns });
  });

  it("made from Clojure decides as the original does", () => {
    const tests = `(:x d); (get d :y 1); (get-in d [:x :a]); (nil? (:x d)); (some? (:y d)); (true? (:x d));
      (= :a (:x d)); (not= 0 (:y d) (:x d)); (< 0 (:n d) 2); (pos? (:n d)); (seq (:list d)); (empty? (:list d));
      (count (:list d)); (contains? d :x); (contains? #{:a 1} (:y d)); (contains? (:list d) "a"); 0; nil;
      (zero? (mod (dec (:n d)) 2)); (< (- 3 (:n d) 1) (* 1 (- (:n d)) -1)); (if (:x d) (:y d) (:n d)); (get (:list d) (:n d));
      (every? #(= % "a") (:list d)); (some (fn [an-item] (= an-item (:x d))) (:list d)); (= 2 (reduce + (map count (:list d))))`;
    const predicates = formulas(
      tests.split(/;\s*/),
      (a) => `(not ${a})`,
      ([a, b]) => `(and ${a} ${b})`,
      ([a, b]) => `(or ${a} ${b})`,
    );
    const property = fc.property(predicates, samples, (predicate, data) => {
      const edn = manifestsInMemory({
        "workflows/main.edn": `{:cells {:start {:id :t/a :schema {:input {:x :any :y :any :n :int :list :any}}}}
          :edges {:start {:yes :end :default :end}} :dispatches {:start [[:yes (fn [d] ${predicate})]]}}`,
      });
      const { manifests, losses } = converted(edn, "yaml");
      assert.deepEqual([losses, verdictsOf(manifests, data)], [[], verdictsOf(edn, data)]);
      assert.deepEqual(digestsIn(manifests), digestsIn(edn));
    });
    fc.assert(property, { seed: 1, numRuns });
  });

  const NARROWED = [
    ["string | null", "data.x", "string & MinLength<1>", []],
    ["int & Min<0>", "d => d.x", "int & Min<1>", []],
    ["string | null", "!data.x", "null", ["type-mismatch"]],
    ["string | null", "data.x == null", "null", []],
    ['Keyword<"a" | "b">', 'data.x !== "a"', 'Keyword<"b">', []],
    ["int[]", "data.x.length", "int[] & MinItems<1>", []],
    ["string | null", 'data.x.startsWith("a")', "string", []],
    ["Set<string>", 'data.x.has("a")', "int", ["type-mismatch"]],
    [{ length: "int" }, 'data.x["length"] > 3', { length: "int & Min<4>" }, []],
  ];
  for (const [given, predicate, wanted, codes] of NARROWED) {
    it(`leaves of ${JSON.stringify(given)}, past ${predicate}, what ${codes[0] ?? "fits"}`, () => {
      assert.deepEqual(codesIn(chain(given, wanted, predicate)), codes);
    });
  }

  it("knows that a key that is not undefined may be null", () => {
    assert.deepEqual(codesIn(chain("int | null", "int", "data.x != null", "x?")), []);
    assert.deepEqual(codesIn(chain("int | null", "int", "data.x !== undefined", "x?")), [
      "type-mismatch",
    ]);
  });

  it("is opaque outside the subset, and is never run", () => {
    const outside = [
      "process.exit(1)",
      "x > 1",
      'data.x + "b"',
      "data.x = 1",
      "data.x ** 2",
      "[1].map(process.exit)",
      "[1].reduce((a, b) => a * b, 1)",
      "[1].reduce((a, b) => a + a, 1)",
      `${"!".repeat(500)}data.x`,
    ];
    for (const predicate of outside) {
      assert.deepEqual(codesIn(chain("int", "int", predicate)), ["opaque-predicate"], predicate);
    }
    assert.deepEqual(codesIn(chain("int", "int", "data.x >")), ["bad-value"]);
    assert.equal(findingsIn(chain("int", "int", outside[0]))[0].severity, "error");
  });

  it("is held to the types of what it calculates with, and goes through", () => {
    const lines = "{ price: int }[]";
    assert.deepEqual(codesIn(chain("string", "string", "data.x - 1 > 0")), ["mistyped-predicate"]);
    assert.deepEqual(codesIn(chain(lines, lines, "data.x.some((l) => l.prise > 1)")), [
      "unknown-field",
    ]);
    assert.deepEqual(codesIn(chain(lines, lines, "data.x.some((l) => l.price > 1)")), []);
    assert.deepEqual(codesIn(chain("string", "string", 'data.x == "paid"')), []);
  });

  it("routes a run of the library, where 0 is false", async () => {
    const run = async (predicate, x) => {
      const manifests = { [JSON_FILE]: chain("unknown", "unknown", predicate)[JSON_FILE] };
      const cells = { "t/start": () => ({ x }), "t/next": () => ({}) };
      const { trace } = await compile("main", { manifests, cells, store: memoryStore() }).run({});
      return trace[0].label;
    };
    assert.deepEqual([await run("data.x", 0), await run("data.x", 1)], ["default", "yes"]);
    assert.equal(await run('data.x.includes("@")', "a@b"), "yes");
    assert.equal(await run('data.x.endsWith("@")', "a@b"), "default");
    assert.equal(await run("data.x.length > 3", { length: 4 }), "yes");
    assert.equal(await run("data.x ?? true", false), "default");
  });
});
