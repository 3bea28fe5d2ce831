import assert from "node:assert/strict";
import { completionsAt } from "../../src/lsp/completion.js";
import { uriOf } from "../../src/lsp/paths.js";
import { editorWith, inEachSpelling } from "./editor.js";
import { PROJECTS } from "./spellings.js";

const bare = ({ label }) => label.replace(/^:/, "");
const labelsAt = (cursor) => completionsAt(cursor)?.map(bare) ?? [];

/** Takes an item as an editor does: further lines get the indentation of the cursor's. */
function accept(editor, cursor, label) {
  const item = completionsAt(cursor, false)?.find((it) => bare(it) === label);
  assert.ok(item, `No ${label} among [${labelsAt(cursor)}]`);
  const { range, newText } = item.textEdit;
  const [indent] = /^\s*/.exec(editor.lineAt(cursor.file, range));
  const edit = { range, newText: newText.replaceAll("\n", `\n${indent}`) };
  editor.apply({ changes: { [uriOf(`${editor.root}/${cursor.file}`)]: [edit] } });
  return item;
}

inEachSpelling("completion", (open, spelling) => {
  let editor;
  beforeEach(() => (editor = open()));
  const typed = (file, texts) => editor.change(file, ...texts[spelling]);

  it("offers the keys of a manifest that are not there yet", () => {
    const cursor = typed("order", {
      edn: [':doc "Takes the money."', ':doc "Takes the money." :req|'],
      yaml: ["doc: Takes the money.", "doc: Takes the money.\n    req|"],
      json: ['"doc": "Takes the money.",', '"doc": "Takes the money.",\n      "req|"'],
    });
    const labels = labelsAt(cursor);
    assert.ok(labels.includes("on-error") && !labels.includes("doc") && !labels.includes("edges"));
    accept(editor, cursor, "requires");
    assert.deepEqual(editor.findings(), []);
  });

  it("offers the mark of a secret", () => {
    const cursor = typed("order", {
      edn: [
        ':doc "Takes the money."',
        ':doc "Takes the money." :resume [:map [:code {sec|} :string]]',
      ],
      yaml: ["doc: Takes the money.", "doc: Takes the money.\n    resume:\n      code: Sec|"],
      json: [
        '"doc": "Takes the money.",',
        '"doc": "Takes the money.", "resume": { "code": "Sec|" },',
      ],
    });
    accept(editor, cursor, spelling === "edn" ? "secret" : "Secret");
    assert.match(editor.text("order"), /\{:secret true\} :string|Secret<string>/);
    assert.deepEqual(editor.findings(), []);
  });

  it("offers an edge's targets, and in a fragment its exits", () => {
    const steps = ["start", "pay", "log", "ship", "post", "end", "error", "halt"];
    assert.deepEqual(labelsAt(editor.at("order", "due p|ay")), steps);
    assert.deepEqual(labelsAt(editor.at("ship", "pack p|ost")).slice(0, 3), [
      "pack",
      "post",
      "_exit/sent",
    ]);
    const before = editor.text("order");
    const cursor = typed("order", {
      edn: [":paid :ship", ":paid |"],
      yaml: ["paid: ship", "paid: |"],
      json: ['"paid": "ship"', '"paid": |'],
    });
    accept(editor, cursor, "ship");
    assert.equal(editor.text("order"), before);
  });

  it("offers the outcomes that have no edge, cells' ids, fragments and their exits", () => {
    assert.deepEqual(labelsAt(editor.at("order", "ship decl|ined")), ["declined"]);
    const ids = labelsAt(editor.at("sale", "shared/l|og"));
    assert.ok(["shared/log", "ship/pack", "order"].every((id) => ids.includes(id)));
    assert.ok(!ids.includes("sale"));
    assert.deepEqual(labelsAt(editor.at("order", "exits se|nt")), ["sent"]);
    const before = editor.text("order");
    accept(editor, editor.at("order", "fragments/sh|ip"), `fragments/ship.${spelling}`);
    assert.deepEqual(
      [editor.findings(), editor.text("order").length <= before.length + 2],
      [[], true],
    );
  });

  it("offers, in an input, the keys that are available there with their types", () => {
    const cursor = typed("ship", {
      edn: [":input {:parcel :string}", ":input {:parcel :string :|}"],
      yaml: ["input: { parcel: string }", "input: { parcel: string, | }"],
      json: ['"input": { "parcel": "string" }', '"input": { "parcel": "string", "|" }'],
    });
    assert.deepEqual(labelsAt(cursor).sort(), ["cart", "receipt", "total"]);
    const { detail, documentation } = accept(editor, cursor, "receipt");
    assert.deepEqual([detail.replace(":", ""), documentation], ["string", "from pay"]);
    const { entries } = editor.workflow("order").steps.get("post").cell.input;
    assert.deepEqual(
      [editor.findings(), entries.map(({ key }) => key)],
      [[], ["parcel", "receipt"]],
    );
  });

  it("offers types, and the data's keys in a predicate and an example", () => {
    accept(editor, editor.at("order", "reason str|ing"), spelling === "edn" ? "vector" : "Array");
    const { schemas } = editor.workflow("order").steps.get("pay").cell.output;
    assert.equal(schemas.get("declined").entries[0].schema.kind, "vector");
    const inPredicate = editor.at("order", spelling === "edn" ? "d to|tal" : "data to|tal");
    const keys = spelling === "edn" ? ["total", "cart"] : ["data.total", "data.cart"];
    assert.deepEqual(labelsAt(inPredicate), keys);
    assert.deepEqual(labelsAt(editor.at("order", "examples input ca|rt")), ["cart"]);
  });

  it("offers nothing in a comment or a doc", () => {
    assert.equal(completionsAt(editor.at("order", "rou|ted")), null);
    assert.equal(completionsAt(editor.at("order", "Takes th|e")), null);
  });

  for (const folder of ["workflows", "fragments", "contracts"]) {
    it(`fills an empty file in ${folder} with a manifest that has no findings`, () => {
      const file = `${folder}/new.${spelling}`;
      editor = open({ [file]: "" });
      const cursor = { ...editor.file(file), offset: 0 };
      accept(editor, cursor, labelsAt(cursor)[0]);
      assert.deepEqual(editor.findings(), []);
      assert.ok(editor.project().catalog.manifests().includes(file));
      assert.equal(editor.project().catalog.documentIn(file).definitions.length, 1);
    });
  }

  for (const label of ["cell", "cell with outcomes"]) {
    it(`has a snippet for a ${label}`, () => {
      const cursor = typed("order", {
        edn: [":log :shared/log", "ce|\n         :log :shared/log"],
        yaml: ["log: shared/log", "ce|\n  log: shared/log"],
        json: ['"log": "shared/log"', 'ce|\n    "log": "shared/log"'],
      });
      const { newText } = completionsAt(cursor).find((it) => it.label === label).textEdit;
      assert.equal(newText.match(/\$\{1:name\}/g).length, 2);
      accept(editor, cursor, label);
      assert.deepEqual(editor.findings(), ["unreachable-cell"]);
      const { output } = editor.workflow("order").steps.get("name").cell;
      assert.equal(output.kind, label === "cell" ? "single" : "per-transition");
    });
  }
});

describe("completion", () => {
  it("writes a Malli entry, with or without its brackets there", () => {
    for (const typed of ["[:receipt :string] :|", "[:receipt :string] [:|]"]) {
      const editor = editorWith(PROJECTS.edn);
      accept(editor, editor.change("ship", "[:receipt :string]", typed), "cart");
      assert.ok(editor.text("ship").includes("[:map [:receipt :string] [:cart :string]]"));
    }
  });

  it("writes a key on a line of its own in YAML", () => {
    const editor = editorWith(PROJECTS.yaml);
    const cursor = editor.change(
      "order",
      "input: { total: int }",
      "input:\n        total: int\n        c|",
    );
    accept(editor, cursor, "cart");
    assert.ok(editor.text("order").includes("total: int\n        cart: string\n      output"));
  });

  it("keeps out of other tools' files, in our folders too", () => {
    const others = {
      "deps.edn": "{:deps {}}",
      "package.json": '{ "name": "" }',
      "workflows/ci.yaml": "name: CI\njobs: {}\n",
    };
    const editor = editorWith({ ...PROJECTS.edn, ...others });
    for (const [file, { length }] of Object.entries(others)) {
      for (let offset = 0; offset <= length; offset++) {
        assert.equal(completionsAt({ ...editor.file(file), offset }), null);
      }
    }
  });
});
