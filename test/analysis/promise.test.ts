import assert from "node:assert/strict";
import fc from "fast-check";
import { checkFile, checkWorkflow } from "../../src/analysis/check.js";
import { flowOf } from "../../src/analysis/flow/flow.js";
import { dispatchFaults } from "../../src/analysis/rules/dispatches.js";
import { misfits } from "../../src/analysis/rules/types.js";
import { Catalog } from "../../src/manifest/catalog.js";
import { manifestsInMemory } from "../../src/manifest/files.js";
import { OutputContract } from "../../src/runtime/contract/contract.js";
import { Shape } from "../../src/runtime/contract/shape.js";
import { Layer } from "../../src/runtime/data.js";
import { compile, memoryStore } from "../../src/runtime/index.js";
import { toJson } from "../../src/schema/value.js";
import { toZod } from "../../src/schema/zod.js";
import { catalogOf, MAIN, schemaOf } from "../support/manifests.js";
import { picker, randomValue } from "../support/random-values.js";

const RUNS = 30 * Number(process.env.PROPERTY_EFFORT ?? 1);

/** For each key, types of which some fit each other, and predicates that tell them apart. */
const KEYS = {
  n: {
    types: ["pos-int?", "[:int {:min -1 :max 1}]", ":int", "[:maybe :int]", "[:maybe pos-int?]"],
    tests: [
      "(:n %)",
      "(and (:n %) (pos? (:n %)))",
      "(= 0 (:n %))",
      "(< 0 (get % :n 1))",
      "(> (:n %) 0)",
      "(pos? (or (:n %) 0))",
    ],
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
      "[:vector [:map [:a {:optional true} :int]]]",
    ],
    tests: [
      "(get-in % [:box :a])",
      "(contains? (:box %) :a)",
      "(seq (:box %))",
      "(nil? (:box %))",
      "(pos? (or (:a (:box %)) 0))",
    ],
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
    /** A second predicate, in place of a default that takes the rest. */
    last: pick([undefined, undefined, test(), `(not ${test()})`]),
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
    strategy: pick(["parallel", "sequential"]),
    /** Where the join leads on each member's first outcome. */
    outcomes: { left: pick([undefined, target()]), right: pick([undefined, target()]) },
  };
}

const mapOf = (entries) =>
  `[:map ${entries.map(({ key, type, optional }) => `[:${key} {:optional ${optional}} ${type}]`).join(" ")}]`;

/** Leads some of the ways to the end to named exits, and gives the nested workflow exits too. */
function withExits(workflow, pick) {
  const exit = (target) => (target === "end" ? pick(["end", "end/a", "end/b"]) : target);
  const keys = () => randomWorkflow(pick).input;
  for (const route of workflow.routes) {
    route.targets = route.targets.map(exit);
    route.onError = exit(route.onError ?? pick([undefined, "end"]));
  }
  workflow.failures = workflow.failures.map(exit);
  // An optional key could keep a value of the input, which is the nested workflow's own fault.
  for (const entry of workflow.cells.inner.outputs.flat()) entry.optional = false;
  workflow.exits = { end: keys(), "end/a": keys(), "end/b": keys() };
  return workflow;
}

function manifestsOf({ input, cells, routes, failures, optional, strategy, outcomes, exits }) {
  const outputOf = (table) => {
    const rows = Object.entries(table).map(
      ([name, keys]) => `:${name.replace("end/", "")} ${mapOf(keys)}`,
    );
    return `:schema {:output [:per-transition {${rows.join(" ")}}]}`;
  };
  const [yes, no] = cells.inner.outputs;
  const child = exits
    ? `${outputOf({ success: yes, other: no })} :edges {:start {:yes :end/success :default :end/other}}`
    : ":pipeline [:start]";
  const named = Object.entries(outcomes).map(([name, to]) => (to ? `:${name}/yes :${to}` : ""));
  const cell = (name, onError) => {
    const { input, outputs } = cells[name];
    const output = `[:per-transition {:yes ${mapOf(outputs[0])} :default ${mapOf(outputs[1])}}]`;
    return `{:id :${name} :schema {:input ${mapOf(input)} :output ${output}} :on-error ${onError ? `:${onError}` : "nil"}}`;
  };
  const table = (row) => routes.map((it) => row(it) ?? "").join("\n");
  const shape = `{:input ${mapOf(cells.shape.input)} :output ${mapOf(cells.shape.outputs[0])}}`;
  return {
    [MAIN]: `{:input-schema ${mapOf(input)} ${exits ? outputOf(exits) : ""}
      :cells {${table(({ name, onError }) => `:${name} ${cell(name, onError)}`)}
              :left ${cell("left")} :right ${cell("right")} :child :child}
      :joins {:both {:cells [:left :right] :optional [${optional}] :strategy :${strategy}}}
      :edges {${table(({ name, targets: [yes, no] }) => `:${name} {:yes :${yes} :default :${no}}`)}
              :both {:done :child :failure :${failures[0]} ${named.join(" ")}} :child {:success :c3 :failure :end ${exits ? ":other :end/a" : ""}}}
      :transforms {:c2 {:yes {:output {:fn :shape :schema ${shape}}}}}
      :dispatches {${table(({ name, predicate, last }) => predicate && `:${name} [[:yes #${predicate}] ${last ? `[:default #${last}]` : ""}]`)}}}`,
    "workflows/child.edn": `{:cells {:start ${cell("inner")}} ${child}}`,
  };
}

function findingsOf(workflow) {
  const manifests = manifestsOf(workflow);
  return checkFile(catalogOf(manifests[MAIN], manifests), MAIN);
}

/** Takes away just what the checker objects to, so that all the rest is its claim. */
function mend(workflow) {
  for (let last = "", now; (now = JSON.stringify(workflow)) !== last; last = now)
    mendRoutes(workflow);
  mendReaders(workflow);
}

function mendRoutes(workflow) {
  for (const { code, cell, message } of findingsOf(workflow)) {
    const route = workflow.routes.find(({ name }) => name === cell);
    const [, member] = /^:(\w+)/.exec(message) ?? [];
    if (code === "lost-outcome" && member) workflow.outcomes[member] = "end";
    if (code === "unrouted-value") route.last = undefined;
    if (code === "failing-predicate" || code === "unproduced-key") route.predicate = undefined;
  }
}

function mendReaders(workflow) {
  for (const { code, cell, key, message } of findingsOf(workflow)) {
    if (key === undefined) continue;
    const isOfTransform = message.startsWith("A transform");
    const names = isOfTransform ? ["shape"] : [cell === "child" ? "inner" : cell];
    if (code === "same-in-json" && cell === "c2") names.push("shape");
    if (workflow.exits?.[cell]) {
      workflow.exits[cell] = workflow.exits[cell].filter((entry) => entry.key !== key);
      continue;
    }
    for (const reader of names.map((name) => workflow.cells[name])) {
      reader.input = reader.input.filter((entry) => entry.key !== key);
    }
  }
}

/** Runs it with cells that keep to their schemas or throw. The caller and the cells add keys of their own. */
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
      return { ...withExtras(valueOf(outputs[at])), "mycelium/transition": ["yes", "default"][at] };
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
    results.push(
      await compiled.run(
        { ...undeclaredIn(workflow.input), ...valueOf(workflow.input) },
        { maxSteps: 20 },
      ),
    );
  return results;
}

/** For each key that the input does not declare, a value that no cell takes. */
function undeclaredIn(input) {
  const others = Object.keys(KEYS).filter((key) => !input.some((it) => it.key === key));
  return Object.fromEntries(others.map((key) => [key, [[true]]]));
}

function withExtras(output) {
  const isMap = output.box && !Array.isArray(output.box);
  return isMap ? { ...output, box: { ...output.box, extra: true } } : output;
}

/** The steps of these runs that break the promise. */
function breachesIn(results) {
  const within = (entries) => entries.flatMap((it) => [it, ...within(it.steps ?? [])]);
  return within(results.flatMap(({ trace }) => trace)).flatMap(({ cell, error, label, steps }) => {
    if (error) return ["cell-input", "no-edge"].includes(error.kind) ? error.message : [];
    const first = cell === "both" ? steps.find((it) => it.label === "yes") : undefined;
    return first && label !== `${first.cell}/yes` ? `The outcome of ${first.cell} is lost` : [];
  });
}

describe("the promise, on the real runtime", () => {
  it("refuses no input, lacks no edge and loses no outcome in a random workflow with no findings", async () => {
    const seen = { workflows: 0, keysRead: 0 };
    const keepsIt = async (seed) => {
      const pick = picker(seed);
      const workflow = randomWorkflow(pick);
      mend(workflow);
      // What these say of the graph does not weaken the promise.
      const harmless = ["cycle", "dead-predicate"];
      if (findingsOf(workflow).some(({ code }) => !harmless.includes(code))) return;
      seen.workflows++;
      const [breach] = breachesIn(await run(workflow, pick, seen));
      assert.equal(breach, undefined, `${breach}\n${manifestsOf(workflow)[MAIN]}`);
    };
    await fc.assert(fc.asyncProperty(fc.noShrink(fc.noBias(fc.nat())), keepsIt), {
      seed: 6,
      numRuns: RUNS,
    });
    assert.ok(seen.workflows > RUNS / 2 && seen.keysRead > RUNS * 5, JSON.stringify(seen));
  }).timeout(RUNS * 3000);

  it("gives each exit its output, in a random workflow with named exits and no findings", async () => {
    const seen = { keysRead: 0, a: 0, b: 0, end: 0, keysGiven: 0 };
    const keepsIt = async (seed) => {
      const pick = picker(seed);
      const workflow = withExits(randomWorkflow(pick), pick);
      mend(workflow);
      const harmless = ["cycle", "dead-predicate", "unreachable-exit"];
      if (findingsOf(workflow).some(({ code }) => !harmless.includes(code))) return;
      const results = await run(workflow, pick, seen);
      const text = manifestsOf(workflow)[MAIN];
      assert.deepEqual(breachesIn(results), [], text);
      for (const { exit, error, data, trace } of results) {
        assert.notEqual(error?.kind, "workflow-output", text);
        if (exit === undefined) continue;
        const { next } = trace.at(-1);
        if (next !== "end") assert.equal(`end/${exit}`, next);
        const keys = workflow.exits[exit === "end" ? exit : `end/${exit}`];
        assert.ok(toZod(schemaOf(mapOf(keys))).safeParse(data).success, text);
        seen[exit]++;
        seen.keysGiven += keys.length;
      }
    };
    await fc.assert(fc.asyncProperty(fc.noShrink(fc.noBias(fc.nat())), keepsIt), {
      seed: 8,
      numRuns: RUNS,
    });
    assert.ok(
      Object.values(seen).every((count) => count > RUNS / 3),
      JSON.stringify(seen),
    );
  }).timeout(RUNS * 3000);

  it("would see a refusal, where a warning leaves room for one", async () => {
    const pick = picker(1);
    const workflow = randomWorkflow(pick);
    for (const cell of Object.values(workflow.cells)) cell.input = [];
    workflow.input = [{ key: "n", type: ":int", optional: false }];
    workflow.cells.start.input = [{ key: "n", type: "neg-int?", optional: false }];
    assert.match(
      breachesIn(await run(workflow, pick, { keysRead: 0 }))[0],
      /cannot take its input/,
    );
  });
});

describe("the promise, for a step with each", () => {
  const VALUES = ["int", "int & Min<0>", "int | null", "string"];
  const rowOf = (pick) =>
    `{ ${pick(["a", "a", "a?"])}: ${pick(VALUES)}${pick(["", ", b: string"])} }`;

  /** A list, a cell or a workflow for its items, and an output that reads the results. */
  function randomList(pick) {
    const [row, value] = [rowOf(pick), pick(VALUES)];
    const isHandedOn = pick([true, false]);
    const made = `{ c: ${value} }${isHandedOn ? ' & RestOf<"row">' : ""}`;
    const labels = pick([["yes"], ["yes", "no"]]);
    const [isNested, isPicked] = [pick([true, false, false]), pick([true, false, false])];
    const outputs = (type) => ({
      "per-transition": Object.fromEntries(
        labels.map((it) => [it, it === "yes" ? { made: type } : {}]),
      ),
    });
    const input = { row: pick([row, row, "{ a?: unknown }", rowOf(pick)]) };
    const one = { id: "one", schema: { input, output: outputs(made) } };
    const each = { of: "rows", as: "row", into: "all", pick: isPicked ? "made" : undefined };
    const wanted = pick([`{ c: ${value} }`, `{ c: ${value} }`, `{ c: ${pick(VALUES)} }`, row, row]);
    const tagged = `({ outcome: "yes", made: ${wanted} } | { outcome: "no" })`;
    const result = isPicked
      ? wanted
      : pick([`{ made: ${wanted} }`, `{ made?: ${wanted} }`, tagged]);
    const rows = `${row}[]`;
    const main = {
      schema: { input: { rows }, output: { all: `${result}[]` } },
      cells: { start: { ...(isNested ? { id: "inner" } : one), each } },
      pipeline: ["start"],
    };
    const inner = {
      schema: { output: outputs(`{ c: ${value} }`) },
      cells: { start: one },
      edges: { start: Object.fromEntries(labels.map((it) => [it, `end/${it}`])) },
    };
    const manifests = { "workflows/main.json": JSON.stringify(main) };
    if (isNested) manifests["workflows/inner.json"] = JSON.stringify(inner);
    return { manifests, labels, isHandedOn };
  }

  it("completes every run of a random list with no findings, and loses no outcome", async () => {
    const seen = { clean: 0, faulty: 0, items: 0 };
    const keepsIt = async (seed) => {
      const pick = picker(seed);
      const { manifests, labels, isHandedOn } = randomList(pick);
      const catalog = new Catalog(manifestsInMemory(manifests));
      if (catalog.workflows().some((it) => checkWorkflow(it).length > 0)) return void seen.faulty++;
      seen.clean++;
      const main = catalog.workflowIn("workflows/main.json");
      const { cell } =
        catalog.workflowIn("workflows/inner.json")?.steps.get("start") ?? main.steps.get("start");
      const valueOf = (schema) => toJson(randomValue(schema, pick));
      const made = cell.output.schemas.get("yes");
      const taken = [];
      const one = (_, { row }) => {
        taken.push(pick(labels));
        const own = { ...(isHandedOn && row), c: valueOf(made).made.c };
        return {
          ...(taken.at(-1) === "yes" && { made: own }),
          "mycelium/transition": taken.at(-1),
        };
      };
      const compiled = compile("main", { manifests, cells: { one }, store: memoryStore() });
      for (let n = 0; n < 5; n++) {
        taken.length = 0;
        const { error, trace } = await compiled.run(valueOf(main.input));
        assert.equal(error?.message, undefined, JSON.stringify(manifests));
        const outcomes = trace[0].changes.all.map((it) => (labels.length > 1 ? it.outcome : "yes"));
        assert.deepEqual(outcomes, taken);
        seen.items += taken.length;
      }
    };
    await fc.assert(fc.asyncProperty(fc.noShrink(fc.noBias(fc.nat())), keepsIt), {
      seed: 9,
      numRuns: RUNS * 5,
    });
    assert.ok(
      Object.values(seen).every((count) => count > RUNS / 2),
      JSON.stringify(seen),
    );
  }).timeout(RUNS * 3000);
});

describe("findings about one step, beside real runs", () => {
  const TYPES = {
    number: [
      "int",
      "number",
      "int & Min<0>",
      "int & Min<1> & Max<3>",
      "1 | 2",
      "int | null",
      "int | string",
      "unknown",
    ],
    text: ["string", '"a" | "b"', '"a" | null', "uuid", "keyword", "boolean", "string | null"],
    list: [
      "int[]",
      "(int | null)[]",
      "int[] | null",
      "[int, string]",
      "Set<int>",
      "uuid[]",
      "string[]",
    ],
    rows: ["{ n: int }[]", "{ n?: int }[]", "{ n: int | null }[]", "Record<string, int>"],
    map: [
      "{ n: int }",
      "{ n?: int }",
      "{ n: int } | null",
      "{ ok: true, n: int } | { ok: false }",
      "object",
      "Record<string, int>",
    ],
  };
  const SORTS = { a: "number", b: "number", s: "text", xs: "list", rows: "rows", m: "map" };

  function randomTest(pick, depth = 0) {
    const number = (level = 0) =>
      pick([
        () => pick(["data.a", "data.a", "data.b", "data.m.n", "data.xs[0]", "data.rows[0].n"]),
        () => pick(["0", "1", "2", "0.5", "data.xs.length", "data.s.length", "sum(data.xs)"]),
        () => `(${pick(["data.a", "data.b", "data.m.n"])} ${pick(["??", "||"])} ${pick([0, 1])})`,
        () =>
          level > 1
            ? "data.b"
            : `(${number(level + 1)} ${pick([..."+-*/%"])} ${number(level + 1)})`,
        () =>
          level > 0 ? "data.a" : `Math.${pick(["max", "min"])}(${number(1)}, ${pick([0, 1])})`,
      ])();
    const order = () => pick(["<", "<=", ">", ">=", "===", "!=="]);
    const path = () =>
      pick(["data.a", "data.b", "data.s", "data.m", "data.m.n", "data.m.ok", "data.xs"]);
    const inner = () => (depth < 2 ? randomTest(pick, depth + 1) : path());
    return pick([
      () => `${number()} ${order()} ${number()}`,
      () => `${number(2)} ${order()} ${pick([0, 1])}`,
      () => `${path()} ${pick(["== null", "!= null", "=== undefined", "=== null", ""])}`,
      () =>
        pick([
          'data.s == "a"',
          'data.s != "b"',
          'data.s.startsWith("a")',
          '"n" in data.m',
          "data.xs.includes(1)",
        ]),
      () =>
        `data.xs.${pick(["some", "every"])}((x) => ${pick(["", "x != null && "])}x ${order()} 1)`,
      () =>
        `data.rows${pick(["", ".filter((it) => it.n != null)"])}.some((it) => it.n ${order()} 1)`,
      () => `(${inner()}) ${pick(["&&", "||"])} (${inner()})`,
      () => `(${inner()}) ? (${inner()}) : !(${inner()})`,
    ])();
  }

  /** A cell that gives these keys and dispatches on them, and one that reads some of them. */
  function randomStep(pick) {
    const keys = (chances) =>
      Object.fromEntries(
        Object.entries(SORTS)
          .filter(() => pick(chances))
          .map(([key, sort]) => [pick([key, key, `${key}?`]), pick(TYPES[sort])]),
      );
    const first = randomTest(pick);
    const tests = { first, second: pick([`!(${first})`, randomTest(pick), "true"]) };
    const [output, input] = [keys([true]), keys([true, false, false, false, false])];
    const manifest = {
      cells: { start: { id: "start", schema: { output } }, use: { id: "use", schema: { input } } },
      edges: { start: { first: "use", second: "end" }, use: "end" },
      dispatches: { start: tests },
    };
    return { "workflows/main.json": JSON.stringify(manifest) };
  }

  it("miss no failure of a dispatch or a reader, and show values that do fail", async () => {
    const seen = { clean: 0, shown: 0, refused: 0 };
    const agrees = async (seed) => {
      const pick = picker(seed);
      const manifests = randomStep(pick);
      const workflow = new Catalog(manifestsInMemory(manifests)).workflows()[0];
      const codes = checkWorkflow(workflow).map(({ code }) => code);
      if (
        codes.some((it) => ["mistyped-predicate", "opaque-predicate", "unknown-field"].includes(it))
      )
        return;
      const [start, use] = ["start", "use"].map((name) => workflow.steps.get(name));
      const contract = new OutputContract(start, []);
      const outputs = Array.from({ length: 15 }, () => randomValue(start.cell.output.schema, pick));
      const valid = outputs.filter(Boolean).map((it) => toJson(it));
      const judge = (output) => contract.judge(output, new Layer({}));
      const refuses = (data) => new Shape(use.cell.input, String).read(new Layer(data)).faults;
      const text = (value) => `${JSON.stringify(value)} in ${manifests["workflows/main.json"]}`;

      const hasDoubt = codes.some((it) => ["unrouted-value", "failing-predicate"].includes(it));
      const hasMisfit = codes.some((it) => /^(missing-key|type-|same-in)/.test(it));
      if (!hasDoubt) seen.clean++;
      for (const output of valid) {
        const { kind, outcome, changes } = judge(output);
        if (!hasDoubt) assert.notEqual(kind, "no-edge", text(output));
        if (!hasMisfit && outcome?.label === "first")
          assert.deepEqual(refuses(changes), [], text(output));
      }
      for (const { value } of dispatchFaults(workflow, flowOf(workflow))) {
        if (!value) continue;
        seen.shown++;
        assert.equal(judge(toJson(value)).kind, "no-edge", text(toJson(value)));
      }
      for (const { code, key, fit, given } of misfits(workflow, flowOf(workflow))) {
        if (code !== "type-mismatch") continue;
        seen.refused++;
        const value = toJson(fit.value);
        assert.ok(toZod(given).safeParse(value).success, text(value));
        assert.ok(
          refuses({ [key]: value }).some((it) => it.key === key),
          text(value),
        );
      }
    };
    await fc.assert(fc.asyncProperty(fc.noShrink(fc.noBias(fc.nat())), agrees), {
      seed: 7,
      numRuns: RUNS * 4,
    });
    assert.ok(
      Object.values(seen).every((count) => count > RUNS / 2),
      JSON.stringify(seen),
    );
  }).timeout(RUNS * 3000);
});
