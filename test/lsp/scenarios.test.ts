import assert from "node:assert/strict";
import { completionsAt } from "../../src/lsp/completion.js";
import { definitionAt } from "../../src/lsp/definition.js";
import { hoverAt } from "../../src/lsp/hover.js";
import { renameAt } from "../../src/lsp/rename.js";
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

    it("renames a key in the paths of results and copies, and in what a copy changes", () => {
      const examples = `    examples:
      - { name: one, input: { $copy: basket, loaves: 1 }, output: { total: 300 } }
      - { input: { loaves: { $copy: one.input.loaves } }, output: { total: { $copy: [previous, output, total] } } }
  keep:`;
      const samples =
        "samples:\n  basket: { loaves: 2 }\n  none: { $copy: basket, $without: [loaves] }\n";
      const order = MANIFESTS["workflows/order.yaml"].replace("  keep:", examples);
      const refund = MANIFESTS["workflows/refund.yaml"]
        .replace("$result: order-id", '$result: "order, then refund.order-id"')
        .replace("{ amount: 600 }", "{ amount: { $result: due } }");
      const files = spelt(
        {
          "workflows/order.yaml": order,
          "workflows/refund.yaml": refund,
          "contracts/samples.yaml": samples,
        },
        spelling,
      );
      for (const key of ["loaves", "total", "due", "order-id"]) {
        const editor = editorWith(files);
        const text = editor.text("order");
        const at = text.search(new RegExp(`(?<![\\w/ ] |/)${key}"?[: ]`)) + 1;
        editor.apply(
          renameAt(
            editor.change("order", text, `${text.slice(0, at)}|${text.slice(at)}`),
            "new-name",
          ),
        );
        assert.deepEqual(editor.findings(), [], key);
        assert.match(editor.text("order"), /new-name/);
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
