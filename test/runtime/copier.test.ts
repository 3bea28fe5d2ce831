import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fc from "fast-check";
import { Shape } from "../../src/runtime/contract/shape.js";
import { Layer } from "../../src/runtime/data.js";
import { compile, memoryStore } from "../../src/runtime/index.js";
import { childrenOf, resolved } from "../../src/schema/parts.js";
import { isValid } from "../../src/schema/valid.js";
import { toJson } from "../../src/schema/value.js";
import { toZod } from "../../src/schema/zod.js";
import { schemaOf } from "../support/manifests.js";
import { REPOSITORY } from "../support/project.js";
import { picker, randomValue } from "../support/random-values.js";

const RUNS = 1500 * Number(process.env.PROPERTY_EFFORT ?? 1);

const LEAVES = String.raw`:any|:some|:nil|:string|:int|:double|number?|:boolean|:keyword|inst?|:uuid
|:qualified-keyword|pos-int?|[:< 2]|[:> 0.5]|[:int {:min 0 :max 2}]|[:string {:min 1}]|[:string {:max 1}]
|[:re "^a"]|[:enum :a :b]|[:enum "a" nil 0]|[:enum [1] {}]|[:not= :a]|map?|[:fn odd?]`.split(
  /\s*\|/,
);

const SHAPES = [
  (a) => `[:maybe ${a}]`,
  (a, b) => `[:or ${a} ${b}]`,
  (a, b) => `[:and ${a} ${b}]`,
  (a) => `[:not ${a}]`,
  (a) => `[:vector ${a}]`,
  (a) => `[:sequential {:min 1 :max 2} ${a}]`,
  (a, b) => `[:and [:vector ${a}] [:vector {:max 1} ${b}]]`,
  (a) => `[:set ${a}]`,
  (a, b) => `[:tuple ${a} ${b}]`,
  (a) => `[:map-of :keyword ${a}]`,
  (a, b) => `[:map [:a ${a}] [:b ${b}]]`,
  (a, b) => `[:map [:a {:optional true} ${a}] ["q\\"]}\\\\" ${b}]]`,
  (a) => `[:map [:constructor ${a}]]`,
  (a) => `[:map {:closed true} [:a ${a}]]`,
  (a) => `[:map {:open true} [:a ${a}]]`,
  (a, b) => `[:and [:map [:a ${a}]] [:map [:b ${b}]]]`,
  (a, b) => `[:and [:map [:a ${a}]] [:map {:open true} [:a {:optional true} ${b}]]]`,
  (a, b) => `[:and [:map {:closed true} [:a ${a}]] [:map [:b {:optional true} ${b}]] map?]`,
  (a, b) => `[:or [:map [:a ${a}]] [:map [:b ${b}]]]`,
  (a, b) => `[:or :int [:map [:b [:= :a]] [:a ${a}]] [:map [:b [:enum :b 1]] [:c ${b}]]]`,
  (a, b) => `[:or [:map [:b [:= :a]] [:a ${a}]] [:map [:b [:enum :a :b]] [:c ${b}]]]`,
  (a, b) =>
    `[:multi {:dispatch :b} [:a [:map [:b :keyword] [:a ${a}]]] [:b [:map [:b :keyword] [:c ${b}]]]]`,
  (a) => `[:schema {:registry {:t [:map [:a ${a}] [:b [:maybe [:ref :t]]]]}} :t]`,
];

const { text } = fc.letrec((again) => ({
  text: fc.oneof({ maxDepth: 3 }, fc.constantFrom(...LEAVES), {
    weight: 3,
    arbitrary: fc
      .tuple(fc.constantFrom(...SHAPES), again("text"), again("text"))
      .map(([shape, a, b]) => shape(a, b)),
  }),
}));

class Row {
  a = 1;
  b = "a";
}
const circle = {};
circle.a = circle;
const ODD = [
  ...[undefined, null, NaN, Infinity, -0, 1, 3, 0.5, 2 ** 53, 1n, true, "", "a", "b", "😀"],
  ...[new Date(0), "2026-03-14", new Row(), new Map([[1, {}]]), circle, [], [undefined], {}],
  ...[{ a: 1, z: { y: 1 } }, JSON.parse(`{"__proto__": {"a": 1}}`)],
];

/** With a few parts replaced, added or left out, and keys in another order. */
function spoilt(value, pick) {
  const now = () => pick([true, ...Array(7).fill(false)]);
  if (now()) return pick(ODD);
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value))
    return [...value, ...(now() ? value : [])].map((it) => spoilt(it, pick));
  const entries = Object.entries(value).map(([key, it]) => [key, spoilt(it, pick)]);
  if (pick([true, false])) entries.unshift([pick(["a", "b", "c", "z", "__proto__"]), pick(ODD)]);
  return Object.fromEntries(now() ? entries.reverse() : entries);
}

function holdersIn(value, found = new Set()) {
  if (typeof value !== "object" || value === null || value instanceof Row) return found;
  if (found.has(value)) return found;
  for (const item of Object.values(value)) holdersIn(item, found.add(value));
  return found.add(value);
}

const inOrder = (value) => JSON.stringify(value, (_, it) => (typeof it === "bigint" ? "1n" : it));

function orError(ask) {
  try {
    return ask();
  } catch (error) {
    return error.name;
  }
}

describe("the quick test of a value", () => {
  it("takes just what zod takes", () => {
    const seen = { true: 0, false: 0 };
    const holds = (written, seed) => {
      const [schema, pick] = [schemaOf(written), picker(seed)];
      for (let n = 0; n < 8; n++) {
        const value = spoilt(toJson(randomValue(schema, pick) ?? { kind: "nil" }), pick);
        const expected = orError(() => toZod(schema).safeParse(value).success);
        // A set cannot be asked about a value that contains itself.
        if (typeof expected === "boolean") assert.equal(isValid(schema, value), expected);
        seen[expected]++;
      }
    };
    fc.assert(fc.property(text, fc.nat(), holds), { seed: 20, numRuns: RUNS });
    assert.ok(seen.true > RUNS && seen.false > RUNS, JSON.stringify(seen));
  });
});

describe("the generated code that validates and copies", () => {
  it("takes just what zod takes, and gives the same copy, which shares nothing", () => {
    const seen = { taken: 0, refused: 0, leftToZod: 0 };
    const holds = (written, seed) => {
      const shape = new Shape(schemaOf(`[:map [:key ${written}]]`), String);
      const [schema] = childrenOf(resolved(shape.schema));
      const pick = picker(seed);
      for (let n = 0; n < 8; n++) {
        const fitting = toJson(randomValue(schema, pick) ?? { kind: "nil" });
        const key = n < 2 ? fitting : spoilt(fitting, pick);
        const view = new Layer({ key });
        const [copy, { data, faults }] = [shape.copyOfValid(view), shape.readSlowly(view)];
        seen[copy ? "taken" : faults.length > 0 ? "refused" : "leftToZod"]++;
        if (!copy) continue;
        assert.deepEqual(faults, []);
        assert.deepEqual(copy, data);
        assert.equal(inOrder(copy), inOrder(data));
        const given = holdersIn(key);
        assert.ok(![...holdersIn(copy)].some((it) => given.has(it)), "it shares an object");
      }
    };
    fc.assert(fc.property(text, fc.nat(), holds), { seed: 20, numRuns: RUNS });
    assert.ok(
      seen.taken > 2 * RUNS && seen.refused > RUNS && seen.leftToZod < seen.taken / 50,
      JSON.stringify(seen),
    );
  });

  it("is not begun where a pattern behind a name cannot be read: compile says so", () => {
    const schema = `[:schema {:registry {:p [:re "(?x)a b"]}} [:ref :p]]`;
    const manifests = {
      "workflows/a.edn": `{:cells {:start {:id :t/a :schema {:input {:s ${schema}}}}} :pipeline [:start]}`,
    };
    assert.throws(
      () => compile("a", { manifests, cells: { "t/a": () => ({}) } }),
      /cannot be used: Invalid regular expression/,
    );
  });

  it("is done without on a host that forbids it", () => {
    const script = `import { compile } from "./dist/library/index.js";
      const manifests = { "workflows/a.edn": "{:cells {:start {:id :t/a :schema {:input {:ns [:vector :int]}}}} :pipeline [:start]}" };
      const { run } = compile("a", { manifests, cells: { "t/a": () => ({}) } });
      console.log((await run({ ns: [1] })).status, (await run({ ns: ["1"] })).error.keys);`;
    const flags = ["--disallow-code-generation-from-strings", "--input-type=module", "-e", script];
    const printed = execFileSync(process.execPath, flags, { cwd: REPOSITORY, encoding: "utf8" });
    assert.equal(printed, "completed [ 'ns' ]\n");
  });
});

describe("a list of records that cells change", () => {
  const manifest = `
schemas: { Row: "{ id: int } & { tags: string[] }" }
cells:
  start: { id: t/make, schema: { input: { seed: Row }, output: { rows: "Row[]" } } }
  item:
    id: t/item
    each: { of: rows, as: row, into: again, pick: same, concurrency: 2 }
    schema: { input: { row: Row, rows: "Row[]" }, output: { same: Row } }
  left: { id: t/look, schema: { input: { rows: "Row[]" } } }
  right: t/look
  last: t/look
joins: { both: { cells: [left, right], strategy: parallel } }
edges: { start: item, item: both, both: { done: last }, last: end }`;
  const rows = () => [1, 2].map((id) => ({ id, tags: ["new"] }));

  it("stays as it was for siblings, later steps and the trace, also where they keep it and change it later", async () => {
    const [kept, seen] = [[], []];
    const keep = (...records) => {
      kept.push(...records);
      for (const record of kept) if (!records.includes(record)) record.tags.push("late");
    };
    const look = async (_, data) => {
      seen.push(structuredClone(data.rows));
      data.rows.reverse()[0].tags.push("mine");
      await null;
      assert.equal(data.rows[0].tags[1], "mine");
      keep(...data.rows);
    };
    const cells = {
      "t/make": (_, { seed }) => {
        const made = rows();
        keep(seed, ...made);
        return { rows: made };
      },
      "t/item": async (_, data) => {
        await look(_, data);
        const same = structuredClone(data.row);
        setImmediate(keep, same);
        return { same };
      },
      "t/look": look,
    };
    const manifests = { "workflows/rows.yaml": manifest };
    const workflow = compile("rows", { manifests, cells, store: memoryStore() });
    const input = { seed: rows()[0] };
    const { status, data, trace } = await workflow.run(input);
    await new Promise(setImmediate);
    keep();

    assert.equal(status, "completed");
    assert.deepEqual(seen, Array(5).fill(rows()));
    assert.deepEqual(input, { seed: rows()[0] });
    assert.deepEqual(data, { ...input, rows: rows(), again: rows() });
    assert.deepEqual(trace[0].changes, { rows: rows() });
    assert.deepEqual(
      trace[1].steps.map(({ changes }) => changes.same),
      rows(),
    );
  });
});
