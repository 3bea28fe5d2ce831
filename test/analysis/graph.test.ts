import assert from "node:assert/strict";
import { checkWorkflow } from "../../src/analysis/check.js";
import { catalogOf, cell, checkManifest, MAIN, summaryOf } from "../support/manifests.js";

describe("the shape of the graph", () => {
  it("reports a misspelt target, and nothing that follows from it", () => {
    const [{ message }] = checkManifest(`
      {:cells {:start ${cell("{}", "{:a :int}")} :render ${cell("{:a :int}")}}
       :edges {:start :rendr :render :end}}
       ;;             ^^^^^^ unknown-target`);
    assert.match(message, /Did you mean :render\?/);
  });

  it("reports a misspelt name in a pipeline as a target", () => {
    const text = `{:cells {:start ${cell()} :render ${cell()} :z ${cell()}} :pipeline [:start :rendr :z]}`;
    assert.deepEqual(summaryOf(text), ["unknown-target start"]);
  });

  it("reports the first of a row of lost cells", () => {
    const [{ message }] = checkManifest(`
      {:cells {:start ${cell()} :second ${cell("{:a :int}")}
               :first ${cell()}}
       ;;      ^^^^^^ unreachable-cell
       :edges {:start :end :first :second :second :end}}`);
    assert.match(message, /and so none to :second/);
  });

  it("reports a closed loop once, and not the cells that lead into it", () => {
    checkManifest(`
      {:cells {:start ${cell()} :b ${cell()}
               :a ${cell()}}
       ;;      ^^ no-exit via start > a
       :edges {:start :a :a :b :b :a}}`);
  });

  const one = (definition, rest) => `{:cells {:start ${definition}} ${rest}}`;
  const TWO = cell("{}", "{}", ":transitions #{:found :absent}");
  for (const [situation, text, expected] of [
    ["a cell with no edge", one(cell("{}", "{}", ":on-error :error"), ""), ["no-exit start"]],
    ["no start", `{:cells {:first ${cell()}} :edges {:first :end}}`, ["no-start"]],
    [
      "an unknown handler",
      one(cell("{}", "{}", ":on-error :oops"), ":edges {:start :end}"),
      ["unknown-target start"],
    ],
    [
      "a transition with no edge",
      one(TWO, ":edges {:start {:found :end}}"),
      ["missing-edge start"],
    ],
    [
      "a misspelt label, once",
      one(TWO, ":edges {:start {:found :end :absnt :end}}"),
      ["missing-edge start"],
    ],
    ["a default edge covers the rest", one(TWO, ":edges {:start {:found :end :default :end}}"), []],
    [
      "an edge that no outcome takes",
      one(TWO, ":edges {:start {:found :end :absent :end :x :end}}"),
      ["dead-edge start"],
    ],
    [
      "a label with no predicate",
      one(
        cell(),
        ":edges {:start {:a :end :b :end}} :dispatches {:start [[:a (constantly true)]]}",
      ),
      ["missing-predicate start"],
    ],
    [
      "a predicate with no label",
      one(
        cell(),
        ":edges {:start {:a :end}} :dispatches {:start [[:a (constantly 1)] [:b (constantly 1)]]}",
      ),
      ["missing-edge start"],
    ],
    [
      "an output that no dispatch picks",
      one(
        cell("{}", "[:per-transition {:a {} :b {}}]"),
        ":edges {:start {:a :end}} :dispatches {:start [[:a (constantly 1)]]}",
      ),
      ["unused-outcome start"],
    ],
    [
      "a time-out with no edge",
      one(cell(), ":edges {:start :end} :timeouts {:start 5}"),
      ["no-timeout-edge start"],
    ],
  ]) {
    it(situation, () => assert.deepEqual(summaryOf(text), expected));
  }
});

describe("joins", () => {
  const join = ({
    a = cell("{}", "{:a :int}"),
    b = cell("{}", "{:b :int}"),
    options = "",
    edges = "{:done :use :failure :undo}",
  }) => `
    {:cells {:start ${cell()} :a ${a} :b ${b} :use ${cell("{:a :int :b :int}")} :undo ${cell()}}
     :joins {:both {:cells [:a :b] ${options}}}
     :edges {:start :both :both ${edges} :use :end :undo :end}}`;
  const BOTH = cell("{}", "{:a :string :b :int}");
  const HANDLED = cell("{}", "{:a :int}", ":on-error :use");

  for (const [situation, parts, expected] of [
    [":done carries every output", {}, []],
    [
      ":failure carries none",
      { edges: "{:done :undo :failure :use}" },
      ["missing-key use a", "missing-key use b"],
    ],
    [
      "members do not see each other, even in turn",
      { b: cell("{:a :int}", "{:b :int}"), options: ":strategy :sequential" },
      ["missing-key b a"],
    ],
    [
      "an optional member's keys may be absent",
      { options: ":optional [:b]" },
      ["missing-key use b"],
    ],
    [
      "a member gives what all its outcomes give",
      { b: cell("{}", "[:per-transition {:x {:b :int} :y {}}]") },
      ["missing-key use b", "lost-outcome both"],
    ],
    ["two members write one key", { b: BOTH }, ["join-conflict both a"]],
    ["a merge function settles that", { b: BOTH, options: ":merge-fn :sum" }, []],
    ["a :failure edge overrides a member's handler", { a: HANDLED }, []],
    [
      "without one, the handler gets the earlier map",
      { a: HANDLED, edges: "{:done :undo}" },
      ["missing-key use a", "missing-key use b"],
    ],
    ["a member has no edges", { edges: "{:done :use :failure :undo} :a :end" }, ["bad-join both"]],
    ["a join needs a way on", { edges: "{:ok :use :failure :undo}" }, ["missing-edge both"]],
  ]) {
    it(situation, () => assert.deepEqual(summaryOf(join(parts)), expected));
  }

  it("lets the later member of a parallel group win, with a warning", () => {
    const [{ severity }] = checkManifest(`
      {:cells {:start ${cell()} :a ${cell("{}", "{:n :string}")} :b ${cell("{}", "{:n :int}")} :use ${cell("{:n :int}")}}
       :edges {:start :parallel/x :use :end
               :parallel/x {:cells [:a :b] :join :use}}}
       ;;                              ^^ join-conflict`);
    assert.equal(severity, "warning");
  });
});

describe("constraints", () => {
  const text = (constraint) => `
    {:cells {:start ${cell()} :a ${cell()} :b ${cell()} :c ${cell()}}
     :edges {:start {:x :a :y :b} :a :c :b {:x :c :y :error} :c :end}
     :constraints [${constraint}]}`;
  for (const [kept, broken, path] of [
    [
      "{:type :must-follow :if :a :then :c}",
      "{:type :must-follow :if :b :then :c}",
      "start > b > error",
    ],
    [
      "{:type :must-precede :cell :start :before :c}",
      "{:type :must-precede :cell :a :before :c}",
      "start > b > c",
    ],
    [
      "{:type :never-together :cells [:a :b]}",
      "{:type :never-together :cells [:c :a]}",
      "start > a > c",
    ],
    [
      "{:type :always-reachable :cell :c}",
      "{:type :always-reachable :cell :a}",
      "start > b > c > end",
    ],
  ]) {
    it(`keeps ${kept} and breaks ${broken}`, () => {
      checkManifest(text(kept));
      checkManifest(
        `${text(broken)}\n;;${" ".repeat(17)}${"^".repeat(broken.length)} broken-constraint via ${path}`,
      );
    });
  }
});

describe("size", function () {
  this.timeout(120_000);

  it("checks a chain of 50,000 cells with one handler, and finds the fault at its end", () => {
    // One cell is read and used at every step: it is the depth that could overflow the stack.
    const small = catalogOf(`
      {:cells {:start ${cell("{:a :int}")} :link ${cell("{}", "{}", ":on-error :undo")}
               :undo ${cell("{:a :int}")} :last ${cell("{:a :string}")}}
       :edges {:start :link :link :last :undo :end :last :end}}`).workflowIn(MAIN);
    const link = small.steps.get("link");
    const steps = new Map(small.steps);
    for (let n = 0; n < 50_000; n++) {
      const name = n === 0 ? "link" : `c${n}`;
      const target = { name: n === 49_999 ? "last" : `c${n + 1}`, span: link.span };
      steps.set(name, { ...link, name, edges: [{ target }] });
    }
    const found = checkWorkflow({ ...small, steps }).map((it) => [
      it.code,
      it.cell,
      it.path.length,
    ]);
    assert.deepEqual(found, [["type-mismatch", "last", 50_002]]);
  });

  it("gives a path to each of 300 findings", () => {
    const names = Array.from({ length: 300 }, (_, n) => `:c${n}`);
    const cells = names.map((name) => `${name} ${cell(`{${name} :int}`)}`).join(" ");
    const text = `{:cells {:start ${cell()} ${cells}} :pipeline [:start ${names.join(" ")}]}`;
    const lengths = checkWorkflow(catalogOf(text).workflowIn(MAIN)).map(({ path }) => path.length);
    assert.deepEqual(
      lengths,
      names.map((_, n) => n + 2),
    );
  });
});
