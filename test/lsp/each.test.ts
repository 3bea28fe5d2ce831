import assert from "node:assert/strict";
import { completionsAt } from "../../src/lsp/completion.js";
import { definitionAt } from "../../src/lsp/definition.js";
import { hoverAt } from "../../src/lsp/hover.js";
import { renameAt } from "../../src/lsp/rename.js";
import { cellsOfProject } from "../../src/project/cells.js";
import { LINES } from "../support/lines.js";
import { spelt } from "../support/manifests.js";
import { editorWith } from "./editor.js";

for (const spelling of ["yaml", "edn", "json"]) {
  describe(`each in the editor, in ${spelling}`, () => {
    const open = () => editorWith(spelt(LINES, spelling));

    it("leaves the cell one contract, with the step and without", () => {
      const editor = open();
      assert.deepEqual(editor.findings(), []);
      const { contracts } = cellsOfProject(editor.project()).get("line/price");
      assert.equal(new Set(contracts.map(({ digest }) => digest)).size, 1);
      assert.equal(editor.workflow("quote").steps.get("start").each, undefined);
    });

    it("offers lists and input keys, also while it is incomplete", () => {
      const editor = open();
      const offered = (words) =>
        completionsAt(editor.at("order", words)).map((it) => it.label.replace(":", ""));
      assert.deepEqual(offered("of li|nes"), ["lines"]);
      assert.deepEqual(offered("as li|ne"), ["line", "currency"]);
      editor.reword("order", "into priced", "into", "x-into");
      assert.deepEqual(offered("as li|ne"), ["line", "currency"]);
    });

    it("describes the step, and leads from a key to where it is made", () => {
      const editor = open();
      const { value } = hoverAt(editor.at("order", "cells st|art")).contents;
      assert.match(value, /for each :?line of :?lines, 4 at a time; in all, adds\n:?priced.*cents/);
      const lineOf = (words) =>
        definitionAt(editor.at("order", words)).map(({ range }) => editor.lineAt("order", range));
      assert.match(lineOf("input pri|ced").join(), /into/);
      assert.match(lineOf("4 schema input li|ne").join(), /\bas\b/);
      assert.doesNotMatch(lineOf("of li|nes").join(), /^$|\bof\b/);
    });

    it("renames the list, the item, the results and a key in them", () => {
      const editor = open();
      for (const [words, old] of [
        ["of li|nes", "lines"],
        ["as li|ne", "line"],
        ["into pri|ced", "priced"],
        ["output ce|nts", "cents"],
      ]) {
        editor.apply(renameAt(editor.at("order", words), `my${old}`));
        assert.deepEqual(editor.findings(), []);
        assert.equal(editor.text("order").split(`my${old}`).length, old === "line" ? 5 : 3, old);
      }
    });
  });
}
