import assert from "node:assert/strict";
import { project } from "../support/project.js";
import { editorOn, stopServers } from "./client.js";
import { ORDER, ORDER_AND_SHIP, ORDER_FILE, SHIP, SHIP_FILE } from "./manifests.js";

const SALE_FILE = "workflows/sale.edn";
const SALE = `{:id :sale
 :cells {:start :order/price, :whole :order}
 :edges {:start :whole, :whole {:success :end :failure :error}}}`;

describe("the language server, at the cursor", () => {
  let shop, editor;
  before(async () => {
    shop = project({
      [ORDER_FILE]: ORDER_AND_SHIP,
      [SHIP_FILE]: SHIP,
      [SALE_FILE]: SALE,
      "src/cells/order/price.ts": "export default () => ({ total: 1 });\n",
    });
    editor = await editorOn(shop);
  });
  after(stopServers);

  const definition = (file, marked) => editor.askAt("textDocument/definition", file, marked);
  const hover = async (file, marked) =>
    (await editor.askAt("textDocument/hover", file, marked))?.contents.value;

  it("goes from an edge to its cell, and from a cell or a workflow to its definition", async () => {
    for (const [file, marked, line, text] of [
      [ORDER_FILE, ":start :p|ay", 4, ":pay"],
      [SALE_FILE, ":st|art :order/price", 1, ":order/price"],
      [SALE_FILE, ":wh|ole :order", 0, ":order"],
    ]) {
      const { uri, range } = await definition(file, marked);
      const found = [uri, range.start.line, editor.textAt(ORDER_FILE, range)];
      assert.deepEqual(found, [editor.uri(ORDER_FILE), line, text]);
    }
  });

  it("goes from a cell's id to its code, where there is any", async () => {
    const { uri } = await definition(ORDER_FILE, ":order/pr|ice");
    assert.equal(uri, editor.uri("src/cells/order/price.ts"));
    assert.equal(await definition(ORDER_FILE, ":order/p|ay"), null);
  });

  it("shows a cell's contract, and its state once status has been asked for", async () => {
    const contract = [
      "```clojure\n;; reads\n:total :int\n;; adds\n:receipt :string\n",
      ";; available here\n:cart :string ; from the input\n:total :int ; from :start\n```",
    ].join("\n");
    const shown = await hover(ORDER_FILE, ":start :p|ay");
    assert.equal(shown, `cell \`order/pay\`\n\nTakes the money.\n\n${contract}`);
    await editor.ask("mycelium/status", { root: shop.root });
    assert.match(await hover(ORDER_FILE, ":start :p|ay"), /\*\*pending\*\*/);
    assert.equal(await hover(ORDER_FILE, ":ed|ges"), undefined);
  });

  it("shows a doc as text, never as a link or an image", async () => {
    await editor.type(ORDER_FILE, ORDER.replace("Takes the money.", "![a](b.png) <i>"));
    assert.ok((await hover(ORDER_FILE, ":start :p|ay")).includes("\\!\\[a\\]\\(b.png\\) \\<i\\>"));
  });
});
