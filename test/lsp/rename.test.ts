import assert from "node:assert/strict";
import { prepareRename, renameAt } from "../../src/lsp/rename.js";
import { editorWith, inEachSpelling } from "./editor.js";

inEachSpelling("rename", (open) => {
  let editor;
  beforeEach(() => (editor = open()));
  const count = (file, word) => editor.text(file).split(word).length - 1;
  function rename(file, marked, name) {
    editor.apply(renameAt(editor.at(file, marked), name));
    assert.deepEqual(editor.findings(), []);
  }

  it("renames a step wherever it is named, and leaves its id", () => {
    const cursor = editor.at("order", "due p|ay");
    const { range, placeholder } = prepareRename(cursor);
    assert.deepEqual([placeholder, range.end.character - range.start.character], ["pay", 3]);
    rename("order", "due p|ay", ":charge");
    assert.deepEqual([count("order", "charge"), count("order", "order/pay")], [4, 1]);
  });

  it("renames a fragment's cell in the fragment and in its host", () => {
    editor.reword("order", "money start", "start", "post");
    rename("ship", "pack po|st", "mail");
    assert.deepEqual([count("ship", "mail"), count("order", "mail")], [3, 1]);
  });

  it("renames a cell's id and a workflow's id across manifests", () => {
    rename("sale", "shared/l|og", "audit/write");
    const counts = ["order", "sale", "shared"].map((file) => count(file, "audit/write"));
    assert.deepEqual(counts, [1, 1, 1]);
    rename("shop", "start sa|le", "deal");
    assert.equal(editor.workflow("shop").steps.get("start").workflow.id, "deal");
  });

  for (const name of ["sum", "sum-due", "money/due?"]) {
    it(`renames a key to ${name} in schemas, examples and predicates, where it is shared`, () => {
      rename("order", "input tot|al", name);
      const counts = ["order", "shared", "tally"].map((file) => count(file, name));
      assert.deepEqual([...counts, count("order", "total")], [5, 1, 0, 0]);
      rename("ship", "rec|eipt", `${name.replace("?", "")}2`);
      assert.equal(count("order", "receipt") + count("ship", "receipt"), 0);
    });
  }

  it("moves a cell's files with its id, and mends their imports", () => {
    editor = open({
      "src/cells/order/pay.ts": 'import "./pay.contract.js";\nimport "../../money.js";',
      "test/cells/order/pay.test.ts": 'import pay from "../../../src/cells/order/pay.js";',
    });
    const { documentChanges } = renameAt(editor.at("order", "order/p|ay"), "charge", true);
    const edits = documentChanges.filter((it) => it.edits);
    editor.apply({
      changes: Object.fromEntries(edits.map((it) => [it.textDocument.uri, it.edits])),
    });
    const moved = documentChanges.flatMap(
      ({ newUri }) => newUri?.split("/").slice(-3).join("/") ?? [],
    );
    assert.deepEqual(moved, ["src/cells/charge.ts", "test/cells/charge.test.ts"]);
    const code = 'import "./charge.contract.js";\nimport "../money.js";';
    assert.equal(editor.text("src/cells/order/pay.ts"), code);
    assert.match(editor.text("test/cells/order/pay.test.ts"), /"..\/..\/src\/cells\/charge.js"/);
  });

  it("says why it cannot", () => {
    for (const [marked, name, reason] of [
      ["due p|ay", "log", /already has a step/],
      ["due p|ay", "post", /already has a step/],
      ["due p|ay", "two words", /cannot be a name/],
      ["st|art", "begin", /A run begins at "start"/],
      ["order/p|ay", "ship/pack", /already has the id/],
      ["input tot|al", "parcel", /already has a key/],
    ]) {
      assert.throws(() => renameAt(editor.at("order", marked), name), reason);
    }
    assert.equal(prepareRename(editor.at("order", "free e|nd")), null);
    editor.type("shared", `${editor.text("shared")}]`);
    assert.throws(() => renameAt(editor.at("order", "input tot|al"), "sum"), /cannot be read/);
  });
});

describe("rename of a key, in the rarer ways to write one", () => {
  it("follows JSON Schema, aliases, optional keys, tests for presence and braces", () => {
    const editor = editorWith({
      "workflows/a.yaml": `cells:
  start:
    id: a/start
    schema:
      output:
        $jsonSchema: { type: object, properties: { total: { type: integer } }, required: [total] }
  b: { id: a/b, schema: &shared { input: { total?: int } } }
  c: { id: a/c, schema: *shared }
edges: { start: { big: b, some: b, default: c }, b: c, c: end }
dispatches:
  start: { big: data.total > 9 && data?.total < 99, some: '"total" in data' }
`,
    });
    editor.apply(renameAt(editor.at("a", "properties to|tal"), "sum-due"));
    assert.deepEqual([editor.findings(), editor.text("a").match(/total/g)], [[], null]);
    assert.match(editor.text("a"), /required: \[sum-due\][^]*sum-due\?: int/);
  });
});
