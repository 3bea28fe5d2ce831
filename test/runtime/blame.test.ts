import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { blameOf } from "../../src/runtime/blame.js";
import { cell, never, nothing, single, throwing, workflow } from "./workflows.js";

const blamed = async (flow, input = {}) => blameOf(await flow.run(input));

describe("blame", () => {
  it("falls on a cell that breaks its contract, with its input and output", async () => {
    const flow = single("{:n :int}", "{:twice :int}", () => ({ twice: "2" }));
    const { id, message, input, output } = await blamed(flow, { n: 1, other: true });
    assert.deepEqual([id, input, output], ["t/a", { n: 1 }, { twice: "2" }]);
    assert.match(message, /:twice is "2"/);
  });

  it("falls on the writer of a value that a later cell refuses", async () => {
    const flow = workflow(
      `:cells {:start ${cell("a", "{}", "{:n :any}")} :b ${cell("b", "{:n :int}")}}
       :pipeline [:start :b]`,
      { a: () => ({ n: "one" }), b: nothing },
    );
    const { id, output } = await blamed(flow);
    assert.deepEqual([id, output], ["t/a", { n: "one" }]);
  });

  it("passes over a handler, to the cell that led to it", async () => {
    const flow = workflow(
      `:cells {:start ${cell("a", "{:n :int}", "{}", ":on-error :tidy")} :tidy ${cell("tidy")}}
       :edges {:start :end :tidy :error}`,
      { a: throwing("down"), tidy: nothing },
    );
    const { id, input } = await blamed(flow, { n: 1 });
    assert.deepEqual([id, input], ["t/a", { n: 1 }]);
  });

  it("falls on a cell that chose :error, with the input as it was", async () => {
    const flow = workflow(
      `:cells {:start ${cell("a", "{:n :int}", "{:n :int}")}} :edges {:start {:ok :end :bad :error}}`,
      { a: () => ({ "mycelium/transition": "bad", n: 2 }) },
    );
    const { input, output } = await blamed(flow, { n: 1 });
    assert.deepEqual([input, output], [{ n: 1 }, { n: 2 }]);
  });

  it("finds the cell that was at work when a nested workflow ran out of time", async () => {
    const flow = workflow(
      ":cells {:start :inner} :edges {:start :end} :timeouts {:start 5}",
      { slow: never },
      { others: { inner: `:cells {:start ${cell("slow")}} :pipeline [:start]` } },
    );
    assert.equal((await blamed(flow)).id, "t/slow");
  });

  it("finds a broken contract that an edge covered up, but forgives a handled throw", async () => {
    const handled = (a) =>
      workflow(
        `:cells {:start ${cell("a", "{}", "{}", ":on-error :tidy")} :tidy ${cell("tidy")}}
         :edges {:start :end :tidy :end}`,
        { a, tidy: nothing },
      );
    assert.equal((await blamed(handled(() => ({ extra: 1 })))).id, "t/a");
    assert.equal(await blamed(handled(throwing("down"))), undefined);
  });

  it("spares the cells where the input, a resource or an interceptor is at fault", async () => {
    const flows = [
      single("{:n :int}", "{}", nothing),
      single("{}", "{}", nothing, {
        more: ":requires [:db]",
        resources: { db: { open: throwing("refused") } },
      }),
      single("{}", "{}", nothing, {
        rest: ":interceptors [{:id :log :scope :all :pre :log}]",
        functions: { log: throwing("full") },
      }),
    ];
    for (const flow of flows) {
      const result = await flow.run({});
      assert.deepEqual([result.status, blameOf(result)], ["failed", undefined]);
    }
  });
});

describe("MYCELIUM_TRACE_FILE", () => {
  let folder;
  beforeEach(() => (folder = mkdtempSync(join(tmpdir(), "mycelium-trace-"))));
  afterEach(() => {
    delete process.env.MYCELIUM_TRACE_FILE;
    rmSync(folder, { recursive: true });
  });

  it("gets a line for each run, with what JSON can hold of the failure", async () => {
    const file = (process.env.MYCELIUM_TRACE_FILE = join(folder, "runs.jsonl"));
    const loop = {};
    loop.self = loop;
    const flow = single("{:n :int}", "{}", (_, { n }) => (n > 0 ? { big: 1n, loop } : {}));
    for (const n of [0, 1, "one"]) await flow.run({ n });

    const lines = readFileSync(file, "utf8").trimEnd().split("\n").map(JSON.parse);
    assert.deepEqual(
      lines.map(({ workflow, status, error }) => [workflow, status, error?.kind]),
      [
        ["main", "completed", undefined],
        ["main", "failed", "cell-output"],
        ["main", "failed", "workflow-input"],
      ],
    );
    const { id, input, output } = blameOf(lines[1]);
    assert.deepEqual([id, input], ["t/a", { n: 1 }]);
    assert.deepEqual(output, { big: "1", loop: { self: "[circular]" } });
  });
});
