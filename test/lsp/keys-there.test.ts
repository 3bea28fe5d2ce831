import assert from "node:assert/strict";
import { completionsAt } from "../../src/lsp/completion.js";
import { hoverAt } from "../../src/lsp/hover.js";
import { SPELLINGS } from "../../src/syntax/spelling.js";
import { spelt } from "../support/manifests.js";
import { editorWith } from "./editor.js";

const SHOP = `id: shop
cells:
  start:
    id: shop/price
    schema: { input: { cart: string }, output: { total: int, order: { weight: int, to: { zip: string } } } }
    ensures: [output.order.weight > 7]
  review:
    id: shop/review
    doc: Reviews.
    prompt: "On {{order.weight}}"
    schema: { input: { order: "{ weight: int } | null" }, output: { verdict: string } }
  ship: { id: shop/ship, schema: { input: { cart: string }, output: { parcel: string } } }
edges:
  start: { large: review, default: ship }
  review: ship
  ship: end
dispatches:
  start:
    large: data.total > 1000
transforms:
  start:
    output: { fn: tidy, schema: { input: { cart: string }, output: {} } }
`;

for (const spelling of SPELLINGS) {
  describe(`the keys that completion offers, in ${spelling}`, () => {
    let editor;
    beforeEach(() => (editor = editorWith(spelt({ "workflows/shop.yaml": SHOP }, spelling))));
    const isEdn = spelling === "edn";

    /** Types over what the pattern matches. A bar marks the cursor. */
    function offered(pattern, typed) {
      const [found] = editor.text("shop").match(pattern);
      const before = editor.text("shop");
      const at = before.indexOf(found);
      editor.type(
        "shop",
        before.replace(found, () => typed.replace("|", "")),
      );
      const items = completionsAt({ ...editor.file("shop"), offset: at + typed.indexOf("|") });
      editor.type("shop", before);
      return (items ?? []).map(({ label }) => label.replace(/^:/, ""));
    }

    it("are, in a half-typed dispatch, the cell's own and those from before", () => {
      const predicate = isEdn ? /\(> \(:total \w+\) 1000\)/ : /data.total > 1000/;
      const keys = ["total", "order", "cart"].map((key) => (isEdn ? key : `data.${key}`));
      for (const typed of isEdn
        ? ["(:| d)", "(> (:|) 1)"]
        : ["|", "data.|", "data.total > 1 && data.|"])
        assert.deepEqual(offered(predicate, typed), keys, typed);
      const nested = offered(predicate, isEdn ? "(:| (:order d))" : "data.order.|");
      assert.deepEqual(nested, isEdn ? ["weight", "to"] : ["data.order.weight", "data.order.to"]);
      if (isEdn) return;
      assert.deepEqual(offered(predicate, "data.order.to.|"), ["data.order.to.zip"]);
      assert.deepEqual(offered(predicate, "(d) => |"), ["d.total", "d.order", "d.cart"]);
    });

    it("are nested in a rule and in a prompt", () => {
      const inRule = isEdn
        ? offered(/\(:weight \(:order output\)\)/, "(:| (:order output))")
        : offered(/output.order.weight > 7/, "output.order.|");
      assert.deepEqual(
        inRule.map((it) => it.split(".").at(-1)),
        ["weight", "to"],
      );
      assert.deepEqual(offered(/\{\{order.weight\}\}/, "{{order.|"), ["order.weight"]);
    });

    it("are, in a transform of the output, those that are there after the cell", () => {
      const [lead] = editor.text("shop").match(/tidy[^]*?(?=[:"]?cart)/);
      const typed = { edn: ":| :int ", yaml: "|: int, ", json: '"|": "int", ' }[spelling];
      const isBlock = spelling === "yaml" && /\n *$/.test(lead);
      const entry = isBlock ? `|: int${/\n *$/.exec(lead)[0]}` : typed;
      assert.deepEqual(offered(/tidy[^]*?(?=[:"]?cart)/, lead + entry), ["total", "order"]);
    });

    it("have their declared type again where branches meet, in a hover too", () => {
      const items = completionsAt(editor.at("shop", "shop/ship schema input ca|rt"));
      assert.match(items.find(({ label }) => /total/.test(label)).detail, /^:?int$/);
      const { value } = hoverAt(editor.at("shop", "review sh|ip")).contents;
      assert.match(value, /total:? :?int [#;] from/);
    });
  });
}
