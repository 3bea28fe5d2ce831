import { openEditor } from "../support/editor.js";
import { eventually } from "../support/project.js";

/** A busy machine can take half a minute to load a window. Only a failure waits this long. */
const LIMIT_MS = 60_000;

/** The real editor on a project, with controls for what Mycelium adds to it. */
export async function editorOn(project, options = {}) {
  const env = options.env ?? project.env;
  const settings = { "editor.autoSurround": "never", ...options.settings };
  const editor = await openEditor(project.root, { ...options, env, settings });
  const { page } = editor;
  page.setDefaultTimeout(LIMIT_MS);
  const rows = page.locator(".sidebar .customview-tree .monaco-list-row");
  const progress = page.locator('[id="mycelium.mycelium.progress"]');
  const row = (label) => rows.filter({ has: page.getByText(label, { exact: true }) }).first();
  const dialog = page.locator(".monaco-dialog-box");

  /** Waits until a text matches, and says what it was if it never does. */
  async function sees(read, pattern) {
    let text;
    await eventually(
      async () => pattern.test((text = String(await read()))),
      pattern,
      LIMIT_MS,
    ).catch(() => {
      throw new Error(`Expected ${pattern}, and saw:\n${text}`);
    });
    return text;
  }

  return {
    ...editor,
    sees,
    row,
    progress,
    nextAction: page.locator('[id="mycelium.mycelium.next"]'),
    dialog,
    graph: editor.webview(),
    /** The page of the webview that is open as an editor. */
    panel: page
      .locator('iframe.webview.ready:not([src*="purpose=webviewView"])')
      .contentFrame()
      .frameLocator("#active-frame"),
    /** By the editor's own command, which first stores what is open. */
    async reload() {
      await Promise.all([page.waitForEvent("load"), editor.palette("Developer: Reload Window")]);
    },
    node: (name) => editor.webview().locator(`[data-node="${name}"]`),
    openSidebar: () => page.locator('.activitybar a[aria-label^="Mycelium"]').click(),
    treeText: async () =>
      (await rows.evaluateAll((all) => all.map((one) => one.ariaLabel))).join("\n"),
    progressIs: (pattern) =>
      sees(async () => (await progress.allInnerTexts()).join().trim(), pattern),
    notified: (pattern) => sees(editor.notifications, pattern),
    tabs: () => page.locator(".tabs-container .tab .label-name").allInnerTexts(),
    /** The lines that the editor in front has on the screen. */
    frontText: async () => {
      const lines = page.locator(".editor-group-container.active .view-lines").first();
      return (await lines.innerText()).replaceAll("\u00a0", " ");
    },
    /** Presses a button that a row of the tree shows under the pointer. */
    async act(label, title) {
      await row(label).hover();
      await row(label).getByRole("button", { name: title }).click();
    },
    /** Presses a button of the dialog that is open. */
    press: (name) => dialog.getByRole("button", { name, exact: true }).click(),
    /** Presses a notification's button in the list of them all, since a toast soon goes. */
    async respond(name) {
      await page.locator('[id="status.notifications"]').click();
      const list = page.locator(".notifications-center");
      await list.getByRole("button", { name, exact: true }).first().click();
      const hide = list.getByRole("button", { name: /^Hide Notifications/ });
      await hide.click({ timeout: 500 }).catch(() => list.waitFor({ state: "hidden" }));
    },
    /** Types over the first `from` in the editor in front. */
    async typeOver(from, to) {
      await page.locator(".editor-group-container.active .view-lines").first().click();
      await page.keyboard.press("ControlOrMeta+Home");
      await page.keyboard.press("ControlOrMeta+f");
      await page.keyboard.insertText(from);
      await page.locator(".find-widget .matchesCount", { hasText: /^1 of/ }).waitFor();
      await page.keyboard.press("Escape");
      await page.keyboard.insertText(to);
    },
  };
}

/** Leaves a picture of what a failed test was looking at. */
export function picturingFailures(editorOf) {
  afterEach(async function () {
    if (this.currentTest.state !== "failed") return;
    await editorOf()?.screenshot(`failed-${this.currentTest.title.replace(/\W+/g, "-")}`);
  });
}
