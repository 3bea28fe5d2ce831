import assert from "node:assert/strict";
import { renameSync, rmSync } from "node:fs";
import { eventually, project } from "../support/project.js";
import { editorOn, stopServers } from "./client.js";
import { ORDER, ORDER_AND_SHIP, ORDER_FILE, SHIP, SHIP_FILE } from "./manifests.js";

const REFUND_FILE = "workflows/refund.edn";
const HALF_TYPED = ORDER.slice(0, ORDER.indexOf(":pay {"));
const idsOf = (items) => items.map(({ id }) => id);
const codesOf = (findings) => findings.map(({ code }) => code);
const rootsIn = async (editor) => (await editor.outline()).map(({ root }) => root);

describe("the language server's outline, picture and status", () => {
  afterEach(stopServers);

  it("lists each workflow's cells at their places, in fragments and inner workflows too", async () => {
    const shop = project({
      [ORDER_FILE]: ORDER_AND_SHIP,
      [SHIP_FILE]: SHIP,
      "workflows/sale.edn": `{:id :sale :cells {:start :order}
                              :edges {:start {:success :end :failure :error}}}`,
    });
    const editor = await editorOn(shop);
    const [{ root, workflows }] = await editor.outline();
    const [order, sale] = workflows;
    assert.equal(root, shop.root);
    assert.deepEqual(idsOf(order.cells), ["order/price", "order/pay", "ship/pack"]);
    assert.deepEqual(idsOf(sale.cells), idsOf(order.cells));
    assert.deepEqual(order.files, [ORDER_FILE, SHIP_FILE]);
    assert.equal(editor.textAt(ORDER_FILE, order.cells[1].location.range), ":pay");
  });

  it("has the views drawn at a pause in the typing, and not for a file that is merely opened", async () => {
    const editor = await editorOn(project({ [ORDER_FILE]: ORDER }));
    await eventually(() => editor.changes() === 1, "the first change");
    await editor.type(ORDER_FILE, ORDER);
    await editor.picture(ORDER_FILE);
    await editor.outline();
    assert.equal(editor.changes(), 1);

    for (let stroke = 1; stroke <= 12; stroke++) {
      await editor.type(ORDER_FILE, stroke % 2 ? `${ORDER}]` : ORDER);
      await editor.underlines(ORDER_FILE, ...(stroke % 2 ? ["syntax"] : []));
    }
    assert.ok(editor.changes() < 12, "The views followed every keystroke.");
    await eventually(() => editor.changes() > 1, "the pause");
  });

  it("keeps the last good picture, tree and status while a manifest is half-typed", async () => {
    const shop = project({ [ORDER_FILE]: ORDER });
    const editor = await editorOn(shop);
    const good = await editor.picture(ORDER_FILE);
    assert.equal(good.isLastGood, false);

    for (const text of [HALF_TYPED, ""]) {
      await editor.type(ORDER_FILE, text);
      shop.write({ [ORDER_FILE]: text });
      const { picture, findings, isLastGood } = await editor.picture(ORDER_FILE);
      assert.deepEqual([picture, isLastGood, codesOf(findings)], [good.picture, true, ["syntax"]]);
      const [{ workflows }] = await editor.outline();
      assert.deepEqual(idsOf(workflows[0].cells), ["order/price", "order/pay"]);
      const { totals } = await editor.ask("mycelium/status", { root: shop.root });
      assert.deepEqual([totals.cells, totals.pending], [2, 2]);
    }

    await editor.type(ORDER_FILE, ORDER.replaceAll(" :pay", " :charge"));
    const { picture, isLastGood } = await editor.picture(ORDER_FILE);
    assert.equal(isLastGood, false);
    assert.deepEqual(
      picture.nodes.map(({ name }) => name),
      ["start", "charge", "end"],
    );
  });

  it("keeps a workflow whole while the manifest that defines its cells is half-typed", async () => {
    const refund = "{:id :refund :cells {:start :order/pay} :edges {:start :end}}";
    const shop = project({ [ORDER_FILE]: ORDER, [REFUND_FILE]: refund }, { git: false });
    const editor = await editorOn(shop);
    const good = await editor.picture(REFUND_FILE);
    await editor.type(ORDER_FILE, HALF_TYPED);
    const { picture, findings } = await editor.picture(REFUND_FILE);
    assert.deepEqual([picture, findings], [good.picture, []]);
  });

  it("follows projects and manifests that come, move and go", async () => {
    const folder = project({}, { git: false });
    const editor = await editorOn(folder);
    assert.deepEqual(await editor.outline(), []);

    folder.write({ [`shop/${ORDER_FILE}`]: HALF_TYPED });
    await editor.noticed(`shop/${ORDER_FILE}`);
    assert.deepEqual(await rootsIn(editor), [folder.path("shop")]);
    await editor.underlines(`shop/${ORDER_FILE}`, "syntax");

    renameSync(folder.path("shop"), folder.path("store"));
    await editor.noticed("shop", "store");
    assert.deepEqual(await rootsIn(editor), [folder.path("store")]);
    await editor.underlines(`shop/${ORDER_FILE}`);

    folder.write({ "store/workflows/old/order.edn": ORDER });
    await editor.noticed("store/workflows/old");
    assert.equal((await editor.outline())[0].workflows.length, 2);
    rmSync(folder.path("store/workflows/old"), { recursive: true });
    await editor.noticed("store/workflows/old");
    assert.equal((await editor.outline())[0].workflows.length, 1);

    rmSync(folder.path("store/workflows"), { recursive: true });
    await editor.noticed("store/workflows");
    assert.deepEqual(await editor.outline(), []);
    await editor.underlines(`store/${ORDER_FILE}`);
  });

  it("checks a manifest from outside the workspace, and lists it once its folder is added", async () => {
    const shop = project({ [ORDER_FILE]: ORDER }, { git: false });
    const editor = await editorOn(shop, { folders: [] });
    await editor.type(ORDER_FILE, HALF_TYPED);
    await editor.underlines(ORDER_FILE, "syntax");
    assert.deepEqual(await editor.outline(), []);

    const event = { added: [{ uri: editor.uri("."), name: "shop" }], removed: [] };
    await editor.tell("workspace/didChangeWorkspaceFolders", { event });
    assert.deepEqual(await rootsIn(editor), [shop.root]);
  });

  it("answers a question about what is not there, and carries on", async () => {
    const editor = await editorOn(project({ [ORDER_FILE]: ORDER }, { git: false }));
    assert.equal(await editor.picture("workflows/none.edn"), null);
    await assert.rejects(editor.ask("mycelium/status", { root: "/none" }), {
      message: "There is no project in /none.",
    });
    const textDocument = { uri: "untitled:Untitled-1", languageId: "clojure", version: 1 };
    await editor.tell("textDocument/didOpen", { textDocument: { ...textDocument, text: "{" } });
    assert.equal((await editor.outline()).length, 1);
  });
});
