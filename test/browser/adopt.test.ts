import assert from "node:assert/strict";
import { project } from "../support/project.js";
import { editorOn, picturingFailures } from "./sidebar.js";

const PRICES = `const FREE_FROM = 100;

export const currency = "EUR";

/** Postage, which is free on a large order. */
export function postage(total: number): number {
  return total >= FREE_FROM ? 0 : 5;
}
`;

describe("a function of the user's, in the editor", () => {
  let editor;
  after(() => editor?.close());
  picturingFailures(() => editor);

  it("is put under a contract by a code action, and then leads to its cell", async () => {
    const where = project({ "mycelium.json": "{}", "src/orders/prices.ts": PRICES });
    editor = await editorOn(where);
    const { page } = editor;

    for (const name of ["src", "prices.ts"])
      await page.locator(".explorer-folders-view").getByText(name, { exact: true }).click();
    await page.locator(".view-line").getByText("postage").last().click();
    const offer = page.locator(".action-widget .monaco-list-row", { hasText: "under a contract" });
    await editor.sees(async () => {
      await page.keyboard.press("Escape");
      await page.keyboard.press("ControlOrMeta+.");
      return offer.waitFor({ timeout: 3000 }).then(
        () => "offered",
        () => "not offered",
      );
    }, /^offered/);
    await editor.screenshot("adopt-action");
    const { x, y } = await offer.boundingBox();
    await page.mouse.move(x + 40, y + 8);
    await page.mouse.click(x + 50, y + 10);

    await editor.notified(/now the cell orders\/postage/);
    await editor.sees(editor.frontText, /impl: src\/orders\/prices.ts#postage/);
    await page.locator(".codelens-decoration a", { hasText: "untested" }).click();
    await editor.sees(() => page.locator('[id="status.editor.selection"]').innerText(), /Ln 6,/);
    await page.locator(".codelens-decoration", { hasText: /Cell.orders\/postage/ }).waitFor();
    await editor.screenshot("adopt-lens");
    assert.equal(where.read("src/orders/prices.ts"), PRICES);
  });
});
