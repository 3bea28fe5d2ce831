import assert from "node:assert/strict";
import { join } from "node:path";
import { context, SpanStatusCode, trace } from "@opentelemetry/api";
import { AsyncLocalStorageContextManager } from "@opentelemetry/context-async-hooks";
import * as sdk from "@opentelemetry/sdk-trace-base";
import * as library from "../../src/runtime/index.js";
import { scratchFolder, writeFiles } from "../support/project.js";
import { cell, nothing, throwing, workflow } from "./workflows.js";

const { compile, defineCells, fileStore, loadCells, memoryStore, storeTests, testCell } = library;

describe("defining and loading cells", () => {
  it("joins sets, and refuses an id that comes twice or a value that is no function", () => {
    assert.deepEqual(Object.keys(defineCells({ ":a/b": nothing }, { c: nothing })), ["a/b", "c"]);
    assert.throws(() => defineCells({ "a/b": nothing }, { ":a/b": nothing, c: 1 }), {
      name: "CompileError",
      message: "The cell a/b is defined twice.\nThe cell c is 1, not a function.",
    });
  });

  it("loads a folder's modules, and refuses two files for one id", async () => {
    const folder = scratchFolder();
    writeFiles(folder, {
      "a/one.mjs": "export default () => 1;",
      "a/two.cjs": "exports.default = () => 2;",
      "a/one.contract.js": "throw new Error('not a cell');",
    });
    const cells = await loadCells(folder);
    assert.deepEqual([cells["a/one"](), cells["a/two"](), Object.keys(cells).length], [1, 2, 2]);
    writeFiles(folder, { "a/two.mjs": "export default () => 3;" });
    await assert.rejects(loadCells(folder), /a\/two is defined twice/);
  });

  it("refuses a bad schema, and two workflows with one id", () => {
    const body = (input) => `:cells {:start ${cell("a", input)}} :pipeline [:start]`;
    assert.throws(() => workflow(body("{:n :integr}"), { a: nothing }), /integr/);
    const text = `{:id :main ${body("{}")}}`;
    const manifests = { "workflows/a.edn": text, "workflows/b.edn": text };
    assert.throws(() => compile("main", { manifests, cells: {} }), /a.edn and workflows\/b.edn/);
  });
});

describe("testCell", () => {
  const half = cell(
    "half",
    "{:n :int}",
    "[:per-transition {:even {:half :int} :odd {}}]",
    ":requires [:log] :params {:by 2}",
  );
  const manifests = {
    "workflows/w.edn": `{:cells {:start ${half}} :edges {:start {:even :end :odd :end}}}`,
  };
  const tried = (code, input, resources = { log: [], secret: 1 }) =>
    testCell("t/half", { manifests, cell: code, input, resources });

  it("shows a cell its own keys, resources and params, and gives its outcome", async () => {
    const code = (resources, data, { params }) => {
      assert.deepEqual([resources, data], [{ log: [] }, { n: 4 }]);
      return { "mycelium/transition": "even", half: data.n / params.by };
    };
    const expected = { status: "completed", label: "even", output: { half: 2 } };
    assert.deepEqual(await tried(code, { n: 4, other: 1 }), expected);
  });

  it("fails as a run would", async () => {
    const results = await Promise.all([
      tried(nothing, { n: "4" }),
      tried(() => ({ "mycelium/transition": "even", half: 0.5 }), { n: 1 }),
      tried(nothing, { n: 1 }),
      tried(throwing("down"), { n: 1 }),
    ]);
    assert.deepEqual(
      results.map(({ error }) => [error.kind, ...error.keys].join(" ")),
      ["cell-input n", "cell-output half", "no-edge", "threw"],
    );
  });

  it("refuses an unknown cell and a missing resource", async () => {
    await assert.rejects(tried(nothing, { n: 1 }, {}), /resource "log"/);
    await assert.rejects(
      testCell("t/x", { manifests, cell: nothing, input: {} }),
      /uses the cell t\/x/,
    );
  });
});

describe("the tests of a store", () => {
  const stores = { memory: memoryStore, files: () => fileStore(join(scratchFolder(), "runs")) };
  for (const [kind, open] of Object.entries(stores)) {
    for (const { name, run } of storeTests(open)) it(`${kind}: ${name}`, run);
  }

  it("catch a store whose claim is not atomic", async () => {
    const racy = () => {
      const store = memoryStore();
      let isClaimed = false;
      const claim = async () => !isClaimed && (await store.load("x"), (isClaimed = true));
      return { ...store, claim };
    };
    const { run } = storeTests(racy).find(({ name }) => name.includes("at once"));
    await assert.rejects(run, /winning claims gave 16, not 1/);
  });
});

describe("resuming under a changed manifest", () => {
  const version = (store, { writes, reads, between = "{}" }, calls = []) =>
    workflow(
      `:cells {:start ${cell("a", "{}", writes)} :wait ${cell("wait")}
               :pay ${cell("pay", "{}", between)} :last ${cell("last", reads)}}
       :pipeline [:start :wait :pay :last]`,
      {
        a: () => ({ n: 1 }),
        wait: () => ({ "mycelium/halt": true }),
        pay: () => (calls.push("pay"), between === "{}" ? {} : { tax: 2 }),
        last: nothing,
      },
      { store },
    );
  const first = { writes: "{:n :int}", reads: "{:n :int}" };

  it("says which later step the data no longer fits, before any cell runs", async () => {
    const [store, calls] = [memoryStore(), []];
    const { id } = await version(store, first).run({});
    for (const [schema, message] of [
      ["{:n :int :tax :int}", /:last could not take the saved data: :tax is missing/],
      ["{:n :string}", /:last could not take the saved data: :n is 1/],
    ]) {
      const resuming = version(store, { writes: schema, reads: schema }, calls).resume(id);
      await assert.rejects(resuming, { code: "changed-workflow", message });
    }
    assert.deepEqual(calls, []);
    assert.equal((await version(store, first).resume(id)).status, "completed");
  });

  it("goes on where a step ahead, or the resume, supplies the new key", async () => {
    const store = memoryStore();
    const reads = "{:n :int :tax :int}";
    const halt = async () => (await version(store, first).run({})).id;
    const ahead = version(store, { ...first, reads, between: "{:tax :int}" });
    assert.deepEqual((await ahead.resume(await halt())).data, { n: 1, tax: 2 });
    const given = version(store, { writes: reads, reads });
    assert.deepEqual((await given.resume(await halt(), { tax: 3 })).data, { n: 1, tax: 3 });
  });
});

describe("OpenTelemetry", () => {
  before(() => context.setGlobalContextManager(new AsyncLocalStorageContextManager().enable()));
  after(() => context.disable());

  it("nests a span for each run, step and member, and a cell's own within those", async () => {
    const exporter = new sdk.InMemorySpanExporter();
    const spanProcessors = [new sdk.SimpleSpanProcessor(exporter)];
    const tracer = new sdk.BasicTracerProvider({ spanProcessors }).getTracer("test");
    const query = async () => {
      await new Promise(setImmediate);
      tracer.startSpan("query").end();
    };
    const { id } = await workflow(
      `:cells {:start ${cell("a")} :b ${cell("b")} :c ${cell("c")}}
       :joins {:both {:cells [:b :c]}} :edges {:start :both :both {:done :end}}`,
      { a: nothing, b: query, c: throwing("down") },
      { tracer },
    ).run({});

    const spans = exporter.getFinishedSpans();
    const nameOf = (parent) => spans.find((it) => it.spanContext().spanId === parent?.spanId)?.name;
    const isError = ({ code }) => code === SpanStatusCode.ERROR;
    assert.deepEqual(
      spans.map((span) => [span.name, nameOf(span.parentSpanContext), isError(span.status)]),
      [
        ["cell t/a", "workflow main", false],
        ["cell t/c", "join both", true],
        ["query", "cell t/b", false],
        ["cell t/b", "join both", false],
        ["join both", "workflow main", true],
        ["workflow main", undefined, true],
      ],
    );
    assert.equal(spans[1].events[0].attributes["exception.message"], "down");
    assert.equal(spans.at(-1).attributes["mycelium.run"], id);
    assert.equal(trace.getActiveSpan(), undefined);
  });
});
