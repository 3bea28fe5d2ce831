import assert from "node:assert/strict";
import { completionsAt } from "../../src/lsp/completion.js";
import { definitionAt } from "../../src/lsp/definition.js";
import { hoverAt } from "../../src/lsp/hover.js";
import { quickFixesIn } from "../../src/lsp/quick-fixes.js";
import { referencesAt } from "../../src/lsp/references.js";
import { renameAt } from "../../src/lsp/rename.js";
import { spelt } from "../support/manifests.js";
import { editorWith } from "./editor.js";

const FILES = {
  "contracts/types.yaml": `schemas:
  Cents: int & Brand<"Cents"> & Doc<"Whole US cents.">
  Task: { title: string, fee: Cents, body: string }
  Summary: Omit<Task, "body">
`,
  "workflows/shop.yaml": `id: shop
cells:
  start: { id: shop/give, doc: Gives., schema: { output: Task } }
  take: { id: shop/take, doc: Takes., schema: { input: 'Pick<Task, "title" | "fee">', output: { total: Cents, brief: Summary } } }
pipeline: [start, take]
`,
  "workflows/other.yaml": `id: other
schemas: { Cents: string }
cells:
  start: { id: other/give, doc: Gives., schema: { output: { tip: Cents } } }
pipeline: [start]
`,
};

for (const spelling of ["yaml", "edn", "json"]) {
  describe(`the project's schemas in the editor, in ${spelling}`, () => {
    const open = () => editorWith(spelt(FILES, spelling));
    const ref = spelling === "edn" ? "ref " : "";
    const labelsAt = (cursor) => completionsAt(cursor).map(({ label }) => label.replace(":", ""));

    it("are offered, described and found from another file", () => {
      const editor = open();
      const cursor = editor.at("shop", `total ${ref}Ce|nts`);
      assert.deepEqual(editor.findings(), []);
      assert.match(
        hoverAt(cursor).contents.value,
        /in `contracts\/types[^]*Whole US cents[^]*[bB]rand/,
      );
      assert.match(
        hoverAt(editor.at("shop", "Sum|mary")).contents.value,
        /omit.*Task.*body[^]*title[^]*fee/i,
      );
      assert.deepEqual(definitionAt(cursor).map(editor.read), ["types Cents"]);
      assert.deepEqual(referencesAt(cursor).map(editor.read).sort(), [
        "shop Cents",
        "types Cents",
        "types Cents",
      ]);
      assert.ok(labelsAt(cursor).includes("Summary"));
      assert.deepEqual(labelsAt(editor.at("shop", "title f|ee")), ["title", "fee", "body"]);
    });

    it("are renamed in every user, and nowhere else", () => {
      const editor = open();
      const other = editor.text("other");
      assert.throws(() => renameAt(editor.at("types", "Ce|nts"), "Task"), /already named/);
      editor.apply(renameAt(editor.at("types", "Ce|nts"), "Pennies"));
      editor.apply(renameAt(editor.at("types", "Ta|sk"), "Job"));
      assert.deepEqual(editor.findings(), []);
      assert.doesNotMatch(editor.text("shop"), /Cents|Task/);
      assert.match(editor.text("types"), /brand\W+Cents/i);
      assert.equal(editor.text("other"), other);
    });

    it("have a key renamed in each Pick and Omit too", () => {
      const editor = open();
      editor.apply(renameAt(editor.at("types", "ti|tle"), "heading"));
      editor.apply(renameAt(editor.at("types", "bo|dy"), "text"));
      assert.deepEqual(editor.findings(), []);
      assert.doesNotMatch(editor.text("shop") + editor.text("types"), /title|body/);
    });

    it("show in their users what is typed, and have a key corrected", () => {
      const editor = open();
      editor.reword("types", "title", "title", "titles");
      const [finding] = editor.open.analyze().findings;
      assert.match(finding.file, /shop/);
      editor.apply(quickFixesIn(editor.file(finding.file), finding.range)[0].edit);
      assert.deepEqual(editor.findings(), []);
    });
  });
}
