import assert from "node:assert/strict";
import { completionsAt } from "../../src/lsp/completion.js";
import { definitionAt } from "../../src/lsp/definition.js";
import { hoverAt } from "../../src/lsp/hover.js";
import { quickFixesIn } from "../../src/lsp/quick-fixes.js";
import { ARTICLE } from "../support/article.js";
import { spelt } from "../support/manifests.js";
import { editorWith } from "./editor.js";

const [FILE] = Object.keys(ARTICLE);

for (const spelling of ["yaml", "edn", "json"]) {
  describe(`exits in the editor, in ${spelling}`, () => {
    const open = (change = (text) => text) =>
      editorWith(spelt({ [FILE]: change(ARTICLE[FILE]) }, spelling));

    function fix(editor, title) {
      const [finding] = editor.open.analyze().findings;
      const actions = quickFixesIn(editor.file(finding.file), finding.range);
      editor.apply(actions.find((it) => it.title.replace(/[:"]/g, "") === title).edit);
      return editor.findings();
    }

    it("are offered, described and found", () => {
      const editor = open();
      const cursor = editor.at("article", "end/mis|sing");
      assert.deepEqual(editor.findings(), []);
      assert.match(hoverAt(cursor).contents.value, /^exit `end\/missing`[^]*gives\n:?reason/);
      assert.deepEqual(definitionAt(cursor).map(editor.read), ["article missing"]);
      assert.match(JSON.stringify(completionsAt(cursor)), /end\/found.*end\/missing/);
    });

    it("are corrected, declared and chosen", () => {
      const editor = open();
      editor.reword("article", "end/missing", "missing", "misisng");
      assert.deepEqual(fix(editor, "Change to end/missing"), []);
      const undeclared = open((text) => text.replace("      missing: { reason: string }\n", ""));
      assert.deepEqual(fix(undeclared, "Declare the exit missing"), []);
      const unnamed = open((text) =>
        text
          .replace("      found: { article: { title: string } }\n", "")
          .replace("end/found", "end"),
      );
      assert.deepEqual(fix(unnamed, "Change to end/missing"), ["missing-key"]);
    });

    it("get a missing key from the outcome that leads to them", () => {
      const editor = open((text) =>
        text.replace("missing: { reason", "missing: { code: int, reason"),
      );
      assert.deepEqual(fix(editor, "Add code to the output of start"), []);
      const { schemas } = editor.workflow("article").steps.get("start").cell.output;
      assert.deepEqual(
        [...schemas.values()].map(({ entries }) => entries.length),
        [1, 2],
      );
    });

    for (const output of [
      "",
      "  output: { article: { title: string } }\n",
      "  output:\n    article:\n      title: string\n",
    ]) {
      it(`are declared beside ${JSON.stringify(output)}`, () => {
        const editor = open((text) =>
          text.replace(/ {2}output:[^]*?(?=cells:)/, output).replace("end/found", "end"),
        );
        assert.deepEqual(fix(editor, "Declare the exit missing"), []);
        const { outcomes } = editor.workflow("article");
        assert.deepEqual([...outcomes.keys()], ["success", "missing"]);
        assert.equal(outcomes.get("success").entries.length, output ? 1 : 0);
      });
    }
  });
}
