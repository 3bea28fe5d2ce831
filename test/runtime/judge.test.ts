import assert from "node:assert/strict";
import { Catalog } from "../../src/manifest/catalog.js";
import { manifestsInMemory } from "../../src/manifest/files.js";
import { judgeResult } from "../../src/runtime/judge.js";
import { cell } from "./workflows.js";

function dispatching(predicate, no = "{:b :int}") {
  const output = `[:per-transition {:yes {:a :int} :default ${no}}]`;
  const text = `{:cells {:start ${cell("a", "[:map [:shown {:optional true} :int]]", output)}}
    :edges {:start {:yes :end :default :end}} :dispatches {:start [[:yes (fn [d] ${predicate})]]}}`;
  const catalog = new Catalog(manifestsInMemory({ "workflows/w.edn": text }));
  return catalog.workflows()[0].steps.get("start");
}

describe("judgeResult", () => {
  it("routes on the cell's input, where an absent key is known to be absent", () => {
    const step = dispatching("(:shown d)");
    assert.deepEqual(judgeResult(step, { shown: 0 }, { a: 1 }), { ok: true, label: "yes" });
    assert.deepEqual(judgeResult(step, {}, { a: 1 }), {
      ok: false,
      message:
        "The cell broke its contract for :default: :b is missing; :a is not declared as an output.",
    });
  });

  it("accepts what any outcome that could win accepts, where a predicate reads an unseen key", () => {
    const step = dispatching("(> (:unseen d) 1)");
    assert.deepEqual(judgeResult(step, {}, { a: 1 }), { ok: true, label: "yes" });
    assert.deepEqual(judgeResult(step, {}, { b: 1 }), { ok: true, label: "default" });
    assert.equal(judgeResult(step, {}, { c: 1 }).ok, false);
  });

  it("rules out an outcome that cannot win whatever the unseen key holds", () => {
    assert.equal(judgeResult(dispatching("(and (:unseen d) (:shown d))"), {}, { a: 1 }).ok, false);
  });

  it("gives no label where several outcomes could win and accept", () => {
    assert.deepEqual(judgeResult(dispatching("(:unseen d)", "{:a :int}"), {}, { a: 1 }), {
      ok: true,
    });
  });
});
