import assert from "node:assert/strict";
import { catalogOf, cell, checkManifest, MAIN, summaryOf } from "../support/manifests.js";

const one = (definition, rest = "") =>
  `{:cells {:start ${definition}} :edges {:start :end} ${rest}}`;
const workflowOf = (text, others) => catalogOf(text, others).workflowIn(MAIN);

describe("reading a workflow", () => {
  it("takes its id from the file, and its input from the start cell", () => {
    const { id, input } = workflowOf(one(cell("{:a :int}")));
    assert.deepEqual([id, input.entries.map(({ key }) => key)], ["main", ["a"]]);
  });

  it("reads policies, interceptors and regions", () => {
    const workflow = workflowOf(
      one(
        cell("{}", "{}", ":params {:mode :fast} :async? true"),
        `:resilience {:start {:timeout {:timeout-ms 5} :circuit-breaker {:wait-in-open-ms 9}}}
         :interceptors [{:id :log :scope {:id-match "ui/*"} :post my/log}] :regions {:all [:start]}`,
      ),
    );
    const { resilience, params } = workflow.steps.get("start");
    assert.deepEqual(
      [resilience.timeout, resilience.circuitBreaker],
      [{ timeoutMs: 5 }, { waitInOpenMs: 9 }],
    );
    assert.deepEqual(params, { mode: "fast" });
    const [{ scope, post }] = workflow.interceptors;
    assert.deepEqual([scope, post.name], [{ kind: "id-match", glob: "ui/*" }, "my/log"]);
    assert.equal(workflow.regions.get("all")[0].name, "start");
    assert.deepEqual(workflow.problems, []);
  });

  it("tells the older per-transition spelling from a short map by the labels", () => {
    const kindWith = (edges) =>
      workflowOf(
        `{:cells {:start ${cell("{}", "{:ok [:map [:a :int]]}")}} :edges {:start ${edges}}}`,
      ).steps.get("start").cell.output.kind;
    assert.deepEqual(
      [kindWith("{:ok :end}"), kindWith("{:done :end}")],
      ["per-transition", "single"],
    );
  });

  it("keeps the model of a half-typed manifest, with one finding", () => {
    const text = `
      {:cells {:start {:id :a :schema {:input {:x :int} :output {}}
       ;;             ^ syntax
               :next ${cell("{:y :int}")}}
       :edges {:start :next :next :end}}`;
    checkManifest(text);
    const { complete, steps } = workflowOf(text);
    assert.deepEqual(
      [complete, [...steps.keys()], steps.get("start").edges.length],
      [false, ["start", "next"], 1],
    );
  });

  it("reads a misspelt key as the one meant", () => {
    checkManifest(`
      {:cells {:start {:id :a :shema {:output {:x :int}} :my/note 1 :colour :red}
       ;;                     ^^^^^^ misspelt-key
       ;;                                                           ^^^^^^^ unknown-key
               :next ${cell("{:x :int}")}}
       :edges {:strat :next :next :end}}
       ;;      ^^^^^^ unknown-cell`);
  });

  it("reports a bad schema, and no misfit that follows from it", () => {
    const findings = checkManifest(`
      {:cells {:start {:id :a :schema {:output {:x :strng :y :integer}}}
       ;;                                          ^^^^^^ bad-schema
       ;;                                                    ^^^^^^^^ bad-schema
               :next ${cell("{:x :string :y :int}")}}
       :pipeline [:start :next]}`);
    assert.deepEqual(
      findings.map(({ message }) => message.split("mean ")[1]),
      [":string?", ":int?"],
    );
  });

  for (const [situation, text, expected] of [
    ["a contract that is no map", one(cell(":int")), ["bad-schema start"]],
    ["a contract that is a union", one(cell("[:or {:a :int} {:b :int}]")), ["loose-schema start"]],
    ["a bad regex", one(cell('{:a [:re "("]}')), ["bad-schema start"]],
    ["an empty range", one(cell("{:a [:int {:min 2 :max 1}]}")), ["bad-schema start"]],
    ["an entry given twice", one(cell("[:map [:a :int] [:a :int]]")), ["duplicate-key start"]],
    [
      "a name that stands for itself",
      one(cell("{:a :x}"), ":schemas {:x [:maybe :y] :y :x}"),
      ["bad-schema"],
    ],
    [
      "a name that merges itself",
      one(cell(":x"), ":schemas {:x [:merge :x {:a :int}]}"),
      ["bad-schema"],
    ],
    ["a cell with no schema", one("{:id :a}"), ["no-schema start"]],
    ["a cell with no id", one("{:schema {}}"), ["bad-value start"]],
    [
      "a cell named as an ending",
      `{:cells {:start ${cell()} :end ${cell()}} :edges {:start :end}}`,
      ["duplicate-name end"],
    ],
    ["a pipeline beside edges", one(cell(), ":pipeline [:start]"), ["bad-pipeline"]],
    ["a time-out that is no number", one(cell(), ':timeouts {:start "5"}'), ["bad-value start"]],
    [
      "a region with an unknown cell",
      one(cell(), ":regions {:r [:nobody]}"),
      ["unknown-cell nobody"],
    ],
    ["edges that are no map", `{:cells {:start ${cell()}} :edges [:start]}`, ["bad-value"]],
    ["an empty file", ";; later", ["syntax"]],
    ["a file that is not ours", "{:deps {a/b {}}}", []],
  ]) {
    it(situation, () => assert.deepEqual(summaryOf(text), expected));
  }

  it("holds examples to the schemas", () => {
    checkManifest(`
      {:cells {:start {:id :a :schema {:input {:n :int} :output [:per-transition {:ok {:x :double}}]}
                       :examples [{:input {:n 1} :output {:x 2} :transition :ok}
                                  {:input {}}
       ;;                         ^^^^^^^^^^^ bad-example
                                  {:input {:n 1} :output {:x "2"}}
       ;;                         ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ bad-example
                                  {:input {:n 1} :transition :no}]}}
       ;;                         ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ bad-example
       :edges {:start {:ok :end}}}`);
  });

  it("reports a resource that the project does not declare", () => {
    const text = `
      {:cells {:start {:id :a :schema {} :requires [:db :mail]}} :edges {:start :end}}
       ;;                                               ^^^^^ undeclared-resource`;
    checkManifest(text, {}, { facts: { declaredResources: new Set(["db"]) } });
  });
});
