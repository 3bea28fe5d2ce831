import assert from "node:assert/strict";
import { completionsAt } from "../../src/lsp/completion.js";
import { hoverAt } from "../../src/lsp/hover.js";
import { quickFixesIn } from "../../src/lsp/quick-fixes.js";
import { renameAt } from "../../src/lsp/rename.js";
import { RULED, spelt } from "../spellings/rules.js";
import { editorWith } from "./editor.js";

for (const spelling of ["edn", "yaml", "json"]) {
  describe(`rules in the editor, in ${spelling}`, () => {
    const files = () => spelt(RULED, spelling);
    const isEdn = spelling === "edn";
    let editor;
    beforeEach(() => (editor = editorWith(files())));
    const RULE = isEdn ? "(>= (:gift input) 0)" : "input.gift >= 0";

    /** What is offered where this is typed in place of a `given`. */
    function offered(javaScript, clojure) {
      const before = editor.text("main");
      const items = completionsAt(editor.change("main", RULE, isEdn ? clojure : javaScript), false);
      editor.type("main", before);
      return (items ?? []).map(({ textEdit }) => textEdit.newText.replace(/[:"]/g, ""));
    }
    const under = (path, keys) => keys.map((key) => (isEdn ? key : path + key));

    it("completes the keys of the input, and of a function's parameter", () => {
      const [input, line] = [
        ["total", "gift", "kind", "lines", "note", "extra"],
        ["sku", "price", "off"],
      ];
      assert.deepEqual(offered("input.|", "(:| input)"), under("input.", input));
      assert.deepEqual(offered("1 < inp|", "(< 1 (:g|))"), under("input.", input));
      assert.deepEqual(
        offered("input.lines.every((l) => l.p|", "(every? (fn [l] (:p| l)) (:lines input))"),
        under("l.", line),
      );
      assert.deepEqual(
        offered("input.lines[0].| > 1", "(:| (get (:lines input) 0))"),
        under(".", line),
      );
      assert.deepEqual(
        offered("sum(input.lines.map((l) => l.|)) > 1", "(reduce + (map :| (:lines input)))"),
        under("l.", line),
      );
    });

    it("completes the keys of the output, an ambient and a method", () => {
      const labels = (marked) =>
        completionsAt(editor.at("main", marked)).map(({ label }) => label.replace(/^:/, ""));
      assert.deepEqual(
        labels(isEdn ? "c|ard output" : "output c|ard input"),
        under("output.", ["card", "priced", "reason"]),
      );
      assert.deepEqual(labels("clo|ck"), ["clock", "random", "env", "files", "network"]);
      const call = { edn: "[{:db.|}]", yaml: "[{ db.| }]", json: '[{ "db.|" }]' }[spelling];
      const [none] = /calls"?:? \[\]/.exec(editor.text("main"));
      const cursor = editor.change("main", none, none.replace("[]", call));
      assert.deepEqual(
        completionsAt(cursor).map(({ label }) => label.replace(/^:/, "")),
        ["db.charge", "db"],
      );
    });

    it("tells of them in a hover", () => {
      const text = (marked) => hoverAt(editor.at("main", marked)).contents.value;
      assert.ok(text("t/p|ay").includes(` given\n${RULE}\n`));
      assert.match(text(isEdn ? "gi|ft input" : "input gi|ft"), /a rule of `:?start`/);
    });

    for (const [key, name] of [
      ["gift", "voucher"],
      ["gift", "gift-card"],
      ["note", "remark"],
      ["card", "charged"],
    ]) {
      it(`renames ${key} to ${name} in them`, () => {
        editor.apply(renameAt(editor.at("main", `${key[0]}|${key.slice(1)}`), name));
        assert.deepEqual(editor.findings(), []);
        assert.doesNotMatch(editor.text("main"), new RegExp(`${key}(?!-)`));
      });
    }

    for (const [words, from, to] of [
      [isEdn ? "gift input" : "input gift", "gift", "gfit"],
      [isEdn ? "gift input" : "input gift", "input", "inptu"],
      [isEdn ? "price line" : "line price", "price", "prise"],
      [isEdn ? "paid contains" : "paid note", "paid", "piad"],
      ["clock", "clock", "clok"],
    ]) {
      it(`corrects ${to}`, () => {
        const before = editor.text("main");
        editor.reword("main", words, from, to);
        const [{ file, range }] = editor.open.analyze().findings;
        editor.apply(quickFixesIn(editor.file(file), range)[0].edit);
        assert.equal(editor.text("main"), before);
      });
    }
  });
}
