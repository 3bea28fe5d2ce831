import assert from "node:assert/strict";
import { FIND, KEEP, MANIFESTS, priceAt, RESOURCES } from "../support/bakery.js";
import { eventually, project } from "../support/project.js";
import { scriptedAgent } from "../support/shop.js";
import { editorOn, picturingFailures } from "./sidebar.js";

describe("a scenario in the editor", () => {
  let editor;
  after(() => editor?.close());
  picturingFailures(() => editor);

  it("fails in the Test Explorer, shows on the graph, and hands a cell to a worker", async () => {
    const where = project({ ...MANIFESTS, ...RESOURCES, ...priceAt(250), ...KEEP, ...FIND });
    await where.cli(["scaffold"]);
    where.commit();
    const agent = scriptedAgent("answer", priceAt(300));
    editor = await editorOn(where, { settings: { "mycelium.agentCommand": agent.flags[1] } });
    const { page } = editor;
    await editor.openSidebar();
    await editor.sees(editor.treeText, /two loaves, scenario · not run yet/);

    await editor.palette("Testing: Focus on Test Explorer View");
    const item = (name) =>
      page.locator(".test-explorer .monaco-list-row").filter({ hasText: name }).first();
    await item("order").locator(".monaco-tl-twistie").click();
    await item("two loaves").hover();
    await item("two loaves").getByRole("button", { name: "Run Test" }).click();
    await page.locator('.test-explorer [aria-label^="two loaves (Failed)"]').waitFor();
    await item("two loaves").dblclick();
    const button = page.getByText("Hand a Scenario's Cells to Workers").first();
    await button.waitFor();
    await editor.screenshot("scenario-test-explorer");

    await editor.openSidebar();
    await editor.sees(
      () => editor.graph.locator(".run-strip").innerText(),
      /Scenario: two loaves · due must be 600/,
    );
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
});
