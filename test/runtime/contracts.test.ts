import assert from "node:assert/strict";
import { compile, CompileError } from "../../src/runtime/index.js";
import { cell, nothing, single, workflow } from "./workflows.js";

describe("a run's contracts", () => {
  it("shows a cell only its keys, its resources and its params, and lets no other key in", async () => {
    let seen;
    const code = (resources, data, { params, error }) => {
      seen = { resources, data, params, error };
      return { b: data.a + 1, "mycelium/note": 1 };
    };
    const input = { a: 1, secret: "s" };
    const { data } = await single("{:a :int}", "{:b :int}", code, {
      more: ":requires [:db] :params {:mode :fast}",
      resources: { db: { open: () => "db" }, mail: { open: assert.fail } },
    }).run(input);
    assert.deepEqual(seen, {
      resources: { db: "db" },
      data: { a: 1 },
      params: { mode: "fast" },
      error: undefined,
    });
    assert.deepEqual(data, { a: 1, b: 2 });
    assert.deepEqual(input, { a: 1, secret: "s" });
  });

  it("refuses bad workflow input, naming the place and the value", async () => {
    const flow = single("{:user [:map [:tags [:vector :string]]] :n :int}", "{}", assert.fail);
    const { error } = await flow.run({ user: { tags: ["a", 2] } });
    assert.deepEqual([error.kind, error.keys], ["workflow-input", ["user", "n"]]);
    assert.match(error.message, /:user\.tags\[1\] is 2 \(expected string\); :n is missing/);
    assert.match((await flow.run([])).error.message, /it is an array/);
  });

  it("refuses a cell's input where its producer said too little", async () => {
    const { error, data } = await workflow(
      `:cells {:start ${cell("a", "{}", "{:n :any}")} :b ${cell("b", "{:n :int}")}} :pipeline [:start :b]`,
      { a: () => ({ n: "1" }), b: assert.fail },
    ).run({});
    assert.deepEqual(
      [error.kind, error.cell, error.id, error.keys],
      ["cell-input", "b", "t/b", ["n"]],
    );
    assert.deepEqual(data, { n: "1" });
  });

  const cyclic = {};
  cyclic.self = cyclic;
  for (const [what, result, message] of [
    ["lacks a key", {}, /:b is missing/],
    ["has the wrong type", { b: "2" }, /:b is "2" \(expected number\)/],
    ["adds an undeclared key", { b: 2, c: 3 }, /:c is not declared/],
    ["changes an undeclared key", { b: 2, a: [9] }, /:a is not declared/],
    ["is no map", [2], /returned an array/],
    ["contains itself", { b: cyclic }, /:b cannot be read: it contains itself/],
  ]) {
    it(`fails on a result that ${what}`, async () => {
      const { error, data } = await single("{:a [:vector :int]}", "{:b :int}", () => result).run({
        a: [1],
      });
      assert.deepEqual(
        [error.kind, error.input, error.output],
        ["cell-output", { a: [1] }, result],
      );
      assert.match(error.message, message);
      assert.deepEqual(data, { a: [1] });
    });
  }

  it("lets a cell hand its input back unchanged", async () => {
    const flow = single("{:a [:vector :int]}", "{:b :int}", (_, data) => ({ ...data, b: 2 }));
    assert.deepEqual((await flow.run({ a: [1] })).trace[0].changes, { b: 2 });
  });

  it("keeps the map and the trace safe from a cell that mutates what it got or gave", async () => {
    const kept = { list: [1] };
    const { data, trace } = await workflow(
      `:cells {:start ${cell("a", "{}", "{:list [:vector :int]}")} :b ${cell("b", "{:list [:vector :int]}")}} :pipeline [:start :b]`,
      { a: () => kept, b: (_, { list }) => void (list.push(2), kept.list.push(3)) },
    ).run({});
    assert.deepEqual([data, trace[0].changes], [{ list: [1] }, { list: [1] }]);
  });

  it("treats __proto__ and constructor as keys like any other", async () => {
    const input = "[:map [:__proto__ [:map [:x :int]]] [:constructor {:optional true} :int]]";
    const flow = single(input, "{:keys [:vector :string]}", (_, data) => ({
      keys: Object.keys(data),
    }));
    const { data } = await flow.run(JSON.parse(`{"__proto__": {"x": 1}}`));
    assert.equal(JSON.stringify(data), `{"__proto__":{"x":1},"keys":["__proto__"]}`);
  });

  it("validates the workflow's output", async () => {
    const flow = single("{}", "{:n :any}", () => ({ n: "x" }), {
      rest: ":schema {:input {} :output {:n :int}}",
    });
    const { error } = await flow.run({});
    assert.deepEqual([error.kind, error.cell, error.keys], ["workflow-output", "end", ["n"]]);
  });

  it("drops the keys that only the cell's other contracts declare", async () => {
    const others = { other: `:cells {:start ${cell("a", "{}", "{:y :int}")}} :pipeline [:start]` };
    const { data } = await single("{}", "{:x :int}", () => ({ x: 1, y: 2 }), { others }).run({});
    assert.deepEqual(data, { x: 1 });
  });
});

describe("compile", () => {
  it("lists everything that is not supplied, and an opaque predicate by name", () => {
    const body = `:cells {:start ${cell("a", "{:s :string}", "{}", ":requires [:db]")}}
      :edges {:start {:yes :end}} :dispatches {:start [[:yes (fn [d] (re-find #"x" (:s d)))]]}
      :interceptors [{:id :log :scope :all :pre log}]`;
    assert.throws(
      () => workflow(body, {}, { resources: { db: {} } }),
      (error) => {
        assert.ok(error instanceof CompileError);
        const problems = error.problems.map(({ kind, name }) => `${kind} ${name}`);
        assert.deepEqual(problems, [
          "predicate re-find",
          "cell t/a",
          "function log",
          "resource db",
        ]);
        return true;
      },
    );
  });

  it("refuses a workflow with errors, or one that uses such a workflow", () => {
    const broken = `:cells {:start ${cell("a")}} :edges {:start :nowhere}`;
    const refusal = /workflows\/\w+\.edn:1:\d+ unknown-target/;
    assert.throws(() => workflow(broken, { a: nothing }), refusal);
    const parent = `:cells {:start :child} :edges {:start {:success :end :failure :error}}`;
    assert.throws(() => workflow(parent, { a: nothing }, { others: { child: broken } }), refusal);
  });

  it("names the workflows that there are", () => {
    const manifests = { "workflows/a.edn": `{:cells {:start ${cell("a")}} :pipeline [:start]}` };
    assert.throws(() => compile("b", { manifests, cells: {} }), /workflow "b"\. There are: "a"\./);
  });
});
