import assert from "node:assert/strict";
import { FIND, KEEP, MANIFESTS, priceAt, RESOURCES } from "../support/bakery.js";
import { eventually, project } from "../support/project.js";
import { scriptedAgent } from "../support/shop.js";
import { resumeTill, runTill, TILL } from "../support/till.js";
import { editorOn, picturingFailures } from "./sidebar.js";

describe("scenarios and runs in the editor", () => {
  let editor, where, agent;
  before(async () => {
    where = project({ ...MANIFESTS, ...RESOURCES, ...priceAt(250), ...KEEP, ...FIND });
    await where.cli(["scaffold"]);
    where.commit();
    agent = scriptedAgent("answer", priceAt(300));
    editor = await editorOn(where, { settings: { "mycelium.agentCommand": agent.flags[1] } });
    await editor.openSidebar();
  });
  after(() => editor?.close());
  picturingFailures(() => editor);

  it("has a scenario fail in the Test Explorer, show on the graph, and hand a cell to a worker", async () => {
    const { page } = editor;
    await editor.sees(editor.treeText, /two loaves, scenario · not run yet/);

    await editor.palette("Testing: Focus on Test Explorer View");
    const item = (name) =>
      page.locator(".test-explorer .monaco-list-row").filter({ hasText: name }).first();
    await item("order").locator(".monaco-tl-twistie").click();
    await item("two loaves").hover();
    await item("two loaves").getByRole("button", { name: "Run Test" }).click();
    await item("two loaves").and(page.locator('[aria-label*="(Failed)"]')).waitFor();
    await item("two loaves").dblclick();
    const button = page.getByText("Hand a Scenario's Cells to Workers").first();
    await button.waitFor();
    await editor.screenshot("scenario-test-explorer");

    await editor.openSidebar();
    await editor.sees(
      () => editor.graph.locator(".run-strip").innerText(),
      /Scenario: two loaves · due must be 600/,
    );
    await editor.graph.locator(".tag", { hasText: "suspect" }).first().waitFor();
    await editor.screenshot("scenario-graph");

    await button.click();
    await page
      .locator(".quick-input-list .monaco-list-row")
      .filter({ hasText: 'gave {"total":500}' })
      .click();
    await eventually(() => agent.calls().length > 0, "the worker", 90_000);
    assert.deepEqual(agent.calls(), ["order/price 1"]);
    await editor.sees(editor.treeText, /two loaves, scenario · passing/);
  });

  describe("with a workflow inside another", () => {
    const textOf = async (selector) =>
      (await editor.graph.locator(selector).allInnerTexts()).join().replace(/\s+/g, " ");
    const tagOf = (name) => editor.node(name).locator(".tag").allTextContents();
    const press = (name) => editor.graph.getByRole("button", { name }).first().click();
    const selected = (name) => editor.node(name).and(editor.graph.locator("[aria-current]"));
    /** The cursor follows, and must have arrived before the next move. */
    async function select(name) {
      await editor.node(name).press("Space");
      const line = TILL["workflows/checkout.yaml"].split("\n").indexOf(`  ${name}:`) + 1;
      await editor.page.locator(".statusbar-item", { hasText: `Ln ${line},` }).waitFor();
    }

    before(async () => {
      where.write(TILL);
      await runTill(where, 100);
      await editor.row("checkout").click();
      await editor.node("discount").waitFor();
    });

    it("marks the cell to blame, with the value, and keeps the lines of its doc", async () => {
      await editor.sees(() => textOf(".blame-strip"), /To blame: discount, which wrote total: -50/);
      assert.deepEqual(
        [await tagOf("discount"), await tagOf("tax")],
        [["2 · to blame"], ["3 · failed"]],
      );
      await press(/^To blame/);
      await selected("discount").waitFor();
      await select("discount");
      assert.match(await textOf(".details"), /Data that it set total -50 was 100/);
      const doc = editor.graph.locator(".doc", { hasText: "Takes 150" });
      assert.match(await doc.innerText(), /off\.\nAsks/);
      await editor.screenshot("graph-blame");
    });

    it("steps through a resumed run, with what each step had and overwrote", async () => {
      await resumeTill(where, await runTill(where, 250), { clerk: "c-1" });
      await editor.sees(() => textOf(".run-strip"), /Run completed/);
      await select("start");
      const first = await editor.sees(() => textOf(".details"), /Step 1 /);
      assert.match(first, /note "added up" was "first" .* password "\[secret\]"/);
      assert.doesNotMatch(first, /clerk/);
      await select("review");
      await editor.sees(() => textOf(".details"), /Step 5 .* Resumed with clerk "c-1"/);
    });

    it("follows the cursor into the unfolded workflow's file, and a key to its readers", async () => {
      await editor.node("pay").press("f");
      await editor.node("pay › charge").waitFor();
      await editor.openFile("workflows/payment.yaml");
      await editor.page.locator(".view-line", { hasText: "till/hold" }).click();
      await selected("pay › start").waitFor();
      await editor.graph.locator("button.key", { hasText: "total" }).click();
      await editor.sees(() => tagOf("pay › charge"), /^reads$/);
      await press("Stop Showing This Key");
    });

    it("saves the picture as it is shown, and as a page", async () => {
      const save = async (file) => {
        await editor.page.getByText("Export Graph", { exact: true }).first().waitFor();
        const input = editor.page.locator(".quick-input-box input");
        await editor.sees(() => input.inputValue(), /checkout\.svg$/);
        await input.fill(where.path(file));
        await input.press("Enter");
        await editor.notified(new RegExp(`Saved ${file}`));
        return where.read(file);
      };
      await press("Export Graph");
      const svg = await save("shown.svg");
      assert.match(svg, /Run completed.*data-node="pay › charge"/s);
      assert.doesNotMatch(svg, /var\(|color\(srgb/);
      await editor.palette("Mycelium: Export Graph");
      const page = await editor.page.context().browser().newPage();
      await page.setContent(await save("shown.html"));
      await page.locator('[data-node="pay › charge"] .tag').waitFor();
      await page.close();
    });

    it("draws the path to a broken contract inside it, over the run", async () => {
      const { keyboard } = editor.page;
      await editor.page.locator(".view-line", { hasText: /hold:\sstring,\stotal/ }).click();
      for (const key of ["End", "Shift+Home"]) await keyboard.press(key);
      await keyboard.insertText("schema: { input: { held: string }, output: { receipt: string } }");
      await editor.graph.locator("header .count[data-severity=error]").waitFor();
      const path = () =>
        editor.graph.locator(".line.at-fault").evaluateAll((all) => all.map((it) => it.dataset.to));
      await select("tax");
      await editor.sees(
        async () => (await path()).sort(),
        /^discount,pay,pay › charge,review,tax$/,
      );
      await editor.screenshot("graph-inner-fault");
    });
  });
});
