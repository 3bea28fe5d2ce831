import assert from "node:assert/strict";
import {
  CODE,
  MANIFEST,
  postalAgent,
  postOffice,
  SHIPPING,
  shippingWith,
} from "../support/post-office.js";
import { eventually } from "../support/project.js";
import { editorOn, picturingFailures } from "./sidebar.js";

const SOURCE = "src/cells/order/reserve.ts";

describe("open points in the editor", () => {
  let editor, where;
  after(() => editor?.close());
  picturingFailures(() => editor);

  it("show in the tree and the graph, and are answered by keyboard", async () => {
    where = postOffice(CODE);
    const agent = postalAgent(shippingWith(">="));
    const { open } = (await where.json(["evidence"])).data.cells[0];
    const settings = { "mycelium.agentCommand": agent.flags[1] };
    editor = await editorOn(where, { settings });
    const { keyboard } = editor.page;
    const question = editor.panel.locator(".card");
    const asks = (pattern) => editor.sees(() => question.innerText(), pattern);
    await editor.openSidebar();
    await editor.sees(editor.treeText, /order\/shipping, passing, \d+% vouched for by examples/);
    await editor.sees(() => editor.node("start").textContent(), /\d open points/);

    await editor.nextAction.getByText("Answer Open Points").click();
    const bound = open.findIndex(({ input }) => input.subtotal === 10000);
    for (const { input } of open.slice(0, bound)) {
      await asks(new RegExp(`subtotal\\s+${input.subtotal}\\b`));
      await keyboard.press("y");
    }
    await asks(/free from a subtotal of 10000[^]*subtotal\s+10000\s+Gives\s+shipping\s+500/);
    await keyboard.press("n");
    await keyboard.type("-1");
    await editor.panel.locator('[data-state="saving"]').first().waitFor({ state: "detached" });
    await editor.reload();
    const draft = question.getByLabel("The right shipping");
    assert.equal(await draft.inputValue(), "-1");
    await draft.press("Enter");
    await asks(/shipping must be int & Min<0>, and -1 is not/);
    await keyboard.press("ControlOrMeta+a");
    await keyboard.type("0\n");
    await asks(/order\/reserve[^]*db\.setStock\("mug", 9\)/);
    await keyboard.press("y");
    await asks(/sold-out/);
    await keyboard.press("s");

    await editor.press("Commit and Launch");
    await eventually(() => agent.calls().length > 0, "the worker");
    assert.deepEqual(agent.calls(), [`${SHIPPING} 1`]);
    assert.equal(where.read(MANIFEST).match(/- input/g).length, 3 + bound);
    assert.match(
      where.read(MANIFEST),
      /subtotal: 10000, sku: "mug" \}\n +output: \{ shipping: 0 \}/,
    );
  });

  it("leave a syntax error to the Test Explorer, which marks its line", async () => {
    const { page } = editor;
    await editor.progressIs(/1 to land/);
    const code = CODE[SOURCE].replace("await db.setStock(", "await db.setStock(*");
    where.write({ [SOURCE]: code });
    await editor.palette("View: Close All Editor Groups");
    await editor.openFile(SOURCE);
    await editor.palette("Test: Run All Tests");
    const mark = page.locator(".test-error-content-widget", { hasText: "It does not load" });
    const line = page.locator(".view-line", { hasText: "setStock" }).first();
    const isBeside = async () => {
      const [marked, wrong] = [await mark.boundingBox(), await line.boundingBox()];
      return marked && wrong && Math.abs(marked.y - wrong.y) < wrong.height / 2;
    };
    await editor.sees(isBeside, /true/);
    await mark.click();
    const said = () => page.locator(".test-output-peek-message-container").first().innerText();
    const text = await editor.sees(said, /reserve\.ts:4:\d+/);
    assert.doesNotMatch(text, /compiler|node:internal/);
    await editor.screenshot("syntax-error");
  });
});
