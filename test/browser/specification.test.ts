import assert from "node:assert/strict";
import { mockAnthropic } from "../support/mock-anthropic.js";
import { shop } from "../support/shop.js";
import { SPEC, TILL, tillReplies } from "../support/specification.js";
import { editorOn, picturingFailures } from "./sidebar.js";

describe("a specification in the editor", () => {
  let editor;
  after(() => editor?.close());
  picturingFailures(() => editor);

  it("is attached in the chat, has its decisions picked there, and shows what is covered", async () => {
    const where = shop({
      "SPEC.md": SPEC,
      "notes.txt": "Gifts are wrapped.\n",
      "other.md": "No.\n",
    });
    const replies = tillReplies();
    const model = await mockAnthropic((_, index) => replies[index]);
    editor = await editorOn(where, { env: { ...where.env, ...model.env } });
    const { page, panel } = editor;
    await editor.palette("Mycelium: Open Control Center");
    await panel.getByRole("textbox").fill("Build the till, and mind notes.txt.");
    await panel.getByRole("button", { name: "With Files…" }).click();
    await page.locator(".quick-input-list").getByText("SPEC.md").click();
    await page.locator(".quick-input-widget").getByRole("button", { name: "OK" }).click();

    const says = (pattern) => editor.sees(() => panel.locator(".chat").innerText(), pattern);
    await says(/waits for 2 picks[^]*Specification\s+SPEC\.md, notes\.txt\s/);
    assert.equal(await panel.getByRole("button", { name: /^Accept/ }).count(), 0);
    await panel.getByRole("button", { name: /^Once, on the sum/ }).click();
    await says(/waits for 1 pick\b/);
    await editor.screenshot("decisions");
    await panel
      .locator('[data-decision="2"]')
      .getByRole("button", { name: "Another result…" })
      .click();
    const box = page.locator(".quick-input-widget");
    for (const [typed, prompt] of [
      ["{ shipping: half }", /What must till\/ship give/],
      ["250", /cannot give/],
    ]) {
      await box.getByText(prompt).waitFor();
      await box.getByRole("textbox").fill(typed);
      await page.keyboard.press("Enter");
    }
    await says(/Your own result\s+\{ shipping: 250 \}/);
    await panel.getByRole("button", { name: "Accept", exact: true }).click();
    await says(/Earlier proposals/);
    assert.match(where.read(TILL), /tax: 21[^]*shipping: 250/);

    await editor.openFile("SPEC.md");
    const lenses = async () => (await page.locator(".codelens-decoration").allInnerTexts()).join();
    await editor.sees(lenses, /till\/tax[^]*till\/ship[^]*No cell covers this/);
    await editor.screenshot("specification");
  });
});
