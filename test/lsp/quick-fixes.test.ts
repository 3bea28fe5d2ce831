import assert from "node:assert/strict";
import { spelt } from "../support/manifests.js";
import { editorWith, inEachSpelling } from "./editor.js";
import { fix } from "./fixing.js";

inEachSpelling("quick fixes", (open, spelling) => {
  let editor;
  beforeEach(() => (editor = open()));
  const inSpelling = (texts) => texts[spelling];

  for (const [code, file, words, from, to] of [
    ["unknown-target", "order", "due pay", "pay", "pya"],
    ["unknown-cell", "order", "money start", "start", "strat"],
    ["misspelt-key", "order", "examples", "examples", "exampels"],
    ["missing-key", "order", "input total", "total", "totl"],
    ["missing-key", "ship", "receipt", "receipt", "reciept"],
    ["unproduced-key", "order", spelling === "edn" ? "d total" : "data total", "total", "totl"],
    ["bad-schema", "order", "cart string", "string", "strng"],
    ["bad-schema", "ship", "receipt string", "string", "strng"],
    ["unknown-id", "sale", "shared/log", "shared/log", "shared/lgo"],
    ["missing-edge", "order", "declined error", "declined", "refused"],
    ["bad-fragment", "ship", "_exit/sent", "_exit/sent", "_exit/snet"],
  ]) {
    it(`uses the near name for ${code} in ${file}`, () => {
      const before = editor.text(file);
      editor.reword(file, words, from, to);
      assert.deepEqual(fix(editor, code, `Change to ${from}`), []);
      assert.equal(editor.text(file), before);
    });
  }

  for (const [file, words, key, title] of [
    ["order", "input total", "total", "Add coupon-id to the output of start"],
    ["order", "input total", "total", "Make coupon-id optional in pay, and let the caller give it"],
    ["ship", "input parcel", "parcel", "Add coupon-id to the output of pay"],
    ["ship", "input parcel", "parcel", "Add coupon-id to the output of ship"],
    ["ship", "receipt", "receipt", "Make coupon optional in ship"],
    ["shared", "total", "total", "Make coupon-id optional in log"],
  ]) {
    it(`offers "${title}"`, () => {
      editor.reword(file, words, key, title.split(" ")[1]);
      assert.deepEqual(fix(editor, "missing-key", title), []);
    });
  }

  it("adds a key only to the outcome that leads on", () => {
    editor.reword("ship", "input parcel", "parcel", "coupon");
    fix(editor, "missing-key", "Add coupon to the output of pay");
    const { schemas } = editor.workflow("order").steps.get("pay").cell.output;
    const keys = [...schemas.values()].map(({ entries }) => entries.map(({ key }) => key));
    assert.deepEqual(keys, [["receipt", "coupon"], ["reason"]]);
  });

  it("adds a missing edge", () => {
    const edge = {
      edn: " :declined :error",
      yaml: "\n    declined: error",
      json: ', "declined": "error"',
    };
    const before = editor.text("order");
    editor.change("order", inSpelling(edge), "");
    assert.deepEqual(fix(editor, "missing-edge", "Add the edge declined, to error"), []);
    assert.equal(editor.text("order"), before);
  });

  it("adds a first edge, in a fragment to its exit", () => {
    const edge = {
      edn: "\n         :post :_exit/sent",
      yaml: "\n  post: _exit/sent",
      json: ', "post": "_exit/sent"',
    };
    editor.change("ship", inSpelling(edge), "");
    assert.deepEqual(fix(editor, "no-exit", "Add an edge from post to the end"), []);
  });

  it("adds a missing dispatch", () => {
    const dispatch = {
      edn: "\n                      [:free (fn [d] (<= (:total d) 0))]",
      yaml: '\n    free: data["total"] <= 0',
      json: ',\n      "free": "data[\\"total\\"] <= 0"',
    };
    editor.change("order", inSpelling(dispatch), "");
    assert.deepEqual(fix(editor, "missing-predicate", "Add a dispatch for free"), [
      "unrouted-value",
    ]);
    assert.deepEqual(fix(editor, "unrouted-value", "Add the edge default, to end"), []);
  });

  const JOIN = {
    cells: {
      start: { id: "j/start", schema: {} },
      pay: { id: "j/pay", schema: { output: { n: "int" } }, transitions: ["ok", "failure"] },
    },
    joins: { all: { cells: ["pay"] } },
    edges: { start: "all", all: "end" },
  };
  const withJoin = (more) =>
    (editor = editorWith(
      spelt({ "workflows/j.yaml": JSON.stringify({ ...JOIN, ...more }) }, spelling),
    ));

  it("gives a member's lost outcome an edge of the join", () => {
    withJoin({});
    assert.deepEqual(fix(editor, "lost-outcome", "Add the edge pay/failure, to error"), []);
  });

  it("lets a member's last dispatch take the rest", () => {
    withJoin({
      dispatches: { pay: { ok: "data.n > 0" } },
      edges: { start: "all", all: { done: "error", ok: "end" } },
    });
    assert.deepEqual(
      fix(editor, "unrouted-value", "Add the dispatch other, which takes the rest"),
      [],
    );
  });

  it("keeps a plain edge for the dispatches when it adds a default", () => {
    withJoin({
      cells: { start: { id: "j/start", schema: { output: { n: "int" } } } },
      joins: {},
      edges: { start: "end" },
      dispatches: { start: { big: "data.n > 9" } },
    });
    assert.deepEqual(fix(editor, "unrouted-value", "Add the edge default, to error"), []);
    const { edges } = editor.workflow("j").steps.get("start");
    assert.deepEqual(
      edges.map((it) => `${it.label.name} ${it.target.name}`),
      ["default error", "big end"],
    );
  });

  it("adds a missing cell, with an edge unless it is in a pipeline", () => {
    editor.reword("order", "free end", "end", "thank");
    assert.deepEqual(fix(editor, "unknown-target", "Add the cell thank"), []);
    editor.reword("sale", "pipeline start note", "note", "thank");
    assert.deepEqual(fix(editor, "unknown-target", "Add the cell thank"), ["unreachable-cell"]);
    assert.deepEqual(fix(editor, "unreachable-cell", "Run note after thank"), []);
  });

  it("adds the edge for a time-out beside a plain one", () => {
    const limit = {
      edn: ":id :tally :timeouts {:start 5}",
      yaml: "id: tally\ntimeouts: { start: 5 }",
      json: '"id": "tally", "timeouts": { "start": 5 }',
    };
    editor.change("tally", "id tally", inSpelling(limit));
    assert.deepEqual(fix(editor, "no-timeout-edge", "Add the edge timeout, to error"), []);
  });

  it("names the first cell start", () => {
    editor.type("tally", editor.text("tally").replaceAll("start", "begin"));
    assert.deepEqual(fix(editor, "no-start", "Rename begin to start"), []);
  });
});

describe("quick fixes, in the rarer ways to write a schema", () => {
  const edn = (output, input) => ({
    "workflows/a.edn": `{:schemas {:Out {:a :int}} :input-schema {} :pipeline [:start :b]
 :cells {:start {:id :a/start :schema {${output}}} :b {:id :a/b :schema {:input ${input}}}}}`,
  });
  const yaml = (output, input) => ({
    "workflows/a.yaml": `schemas: { Out: { a: int } }
input-schema: {}
pipeline: [start, b]
cells:
  start:
    id: a/start
    schema:
      ${output}
  b:
    id: a/b
    schema:
      input: ${input}
`,
  });
  const required = (list) =>
    `\n        $jsonSchema:\n          type: object\n          properties: { k: { type: integer } }\n          required: ${list}`;
  for (const [what, files] of Object.entries({
    "no output": edn("", '[:map [:k {:doc "K"} :int]]'),
    "a named schema": edn(":output :Out", "{:k ; a comment\n :Out}"),
    "a Malli map": edn(":output [:map]", "[:map [:k {:optional false} :int]]"),
    "an empty value": yaml("output:", "{ k: 'int[]' }"),
    "a type's name": yaml("output: Out", "'{ k: Out }'"),
    "a type in a string": yaml("output: '{ a: int }'", required("[k]")),
    "an alias": yaml("input: &none {}\n      output: { a: *none }", required("\n            - k")),
  })) {
    it(`mends a missing key in each way, with ${what}`, () => {
      for (const title of [
        "Add k to the output of start",
        "Add k to the workflow's input",
        "Make k optional in b, and let the caller give it",
      ]) {
        assert.deepEqual(fix(editorWith(files), "missing-key", title), [], title);
      }
    });
  }
});

describe("a quick fix within a prompt", () => {
  it("writes the near name bare", () => {
    const editor = editorWith({
      "workflows/ask.edn": `{:id :ask :pipeline [:start]
        :cells {:start {:id :ask/model :doc "Asks." :prompt "On {{topc}}"
                        :schema {:input {:topic :string} :output {:text :string}}}}}`,
    });
    assert.deepEqual(fix(editor, "unknown-variable", "Change to topic"), []);
  });
});
