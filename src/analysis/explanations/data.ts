import { inYaml, oneCell, TO_END, workflow, type Explanation } from "./explanation.js";

function handOver(key: string, given: string, wanted: string): string {
  return workflow(
    [
      `:start {:id :order/take :schema {:output {:${key} ${given}}}}`,
      `:send {:id :order/send :schema {:input {:${key} ${wanted}}}}`,
    ],
    ":pipeline [:start :send]",
  );
}

function dispatching(type: string, predicate: string): string {
  return oneCell(
    `:schema {:output {:valid ${type}}}`,
    ":edges {:start {:ok :end :default :end}}",
    `:dispatches {:start [[:ok ${predicate}]]}`,
  );
}

export const DATA = {
  "missing-key": {
    meaning: "Some path reaches a cell without a key that the cell requires.",
    remedy:
      "Give the key on that path, mark it as optional in the reader, or let a predicate test it first. Each reader that can lack the key is reported.",
    example: workflow(
      [
        ":start {:id :order/take :schema {}}",
        ":sum {:id :order/sum :schema {:output {:total :int}}}",
        ":pay {:id :order/pay :schema {:input {:total :int}}}",
      ],
      ":edges {:start {:full :sum :free :pay} :sum :pay :pay :end}",
    ),
  },
  "never-given": {
    meaning: "A cell has an optional key that neither the workflow's input nor any step declares.",
    remedy: "Declare it in the workflow's input, where the caller gives it. Otherwise remove it.",
    example: workflow(
      [
        ":start {:id :order/take :schema {}}",
        ":pay {:id :order/pay :schema {:input [:map [:coupon {:optional true} :string]]}}",
      ],
      ":pipeline [:start :pay]",
    ),
  },
  "type-mismatch": {
    meaning: "A producer declares values that the reader refuses.",
    remedy:
      "Narrow the producer's schema, widen the reader's, or send the refused values down another edge with a predicate.",
    example: handOver("email", "[:maybe :string]", ":string"),
  },
  "type-unproven": {
    meaning: "The producer says too little to prove the fit, or the fit cannot be decided.",
    remedy:
      "Declare what the producer really gives. `:any`, a map of which nothing is said, and a plain string or number against bounds or a pattern say too little. A schema that is code, or two different patterns, cannot be decided.",
    example: handOver("user", "map?", "{:name :string}"),
  },
  "brand-mismatch": {
    meaning:
      "A value of one brand reaches a reader of another, such as cents that are read as dollars.",
    remedy:
      "Convert the value in a cell that reads the one brand and gives the other, or use one brand in both.",
    example: handOver("total", '[:int {:brand "Cents"}]', '[:int {:brand "Dollars"}]'),
  },
  "brand-unproven": {
    meaning: "A step gives a value without a brand to a reader that needs one.",
    remedy:
      "Declare the brand in the producer's output, so that its worker is told what the value means.",
    example: handOver("total", ":int", '[:int {:brand "Cents"}]'),
  },
  "int-as-double": {
    meaning: "An int reaches `:double`, which a run takes and the schema does not.",
    remedy:
      "Let the reader take any number, or use one type in both. In EDN any number is `number?`.",
    example: handOver("tax", ":int", ":double"),
  },
  "same-in-json": {
    meaning:
      "Whether the schemas fit depends on a difference that a run's data, which is JSON, does not keep.",
    remedy:
      "At run time a keyword is a string, `1.0` is `1` and a set is an array. Use one type in both, and say what the reader takes in place of what it excludes.",
    example: handOver("tag", ":keyword", "[:not :string]"),
  },
  "join-conflict": {
    meaning: "Two members of a join write one key.",
    remedy:
      "Rename one key, or give the join a `:merge-fn`. In a `:parallel/` group this is a warning, and the later member wins.",
    example: workflow(
      [
        ":start {:id :order/take :schema {}}",
        ":tax {:id :order/tax :schema {:output {:amount :int}}}",
        ":fee {:id :order/fee :schema {:output {:amount :int}}}",
      ],
      ":joins {:both {:cells [:tax :fee]}}",
      ":edges {:start :both :both {:done :end}}",
    ),
  },
  "unproduced-key": {
    meaning: "A predicate reads a key that nothing gives by then.",
    remedy: "Correct the key's spelling, or declare it as an output.",
    example: dispatching(":boolean", "#(:vaild %)"),
  },
  "dead-predicate": {
    meaning:
      "No value that the schemas allow satisfies a dispatch, so nothing is checked along its edge.",
    remedy:
      "Widen the schema if the cell can give such a value, and otherwise correct or remove the dispatch.",
    example: dispatching(":boolean", "#(nil? (:valid %))"),
  },
  "failing-predicate": {
    meaning:
      "A predicate can fail on data that fits: it orders or calculates with what may be no number, or may divide by zero.",
    remedy:
      "Test for that value first, or give it a fallback, as in `data.n ?? 0`. Or narrow the schema. In EDN the fallback is `(or (:n %) 0)`.",
    example: dispatching("[:maybe :int]", "#(> (:valid %) 100)"),
  },
  "opaque-predicate": {
    meaning:
      "A predicate uses a form outside the subset. Nothing is proven from it, and a run refuses it.",
    remedy:
      "Let the cell work the answer out, and test its key. In EDN this is only a warning, since Clojure may run the manifest.",
    example: dispatching(":int", "#(odd? (:valid %))"),
    yaml: inYaml(
      "schema: { output: { name: string } }",
      "edges: { start: { ok: end, default: end } }",
      "dispatches: { start: { ok: data.name.normalize() === data.name } }",
    ),
  },
  "bad-example": {
    meaning: "An example does not meet its cell's schemas.",
    remedy:
      "Correct the example or the schema. A flaw that several examples share is reported at the first.",
    example: oneCell(":schema {:input {:n :int}} :examples [{:input {:n 1.5}}]", TO_END),
  },
  "bad-scenario": {
    meaning:
      "A scenario does not meet the schemas of a workflow that it runs, or names what is not there.",
    remedy:
      "Correct the scenario or the workflow. To show that a wrong input is refused, give the scenario the status `failed`, and no `at`.",
    example: oneCell(
      ":schema {:input {:n :int}}",
      `${TO_END} :scenarios [{:name "half" :input {:n 1.5}}]`,
    ),
  },
  "bad-copy": {
    meaning: "A `$copy` names nothing, or its changes do not fit what it copies.",
    remedy:
      "Name a sample, `input`, `previous` or an earlier example. If `$copy` is a key of your own data, put the map under `$verbatim`.",
    example: oneCell(":schema {:input {:n :int}} :examples [{:input {:$copy :order}}]", TO_END),
  },
} satisfies Record<string, Explanation>;
