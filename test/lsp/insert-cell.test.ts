import assert from "node:assert/strict";
import { insertCell } from "../../src/lsp/edits/insert-cell.js";
import { workspaceEditOf } from "../../src/lsp/places.js";
import { inEachSpelling } from "./editor.js";

inEachSpelling("inserting a cell", (open, spelling) => {
  function insert(editor, id, insertion) {
    const { catalog } = editor.project();
    const edits = insertCell(catalog, editor.workflow(id), insertion);
    editor.apply(workspaceEditOf(editor.root, edits));
    assert.deepEqual(editor.findings(), []);
    return (name) =>
      editor
        .workflow(id)
        .steps.get(name)
        .edges.map(({ target }) => target.name);
  }

  for (const [what, id, from, label, before, after] of [
    ["a labelled edge", "order", "start", "due", ["audit", "end"], "pay"],
    ["the last edge", "order", "log", undefined, ["audit"], "end"],
    ["an edge in a fragment", "order", "ship", undefined, ["audit"], "post"],
    ["a fragment's exit", "order", "post", undefined, ["audit"], "log"],
    ["a pipeline", "sale", "start", undefined, ["audit"], "note"],
    ["a pipeline's end", "sale", "note", undefined, ["audit"], "end"],
    ["a manifest of few lines", "shop", "start", "success", ["audit", "error"], "end"],
  ]) {
    it(`goes on ${what}`, () => {
      const targetsOf = insert(open(), id, { from, label, name: "audit" });
      assert.deepEqual([targetsOf(from), targetsOf("audit")], [before, [after]]);
    });
  }

  it("lays the cell out as its neighbours are, with the file's line ends", () => {
    const editor = open();
    editor.type("order", editor.text("order").replaceAll("\n", "\r\n"));
    insert(editor, "order", { from: "start", label: "due", name: "audit" });
    const expected = {
      edn: `; priced
         :audit {:id :order/audit
                 :doc ""
                 :schema {:input {} :output {}}}
         :pay {`,
      yaml: `# priced
  audit:
    id: order/audit
    doc: ""
    schema: { input: {}, output: {} }
  pay:`,
      json: `// priced
    "audit": {
      "id": "order/audit",
      "doc": "",
      "schema": { "input": {}, "output": {} }
    },
    "pay": {`,
    }[spelling];
    assert.ok(
      editor.text("order").includes(expected.replaceAll("\n", "\r\n")),
      editor.text("order"),
    );
  });

  it("says why it cannot", () => {
    for (const [insertion, reason] of [
      [{ from: "log", name: "pay" }, /already has a step named "pay"/],
      [{ from: "log", name: "post" }, /already has a step named "post"/],
      [{ from: "log", name: "end" }, /is an ending/],
      [{ from: "log", name: 'a "b"}' }, /cannot be a name/],
      [{ from: "pay", label: "lost", name: "a" }, /no edge labelled "lost" from "pay"/],
    ]) {
      assert.throws(() => insert(open(), "order", insertion), reason);
    }
  });
});
