import assert from "node:assert/strict";
import fc from "fast-check";
import { checkFile } from "../../src/analysis/check.js";
import { compile, memoryStore } from "../../src/runtime/index.js";
import { toJson } from "../../src/schema/value.js";
import { toZod } from "../../src/schema/zod.js";
import { catalogOf, MAIN, schemaOf } from "../support/manifests.js";
import { picker, randomValue } from "../support/random-values.js";

const RUNS = 80 * Number(process.env.PROPERTY_EFFORT ?? 1);

/** For each key, types of which some fit each other, and predicates that tell them apart. */
const KEYS = {
  n: {
    types: ["pos-int?", "[:int {:min -1 :max 1}]", ":int", "[:maybe :int]", "[:maybe pos-int?]"],
    tests: ["(:n %)", "(and (:n %) (pos? (:n %)))", "(= 0 (:n %))", "(< 0 (get % :n 1))"],
  },
  tag: {
    types: ["[:= :a]", "[:enum :a :b]", ":keyword", "[:maybe [:enum :b :c]]", "[:not= :a]"],
    tests: ["(= :a (:tag %))", "(contains? #{:a :b} (:tag %))", "(contains? % :tag)"],
  },
  box: {
    types: [
      "{:a :int}",
      "[:map [:a {:optional true} [:maybe :int]]]",
      "[:set :keyword]",
      "[:maybe {:a :int}]",
    ],
    tests: ["(get-in % [:box :a])", "(contains? (:box %) :a)", "(seq (:box %))", "(nil? (:box %))"],
  },
};
const OUTAGE = new Error("Out of order");
const NAMES = ["start", "c1", "c2", "c3"];

/** A workflow with branches, loops, handlers, a join, a transform and a nested workflow, as data. */
function randomWorkflow(pick) {
  const keys = (names, chances) =>
    names
      .filter(() => pick(chances))
      .map((key) => ({ key, type: pick(KEYS[key].types), optional: pick([true, false, false]) }));
  const all = Object.keys(KEYS);
  const test = () => pick(KEYS[pick(all)].tests);
  const target = () => pick([...NAMES.slice(1), "both", "child", "end"]);
  const contract = (written = all) => ({
    input: keys(all, [true]),
    outputs: [keys(written, [true, false]), keys(written, [true, false])],
  });
  const cells = Object.fromEntries(NAMES.map((name) => [name, contract()]));
  const row = [...NAMES.slice(1), "both"];
  const routes = NAMES.map((name, at) => ({
    name,
    targets: pick([
      [row[at], target()],
      [target(), row[at]],
    ]),
    onError: pick([undefined, target()]),
    predicate: pick([
      undefined,
      test(),
      `(not ${test()})`,
      `(or ${test()} ${test()})`,
      `(and ${test()} ${test()})`,
    ]),
  }));
  return {
    input: keys(all, [true, false]),
    cells: {
      ...cells,
      left: contract(["n"]),
      right: contract(["tag", "box"]),
      inner: contract(),
      shape: contract(),
    },
    routes,
    failures: [target(), target()],
    optional: pick(["", ":right"]),
  };
}

const mapOf = (entries) =>
  `[:map ${entries.map(({ key, type, optional }) => `[:${key} {:optional ${optional}} ${type}]`).join(" ")}]`;

function manifestsOf({ input, cells, routes, failures, optional }) {
  const cell = (name, onError) => {
    const { input, outputs } = cells[name];
    const output = `[:per-transition {:yes ${mapOf(outputs[0])} :default ${mapOf(outputs[1])}}]`;
    return `{:id :${name} :schema {:input ${mapOf(input)} :output ${output}} :on-error ${onError ? `:${onError}` : "nil"}}`;
  };
  const table = (row) => routes.map((it) => row(it) ?? "").join("\n");
  const shape = `{:input ${mapOf(cells.shape.input)} :output ${mapOf(cells.shape.outputs[0])}}`;
  return {
    [MAIN]: `{:input-schema ${mapOf(input)}
      :cells {${table(({ name, onError }) => `:${name} ${cell(name, onError)}`)}
              :left ${cell("left")} :right ${cell("right")} :child :child}
      :joins {:both {:cells [:left :right] :optional [${optional}]}}
      :edges {${table(({ name, targets: [yes, no] }) => `:${name} {:yes :${yes} :default :${no}}`)}
              :both {:done :child :failure :${failures[0]}} :child {:success :c3 :failure :end}}
      :transforms {:c2 {:yes {:output {:fn :shape :schema ${shape}}}}}
      :dispatches {${table(({ name, predicate }) => predicate && `:${name} [[:yes #${predicate}]]`)}}}`,
    "workflows/child.edn": `{:cells {:start ${cell("inner")}} :pipeline [:start]}`,
  };
}

function findingsOf(workflow) {
  const manifests = manifestsOf(workflow);
  return checkFile(catalogOf(manifests[MAIN], manifests), MAIN);
}

/** Takes from each reader the keys that the checker objects to, so that all the rest is its claim. */
function mend(workflow) {
  for (const { code, cell, key, message } of findingsOf(workflow)) {
    if (key === undefined || code === "unproduced-key") continue;
    const isOfTransform = message.startsWith("A transform");
    const names = isOfTransform ? ["shape"] : [cell === "child" ? "inner" : cell];
    if (code === "same-in-json" && cell === "c2") names.push("shape");
    for (const reader of names.map((name) => workflow.cells[name])) {
      reader.input = reader.input.filter((entry) => entry.key !== key);
    }
  }
}

/** Runs it with cells that keep to their schemas or throw, and gives all the steps as one text. */
async function run(workflow, pick, seen) {
  const schemas = new Map();
  const valueOf = (entries) => {
    const schema = schemas.get(entries) ?? schemaOf(mapOf(entries));
    schemas.set(entries, schema);
    const value = randomValue(schema, pick);
    // "a" is not :a, but it is at run time.
    return value && toZod(schema).safeParse(toJson(value)).success
      ? toJson(value)
      : valueOf(entries);
  };
  const codeOf =
    ({ outputs }) =>
    (_, data) => {
      seen.keysRead += Object.keys(data).length;
      if (pick([true, false, false, false, false, false])) throw OUTAGE;
      const at = pick([0, 1]);
      return { ...valueOf(outputs[at]), "mycelium/transition": ["yes", "default"][at] };
    };
  const { shape, ...cells } = workflow.cells;
  const compiled = compile("main", {
    manifests: manifestsOf(workflow),
    cells: Object.fromEntries(Object.entries(cells).map(([id, it]) => [id, codeOf(it)])),
    functions: { shape: () => valueOf(shape.outputs[0]) },
    store: memoryStore(),
  });
  const results = [];
  for (let n = 0; n < 12; n++)
    results.push(await compiled.run(valueOf(workflow.input), { maxSteps: 20 }));
  return JSON.stringify(results);
}

const REFUSAL = /[^"]*cannot take its input[^"]*/;

describe("the promise, on the real runtime", () => {
  it("gives no cell of a random workflow with no findings an input that it refuses", async () => {
    const seen = { workflows: 0, keysRead: 0 };
    const keepsIt = async (seed) => {
      const pick = picker(seed);
      const workflow = randomWorkflow(pick);
      mend(workflow);
      // What these say of the graph does not weaken the promise.
      const harmless = ["cycle", "dead-predicate", "unproduced-key"];
      if (findingsOf(workflow).some(({ code }) => !harmless.includes(code))) return;
      seen.workflows++;
      const refusal = REFUSAL.exec(await run(workflow, pick, seen))?.[0];
      assert.equal(refusal, undefined, `${refusal}\n${manifestsOf(workflow)[MAIN]}`);
    };
    await fc.assert(fc.asyncProperty(fc.noShrink(fc.noBias(fc.nat())), keepsIt), {
      seed: 6,
      numRuns: RUNS,
    });
    assert.ok(seen.workflows > RUNS / 2 && seen.keysRead > RUNS * 5, JSON.stringify(seen));
  }).timeout(RUNS * 3000);

  it("would see a refusal, where a warning leaves room for one", async () => {
    const pick = picker(1);
    const workflow = randomWorkflow(pick);
    for (const cell of Object.values(workflow.cells)) cell.input = [];
    workflow.input = [{ key: "n", type: ":int", optional: false }];
    workflow.cells.start.input = [{ key: "n", type: "neg-int?", optional: false }];
    assert.match(await run(workflow, pick, { keysRead: 0 }), REFUSAL);
  });
});
