// `npm run pictures`: takes the README's picture in the real editor, on a copy of the example.
import { randomUUID } from "node:crypto";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { chromium, type Page } from "playwright-core";
import { startCodeServer } from "./code-server.js";
import { copyExample } from "./example.js";
import { build, makeVsix, REPOSITORY, say, script, VSIX } from "./steps.js";
import { findBrowser, findCodeServer } from "./tools.js";

const PICTURE = "media/editor.png";
const SETTINGS = {
  "breadcrumbs.enabled": false,
  "chat.disableAIFeatures": true,
  "editor.fontSize": 12,
  "editor.minimap.enabled": false,
  "editor.stickyScroll.enabled": false,
  "extensions.ignoreRecommendations": true,
  "window.commandCenter": false,
  "workbench.colorTheme": "Default Dark Modern",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.startupEditor": "none",
};

/** The tree, the manifest and the graph's panel, with the one unwritten cell selected in all. */
async function arrange(page: Page): Promise<void> {
  await page.locator('[id="mycelium.mycelium.progress"]', { hasText: "4/5" }).click();
  await page.locator(".sidebar .monaco-list-row", { hasText: "check-second-factor" }).click();
  await page.locator(".view-line", { hasText: "requires:" }).waitFor();
  const header = page.locator(".sidebar .pane-header", { hasText: "Graph" });
  await header.hover();
  await header.getByRole("button", { name: "Open Graph to the Side" }).click();
  const frames = page.locator("iframe.webview.ready");
  await frames.nth(1).waitFor();
  await header.click({ position: { x: 40, y: 10 } });
  const graph = frames
    .filter({ visible: true })
    .last()
    .contentFrame()
    .frameLocator("#active-frame");
  await graph.locator('[data-node="check-second-factor"][data-state="pending"]').click();
  await graph.getByRole("button", { name: "user-id", exact: true }).click();
  await graph.locator(".tag").first().waitFor();
  await page.mouse.move(0, 0);
}

await script(async () => {
  build();
  await makeVsix();
  const scratch = mkdtempSync(join(tmpdir(), "mycelium-pictures-"));
  const folder = join(scratch, "user-onboarding");
  process.env.MYCELIUM_HOME = join(scratch, "state");
  copyExample(folder);
  const password = randomUUID();
  const options = {
    password,
    profile: join(scratch, "profile"),
    env: process.env,
    settings: SETTINGS,
    vsix: VSIX,
  };
  const browser = await chromium.launch({ executablePath: await findBrowser() });
  const server = await startCodeServer(await findCodeServer(), options);
  try {
    const viewport = { width: 1760, height: 740 };
    const page = await browser.newPage({ viewport, deviceScaleFactor: 1.5, colorScheme: "dark" });
    page.setDefaultTimeout(90_000);
    await page.goto(`${server.address}?${new URLSearchParams({ folder }).toString()}`);
    await page.locator("input[type=password]").fill(password);
    await page.keyboard.press("Enter");
    await arrange(page);
    await page.screenshot({ path: join(REPOSITORY, PICTURE) });
    say(`Wrote ${PICTURE}`);
  } finally {
    server.stop();
    await Promise.all([server.ended, browser.close()]);
    rmSync(scratch, { recursive: true, force: true });
  }
});
