import assert from "node:assert/strict";
import { completionsAt } from "../../src/lsp/completion.js";
import { definitionAt } from "../../src/lsp/definition.js";
import { hoverAt } from "../../src/lsp/hover.js";
import { outlineOf } from "../../src/lsp/outline.js";
import { renameAt } from "../../src/lsp/rename.js";
import { spelt } from "../support/manifests.js";
import { editorWith } from "./editor.js";

const FILES = {
  "contracts/money.yaml": `- id: money/round
  doc: To whole cents.
  impl: src/money.ts#round
  args: [amount]
  returns: cents
  schema: { input: { amount: number }, output: { cents: int } }
`,
  "workflows/shop.yaml": `cells:
  start: { id: order/total, uses: [money/round], schema: {} }
  tax: { id: order/tax, uses: [src/money.ts], schema: {} }
pipeline: [start, tax]
`,
};

for (const spelling of ["yaml", "edn", "json"]) {
  it(`helpers are offered, described, found, listed and renamed, in ${spelling}`, () => {
    const editor = editorWith(spelt(FILES, spelling));
    const cursor = editor.at("shop", "money/ro|und");
    assert.deepEqual(editor.findings(), []);
    assert.deepEqual(
      completionsAt(cursor).map(({ detail }) => detail),
      ["src/money.ts#round"],
    );
    assert.match(hoverAt(cursor).contents.value, /To whole cents/);
    for (const place of [cursor, editor.at("shop", "src/mon|ey.ts")])
      assert.deepEqual(definitionAt(place).map(editor.read), ["money money/round"]);
    assert.ok(outlineOf(editor.open.analyze().workflows[0]).ownCells.includes("money/round"));
    editor.apply(renameAt(cursor, "money/cents"));
    assert.deepEqual(editor.findings(), []);
    assert.ok(outlineOf(editor.open.analyze().workflows[0]).ownCells.includes("money/cents"));
  });
}

it("renames a key under args and returns, and keeps the property that a function is given", () => {
  const money = FILES["contracts/money.yaml"].replace("[amount]", "[amount, { amount }]");
  const editor = editorWith({ ...FILES, "contracts/money.yaml": money });
  editor.apply(renameAt(editor.at("money", "input amo|unt"), "sum"));
  editor.apply(renameAt(editor.at("money", "output cen|ts"), "whole"));
  assert.deepEqual(editor.findings(), []);
  assert.match(editor.text("money"), /args: \[sum, \{ amount: sum \}\]\n +returns: whole/);
});
