import assert from "node:assert/strict";
import { completionsAt } from "../../src/lsp/completion.js";
import { definitionAt } from "../../src/lsp/definition.js";
import { hoverAt } from "../../src/lsp/hover.js";
import { MANIFESTS } from "../support/bakery.js";
import { spelt } from "../support/manifests.js";
import { editorWith } from "./editor.js";

for (const spelling of ["yaml", "json", "edn"]) {
  describe(`a scenario in the editor, in ${spelling}`, () => {
    const texts = spelt(MANIFESTS, spelling);
    const text = texts[`workflows/refund.${spelling}`];
    /** The cursor after the first letters of the last `word`, whose other letters may be gone. */
    function inLast(word, rest = "") {
      const at = text.lastIndexOf(word);
      const typed = `${text.slice(0, at + 2)}|${rest}${text.slice(at + word.length)}`;
      return editorWith(texts).change("refund", text, typed);
    }
    const on = (word) => inLast(word, word.slice(2));

    it("completes marks, samples, results, keys, steps and workflows", () => {
      const offered = {
        basket: "basket",
        $copy: "$copy",
        "order-id": "due",
        approved: "approved",
        amount: "amount",
        start: "start",
      };
      for (const [word, label] of Object.entries(offered)) {
        const labels = completionsAt(inLast(word))?.map((it) => it.label.replace(/^:/, ""));
        assert.ok(labels?.includes(label), `No ${label} among [${labels}]`);
      }
    });

    it("shows and finds what a copy, a result and a key stand for", () => {
      const fileOf = (word) => definitionAt(on(word))[0].uri.replace(/.*\/(\w+)\.\w+$/, "$1");
      assert.deepEqual(["basket", "order-id", "start"].map(fileOf), ["samples", "order", "refund"]);
      assert.match(hoverAt(on("basket")).contents.value, /"loaves": 2/);
      assert.match(hoverAt(on("order-id")).contents.value, /order-id: string[^]*step 1/);
      assert.match(hoverAt(on("amount")).contents.value, /int/);
    });
  });
}
