import assert from "node:assert/strict";
import { keysAvailableAt, producersAt } from "../../src/analysis/available.js";
import { printSchema } from "../../src/schema/print.js";
import { catalogOf, cell, checkManifest, MAIN, summaryOf } from "../support/manifests.js";

describe("keys and their types", () => {
  it("reports a key that only one branch produces, with the shortest path", () => {
    const [finding] = checkManifest(`
      {:cells {:start ${cell("{:cart :int}")}
               :sum ${cell("{}", "{:total :int}")}
               :skip ${cell()} :detour ${cell()}
               :pay {:id :pay :schema {:input {:total :int}}}}
       ;;                                      ^^^^^^ missing-key via start > skip > pay
       :edges {:start {:a :detour :b :sum :c :skip} :detour :skip :sum :pay :skip :pay :pay :end}}`);
    assert.match(finding.message, /It comes from :sum.*\nAvailable there: :cart\.$/);
    assert.deepEqual(
      [finding.cell, finding.key, finding.related[0].range.start.line],
      ["pay", "total", 2],
    );
  });

  it("names a near miss", () => {
    const [{ message }] = checkManifest(`
      {:cells {:start ${cell("{:cart :int}", "{:totals :int}")}
               :pay {:id :pay :schema {:input {:total :int}}}}
       ;;                                      ^^^^^^ missing-key
       :pipeline [:start :pay]}`);
    assert.equal(
      message,
      ":pay needs :total, but the path :start > :pay does not produce it.\n" +
        "Available there: :cart, :totals. Did you mean :totals?",
    );
  });

  it("shows a refused value, and who gives it the second time round", () => {
    const findings = checkManifest(`
      {:cells {:start ${cell("{}", "{:email :string}")}
               :send {:id :send :schema {:input {:email :string}}}
       ;;      ^^^^^ cycle
       ;;                                        ^^^^^^ type-mismatch via start > send > clear > send
               :clear ${cell("{}", "{:email [:maybe :string]}")}}
       :edges {:start :send :send {:sent :end :bounced :clear} :clear :send}}`);
    assert.match(findings[1].message, /It may give \{:email nil\}/);
    assert.equal(findings[1].related[0].message, ":clear gives :email here.");
  });

  const row = (...cells) =>
    `{:cells {${cells.map((it, n) => `:${n ? `c${n}` : "start"} ${it}`).join(" ")}}
      :pipeline [${cells.map((_, n) => (n ? `:c${n}` : ":start")).join(" ")}]}`;
  const optional = (type) => `[:map [:a {:optional true} ${type}]]`;

  for (const [situation, text, expected] of [
    [
      "an optional output may be absent",
      row(cell("{}", optional(":int")), cell("{:a :int}")),
      ["missing-key c1 a"],
    ],
    [
      "an optional output may leave the old value",
      row(cell("{:a :string}", optional(":int")), cell("{:a :int}")),
      ["type-mismatch c1 a"],
    ],
    [
      "a required output replaces the old value",
      row(cell("{:a :string}", "{:a :int}"), cell("{:a :int}")),
      [],
    ],
    [
      "an optional input is typed too",
      row(cell("{}", "{:a :string}"), cell(optional(":int"))),
      ["type-mismatch c1 a"],
    ],
    [
      "an int for a double is a warning of its own",
      row(cell("{:a :int}"), cell("{:a :double}")),
      ["int-as-double c1 a"],
    ],
    [
      "a misspelt property is named, and counts for nothing",
      row(cell(), cell("[:map [:a {:optinal true} :int]]")),
      ["missing-key c1 a", "unknown-key c1"],
    ],
    ["any says too little", row(cell("{:a :any}"), cell("{:a :int}")), ["type-unproven c1 a"]],
    [
      "resume counts as output",
      row(cell("{}", "{}", ":resume {:ok :boolean}"), cell("{:ok :boolean}")),
      [],
    ],
    [
      "signals never stay",
      row(cell("{}", "{:mycelium/halt :any}"), cell("{:mycelium/halt :any}")),
      ["missing-key c1 mycelium/halt"],
    ],
    [
      "a plain edge carries what all outcomes give",
      row(
        cell("{}", "[:per-transition {:x {:a :int :b :int} :y {:a :int}}]"),
        cell("{:a :int :b :int}"),
      ),
      ["missing-key c1 b"],
    ],
  ]) {
    it(situation, () => assert.deepEqual(summaryOf(text), expected));
  }

  it("holds :end to the workflow's output, and the start to its input", () => {
    checkManifest(`
      {:schema {:input {:a :int} :output {:html :string}}
       ;;                                 ^^^^^ missing-key via start > end
       :cells {:start {:id :s :schema {:input {:b :int}}}}
       ;;                                      ^^ missing-key via start
       :edges {:start :end}}`);
  });

  for (const [how, own, more] of [
    [":on-error", ":on-error :undo", ":edges {:start :end :undo :end}"],
    [
      "an error group",
      "",
      ":edges {:start :end :undo :end} :error-groups {:g {:cells [:start] :on-error :undo}}",
    ],
    [":timeout", "", ":edges {:start {:ok :end :timeout :undo} :undo :end} :timeouts {:start 5}"],
  ]) {
    it(`${how} carries the map as it was before the cell`, () => {
      const cells = `:start ${cell("{:a :int}", "{:a :string :b :int}", own)} :undo ${cell("{:a :int :b :int}")}`;
      assert.deepEqual(summaryOf(`{:cells {${cells}} ${more}}`), ["missing-key undo b"]);
    });
  }

  it("runs a cell again, on its own output, after an edge to :halt", () => {
    const text = `{:cells {:start ${cell("{:a :int}", "{:a :string}")}} :edges {:start {:wait :halt :ok :end}}}`;
    assert.deepEqual(summaryOf(text), ["type-mismatch start a"]);
  });

  it("checks what transforms read, and counts what they write", () => {
    const text = `
      {:cells {:start ${cell("{:a :int}")} :use ${cell("{:b :int :c :int}")} :other ${cell("{:c :int}")}}
       :edges {:start {:x :use :y :other} :use :end :other :end}
       :transforms {:start {:x {:output {:fn :to-c :schema {:input {:a :string} :output {:c :int}}}}}
                    :use {:input {:fn :to-b :schema {:input {:a :int} :output {:b :int}}}}}}`;
    assert.deepEqual(summaryOf(text), ["missing-key other c", "type-mismatch start a"]);
  });

  it("reads a misspelt side of a transform as the one meant", () => {
    const text = `{:cells {:start ${cell()} :use ${cell("{:a :int}")}} :pipeline [:start :use]
                   :transforms {:use {:inptu {:fn :f :schema {:output {:a :int}}}}}}`;
    assert.deepEqual(summaryOf(text), ["misspelt-key use"]);
  });

  it("says which keys a step can read, of what type, and from whom", () => {
    const workflow = catalogOf(`
      {:cells {:start ${cell("{:id :int}")} :mid ${cell("{}", "{:id :string :x :int}")} :use ${cell()}}
       :edges {:start {:a :mid :b :use} :mid :use :use :end}}`).workflowIn(MAIN);
    assert.deepEqual(
      keysAvailableAt(workflow, "use").map(({ key, always, schema }) => [
        key,
        always,
        printSchema(schema),
      ]),
      [
        ["id", true, "[:or :int :string]"],
        ["x", false, ":int"],
      ],
    );
    assert.deepEqual(
      producersAt(workflow, "use", "id").map(({ step }) => step),
      ["mid", undefined],
    );
  });
});

describe("narrowing by predicates", () => {
  const maybe = (type) => `[:map [:a {:optional true} [:maybe ${type}]]]`;
  const RESULT = "{:a [:or {:ok [:= true] :value :int} {:ok [:= false] :why :string}]}";

  // What the start gives, its predicate, and what holds where that is true and where it is false.
  for (const [output, predicate, whenTrue, whenFalse = "{}"] of [
    [maybe(":int"), ":a", "{:a :int}", "[:map [:a {:optional true} :nil]]"],
    [maybe(":int"), "#(nil? (get % :a))", "{}", "{:a :int}"],
    [maybe(":int"), "(fn [d] (contains? d :a))", "{:a [:maybe :int]}"],
    [maybe(":int"), "#(> (or (:a %) 0) 0)", "{:a pos-int?}"],
    ["{:a :int}", "#(< 0 (:a %) 10)", "{:a [:int {:min 1 :max 9}]}"],
    ["{:a :int}", "#(neg? (:a %))", "{:a neg-int?}", "{:a nat-int?}"],
    ["{:a nat-int?}", "#(zero? (:a %))", "{:a [:= 0]}", "{:a pos-int?}"],
    ["{:a :any}", "#(some? (:a %))", "{:a :some}", "{:a :nil}"],
    ["{:a :keyword}", "#(= :paid (:a %))", "{:a [:= :paid]}", "{:a [:not= :paid]}"],
    [
      "{:a [:enum :x :y :z]}",
      "#(or (= :x (:a %)) (= (:a %) :y))",
      "{:a [:enum :x :y]}",
      "{:a [:= :z]}",
    ],
    ["{:a [:enum :x :y :z]}", "#(contains? #{:x :y} (:a %))", "{:a [:enum :x :y]}", "{:a [:= :z]}"],
    [maybe("[:vector :int]"), "#(seq (:a %))", "{:a [:vector {:min 1} :int]}"],
    [maybe(":string"), "#(>= (count (:a %)) 3)", "{:a [:string {:min 3}]}"],
    [maybe("{:b [:maybe :int]}"), "#(get-in % [:a :b])", "{:a {:b :int}}"],
    [`{:a ${maybe(":int")}}`, "#(contains? (:a %) :a)", "{:a {:a [:maybe :int]}}"],
    [RESULT, "#(true? (:ok (:a %)))", "{:a {:value :int}}", "{:a {:why :string}}"],
  ]) {
    it(`${predicate} on ${output}`, () => {
      const text = (test) => `
        {:cells {:start ${cell("{}", output)} :yes ${cell(whenTrue)} :no ${cell(whenFalse)}}
         :edges {:start {:yes :yes :default :no} :yes :end :no :end}
         :dispatches {:start [[:yes ${test}]]}}`;
      assert.deepEqual(summaryOf(text(predicate)), []);
      assert.notDeepEqual(summaryOf(text("(constantly true)")), []);
    });
  }

  for (const predicate of ["#(or (:a %) (:b %))", "#(get % :a 1)", "#(not= 1 (:a %))"]) {
    it(`${predicate} does not prove :a`, () => {
      const text = `
        {:cells {:start ${cell("{:b :any}", "[:map [:a {:optional true} :int]]")} :yes ${cell("{:a :int}")}}
         :edges {:start {:yes :yes :default :end} :yes :end}
         :dispatches {:start [[:yes ${predicate}]]}}`;
      assert.deepEqual(summaryOf(text), ["missing-key yes a"]);
    });
  }

  it("warns of a form outside the subset, and of a key that nothing gives", () => {
    const findings = checkManifest(`
      {:cells {:start ${cell("{}", "{:valid :boolean}")}}
       :edges {:start {:a :end :b :end}}
       :dispatches {:start [[:a #(odd? (:valid %))]
       ;;                       ^^^^^^^^^^^^^^^^^^ opaque-predicate
                            [:b #(:vaild %)]]}}
       ;;                         ^^^^^^ unproduced-key`);
    assert.match(findings[0].message, /^odd\? is outside/);
    assert.match(findings[1].message, /Did you mean :valid\?/);
  });
});

describe("an edge that the schemas rule out", () => {
  const text = (output, predicate) => `
    {:cells {:start ${cell("{}", output)} :use ${cell("{:absent :int}")}}
     :edges {:start {:yes :use :default :end} :use :end}
     :dispatches {:start [[:yes ${predicate}]]}}`;

  for (const [output, predicate, expected] of [
    ["{:a [:enum :x :y]}", "#(= :z (:a %))", ["dead-predicate start"]],
    ["{:a :string}", "#(nil? (:a %))", ["dead-predicate start"]],
    ["{:a :string}", "#(some? (:a %))", ["missing-key use absent"]],
    ["{:a [:set :keyword]}", "#(contains? (:a %) :x)", ["missing-key use absent"]],
    ["{}", "#(contains? % :a)", ["missing-key use absent", "unproduced-key start a"]],
  ]) {
    it(`${predicate} on ${output}`, () =>
      assert.deepEqual(summaryOf(text(output, predicate)), expected));
  }

  it("carries nothing to a cell that other edges reach", () => {
    const summary = summaryOf(`
      {:cells {:start ${cell("{}", "{:a :string}")} :sum ${cell("{}", "{:b :int}")} :use ${cell("{:b :int}")}}
       :edges {:start {:yes :sum :default :use} :sum :use :use :end}
       :dispatches {:start [[:yes :a]]}}`);
    assert.deepEqual(summary, []);
  });

  it("settles where a loop excludes the same keywords on every round", () => {
    const test = (name, tag) => `:${name} [[:yes #(= ${tag} (:a %))]]`;
    const summary = summaryOf(`
      {:cells {:start ${cell("{}", "{:a :keyword}")} :x ${cell()} :y ${cell()} :use ${cell("{:a [:= :x]}")}}
       :edges {:start :x :x {:yes :use :default :y} :y {:yes :use :default :x} :use :end}
       :dispatches {${test("x", ":x")} ${test("y", ":y")}}}`);
    assert.deepEqual(summary, ["type-mismatch use a"]);
  });

  it("opens once a loop brings the value", () => {
    const summary = summaryOf(`
      {:cells {:start ${cell("{}", "{:a [:= 1]}")} :test ${cell()} :bump ${cell("{}", "{:a [:= 2]}")} :use ${cell("{:b :int}")}}
       :edges {:start :test :test {:yes :use :default :bump} :bump :test :use :end}
       :dispatches {:test [[:yes #(= 2 (:a %))]]}}`);
    assert.deepEqual(summary, ["missing-key use b"]);
  });
});

describe("one slip in a cell with examples", () => {
  const EXAMPLES =
    ":examples [{:input {:user-id 1} :output {:total 1}} {:input {:user-id 2} :output {:total 2}}]";
  const summaryWith = (input, output) =>
    summaryOf(`{:cells {:start ${cell("{}", "{:user-id :int}")} :sum ${cell(input, output, EXAMPLES)} :pay ${cell("{:total :int}")}}
                :pipeline [:start :sum :pay]}`);

  for (const [input, output, expected] of [
    ["{:usr-id :int}", "{:total :int}", "missing-key sum usr-id"],
    ["{:user-id :int :more :int}", "{:total :int}", "missing-key sum more"],
    ["{:user-id :string}", "{:total :int}", "type-mismatch sum user-id"],
    ["{:user-id :int}", "{:totl :int}", "missing-key pay total"],
    ["{:user-id :int}", "{:total :string}", "type-mismatch pay total"],
    ["{}", "{:total :int}", "bad-example sum user-id"],
  ]) {
    it(`gives only ${expected}`, () => assert.deepEqual(summaryWith(input, output), [expected]));
  }
});
