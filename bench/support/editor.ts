// The packaged extension in code-server, for the benchmarks that need the real editor.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { chromium, type Page } from "playwright-core";
import { startCodeServer } from "../../scripts/code-server.js";
import { makeVsix, VSIX } from "../../scripts/steps.js";
import { findBrowser, findCodeServer } from "../../scripts/tools.js";

export const PROGRESS = '[id="mycelium.mycelium.progress"]';
/** Time for the editor's other extensions to start, and for a person to find their bearings. */
export const SETTLE_MS = 5000;

const SETTINGS = {
  "chat.disableAIFeatures": true,
  "editor.minimap.enabled": false,
  "editor.quickSuggestions": { other: "off", comments: "off", strings: "off" },
  "extensions.ignoreRecommendations": true,
  "files.autoSave": "off",
  "files.hotExit": "off",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.startupEditor": "none",
};

/** In each window, `sinceKey()` is the time since the last key went down, there or in a webview. */
const KEY_CLOCK = `
  addEventListener("keydown", (key) => (top.pressedAt = performance.timeOrigin + key.timeStamp), true);
  globalThis.sinceKey = () => performance.timeOrigin + performance.now() - top.pressedAt;`;

export interface InstalledEditor {
  /** Makes a folder with these files, and gives its path. */
  readonly folderWith: (files: Record<string, string>) => string;
  /** A new window with a new extension host. The browser keeps the editor's own files cached. */
  readonly inWindow: <Result>(
    folder: string,
    use: (page: Page) => Promise<Result>,
  ) => Promise<Result>;
}

export async function withEditor(
  measure: (editor: InstalledEditor) => Promise<void>,
): Promise<void> {
  await makeVsix();
  const scratch = mkdtempSync(join(tmpdir(), "mycelium-bench-"));
  const server = await startCodeServer(await findCodeServer(), {
    profile: join(scratch, "profile"),
    env: { PATH: process.env.PATH, HOME: scratch },
    settings: SETTINGS,
    vsix: VSIX,
  });
  const browser = await chromium.launch({
    executablePath: await findBrowser(),
    args: ["--disable-gpu", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
  });
  const context = await browser.newContext({ viewport: { width: 1400, height: 900 } });
  try {
    await measure({
      folderWith(files) {
        const folder = mkdtempSync(join(scratch, "project-"));
        for (const [file, text] of Object.entries(files)) {
          mkdirSync(dirname(join(folder, file)), { recursive: true });
          writeFileSync(join(folder, file), text);
        }
        return folder;
      },
      async inWindow(folder, use) {
        const page = await context.newPage();
        page.setDefaultTimeout(60_000);
        await page.addInitScript(KEY_CLOCK);
        await page.goto(`${server.address}?${new URLSearchParams({ folder }).toString()}`);
        await page.locator(".monaco-workbench .statusbar").waitFor();
        return use(page).finally(() => page.close());
      },
    });
  } finally {
    server.stop();
    await Promise.all([server.ended, browser.close()]);
    rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
  }
}

/** Types into the palette, and presses Enter once it shows `row`. */
export async function quickOpen(page: Page, query: string, row: string): Promise<void> {
  await page.keyboard.press("F1");
  await page.locator(".quick-input-box input").fill(query);
  await page.locator(".quick-input-widget", { hasText: row }).waitFor();
  await page.waitForTimeout(500);
  await page.keyboard.press("Enter");
}
