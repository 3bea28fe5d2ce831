import assert from "node:assert/strict";
import { project } from "../support/project.js";
import { editorOn, stopServers } from "./client.js";
import { ORDER, ORDER_FILE } from "./manifests.js";

describe("the language server, for an editor that can do little", () => {
  let shop, editor;
  before(async () => {
    shop = project({ [ORDER_FILE]: ORDER });
    editor = await editorOn(shop);
  });
  after(stopServers);

  it("shows a cell's state once status has been asked for", async () => {
    const hover = () => editor.askAt("textDocument/hover", ORDER_FILE, ":start :p|ay");
    assert.doesNotMatch((await hover()).contents.value, /pending/);
    await editor.ask("mycelium/status", { root: shop.root });
    assert.match((await hover()).contents.value, /\*\*pending\*\*/);
  });

  it("completes in plain text, where the editor knows no snippets", async () => {
    const items = await editor.askAt("textDocument/completion", ORDER_FILE, ":total :i|nt");
    assert.equal(
      items.find(({ label }) => label === ":vector").textEdit.newText,
      "[:vector :string]",
    );
  });

  it("gives the edit that inserts a cell, or the reason why there is none", async () => {
    const insert = (name) =>
      editor.ask("mycelium/insertCell", {
        root: shop.root,
        workflow: "order",
        from: "start",
        name,
      });
    const edits = (await insert("audit")).changes[editor.uri(ORDER_FILE)];
    assert.deepEqual(
      [editor.textAt(ORDER_FILE, edits[0].range), edits[0].newText],
      [":pay", ":audit"],
    );
    await assert.rejects(insert("pay"), { message: 'order already has a step named "pay".' });
  });
});
