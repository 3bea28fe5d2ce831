import assert from "node:assert/strict";
import { chmodSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { pathWith, project, scratchFolder, writeFiles } from "../support/project.js";
import { editorOn, picturingFailures } from "./sidebar.js";

const MARKUP = "</script><img src=x onerror=document.title=1><b>bold</b>";
const LINK = "[link](command:workbench.action.openSettings)";

const MANIFEST = `{:id "$(bug) ${LINK}"
 :cells {:start {:id :odd/<b>cell
                 :doc "${MARKUP}"
                 :schema {:input {:n :int} :output {:m :int}}}}
 :edges {:start :<i>nowhere}}`;

describe("in a workspace that is not trusted, with markup in its manifest", () => {
  const calls = scratchFolder("calls");
  let editor;
  before(async () => {
    const folder = project({ [`workflows/${LINK}.edn`]: MANIFEST });
    // A git that only notes that it was called.
    const PATH = pathWith("sh", "bash", "env");
    writeFiles(PATH, { git: `#!/bin/sh\n: > '${calls}/git'\nexit 1\n` });
    chmodSync(join(PATH, "git"), 0o755);
    editor = await editorOn(folder, {
      env: { ...folder.env, PATH },
      asksForTrust: true,
      settings: { "security.workspace.trust.startupPrompt": "never", "git.enabled": false },
    });
  });
  after(() => editor?.close());
  picturingFailures(() => editor);

  it("checks and draws, and shows the manifest's text as text", async () => {
    await editor.progress.click();
    await editor.sees(editor.treeText, /\(bug\) \[link\].*\nodd\/<b>cell/);
    await editor.sees(editor.problems, /:<i>nowhere/);
    await editor.node("start").click();
    await editor.graph.getByText(MARKUP, { exact: true }).last().waitFor();
    assert.equal(await editor.graph.locator("img, b").count(), 0);
    assert.equal(await editor.page.locator(".codicon-bug").count(), 0);
    const policy = editor.graph.locator('meta[http-equiv="Content-Security-Policy"]');
    assert.match(
      await policy.getAttribute("content"),
      /^default-src 'none'; script-src 'nonce-[^ ]+';/,
    );
  });

  it("runs nothing, and says why", async () => {
    await editor.page
      .locator(".sidebar")
      .getByText(/^Restricted Mode: checks/)
      .waitFor();
    await editor.palette("Mycelium: Launch All Pending Cells");
    await editor.notified(/is off in Restricted Mode/);
    await editor.screenshot("untrusted");
    assert.deepEqual(readdirSync(calls), []);
  });

  it("shows progress once the workspace is trusted, and no link from the manifest", async () => {
    await editor.respond("Manage Workspace Trust");
    await editor.page
      .getByRole("button", { name: /^Trust\b/ })
      .first()
      .click();
    await editor.progressIs(/^0\/1 cell$/);
    assert.deepEqual(readdirSync(calls), ["git"]);

    await editor.palette("Mycelium: Launch All Pending Cells");
    await editor.notified(/Correct 1 error in workflows\/\[link\]/);
    assert.equal(await editor.page.locator(".notification-list-item-message a").count(), 0);
  });

  it("has its page among the extensions, with its icon", async () => {
    const { page } = editor;
    await editor.palette("View: Close All Editors");
    await page.locator('.activitybar a[aria-label^="Extensions"]').click();
    await page.locator(".extension-list-item", { hasText: "Mycelium" }).first().click();
    const icon = page.locator(".extension-editor .header img").first();
    await editor.sees(() => icon.evaluate((image) => image.naturalWidth), /^256$/);
    await editor.panel.getByRole("heading", { name: "What you get" }).waitFor();
    await editor.screenshot("marketplace");
  });
});
