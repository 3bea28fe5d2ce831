import { cpSync, existsSync } from "node:fs";
import { join } from "node:path";
import { startCodeServer } from "../../scripts/code-server.js";
import { VSIX } from "../../scripts/steps.js";
import { findCodeServer } from "../../scripts/tools.js";
import { launchBrowser, newEditorPage, QUIET_SETTINGS, saveScreenshot } from "./editor-browser.js";
import { cleanEnvironment, eventually, scratchFolder, withLoginPath } from "./project.js";

/** The extensions of the first editor, which later ones copy in place of installing again. */
let installed;

/**
 * Opens a folder in a real editor, with the packaged extension installed in a clean profile.
 * `env` is the whole environment of the editor and its terminals. Call `close()` afterwards.
 */
export async function openEditor(
  folder,
  {
    env = cleanEnvironment(),
    settings = {},
    viewport = { width: 1400, height: 900 },
    asksForTrust = false,
  } = {},
) {
  if (!existsSync(VSIX)) throw new Error(`There is no ${VSIX}: run "npm run package".`);
  const profile = scratchFolder("profile");
  if (installed) cpSync(installed, join(profile, "extensions"), { recursive: true });
  const server = await startCodeServer(await findCodeServer(), {
    profile,
    env: { SHELL: "/bin/bash", ...withLoginPath(env) },
    settings: { ...QUIET_SETTINGS, ...settings },
    vsix: installed ? undefined : VSIX,
    asksForTrust,
  });
  installed ??= join(profile, "extensions");
  let browser;
  async function close() {
    server.stop();
    await Promise.all([server.ended, browser?.close()]);
  }
  try {
    browser = await launchBrowser();
    const permissions = ["clipboard-read", "clipboard-write"];
    const page = await newEditorPage(browser, { viewport, permissions });
    await page.goto(`${server.address}?${new URLSearchParams({ folder })}`);
    await page.locator(".monaco-workbench .statusbar").waitFor({ timeout: 60_000 });
    return { page, close, ...controlsOf(page) };
  } catch (error) {
    await close();
    throw error;
  }
}

function controlsOf(page) {
  const input = page.locator(".quick-input-box input");
  const row = (text) =>
    page.locator(".quick-input-list .monaco-list-row", { hasText: text }).first();
  const textsOf = async (selector) =>
    (await page.locator(selector).allInnerTexts()).map((text) => text.replaceAll("\u00a0", " "));

  /** Asks again until the row shows, since an open list does not take in what arrives later. */
  async function quickOpen(query, text) {
    await eventually(async () => {
      await page.keyboard.press("F1");
      try {
        await input.fill(query, { timeout: 2000 });
        await row(text).click({ timeout: 2000 });
        return true;
      } catch {
        await page.keyboard.press("Escape");
        return false;
      }
    }, `"${text}" in the palette`);
  }

  return {
    /** Runs a command by its title, such as "Mycelium: Check". */
    palette: (title) => quickOpen(`>${title}`, title),
    openFile: (file) => quickOpen(file, file.split("/").at(-1)),
    /** Chooses from the quick pick that is open. */
    pick: (text) => row(text).click(),
    /** Fills in the input box that is open. */
    async answer(text) {
      await input.fill(text);
      await input.press("Enter");
    },
    /** The page inside a webview. Where several are open, `index` counts them as they were made. */
    webview: (index = 0) =>
      page.locator("iframe.webview.ready").nth(index).contentFrame().frameLocator("#active-frame"),
    /** What the visible terminal shows. */
    terminalText: async () => (await textsOf(".xterm-rows:visible > div")).join("\n"),
    /** The rows of the Problems view, which this opens. */
    async problems() {
      if (!(await page.locator(".markers-panel").isVisible())) {
        await quickOpen(">View: Focus Problems", "Focus Problems");
      }
      return textsOf(".markers-panel .monaco-list-row:has(.marker-icon)");
    },
    notifications: () => textsOf(".notification-list-item-message"),
    screenshot: (name) => saveScreenshot(page, name),
  };
}
