import { join } from "node:path";
import { chromium } from "playwright-core";
import { findBrowser } from "../../scripts/tools.js";
import { REPOSITORY } from "./project.js";

/** An editor that shows nothing unasked, types nothing of its own, and keeps text in the DOM. */
export const QUIET_SETTINGS = {
  "chat.disableAIFeatures": true,
  "editor.autoClosingBrackets": "never",
  "editor.autoClosingQuotes": "never",
  "editor.minimap.enabled": false,
  "extensions.ignoreRecommendations": true,
  "files.autoSave": "off",
  "git.openRepositoryInParentFolders": "never",
  "telemetry.telemetryLevel": "off",
  "terminal.integrated.gpuAcceleration": "off",
  "typescript.disableAutomaticTypeAcquisition": true,
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.startupEditor": "none",
  "workbench.tips.enabled": false,
  // These only spare the processor, which also draws the page.
  "editor.cursorBlinking": "solid",
  "js/ts.tsserver.useSyntaxServer": "always",
  "workbench.reduceMotion": "on",
};

/** A headless Chromium that reaches nothing but loopback. */
export async function launchBrowser() {
  return chromium.launch({
    executablePath: await findBrowser(),
    args: [
      "--disable-gpu",
      "--disable-quic",
      "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    ],
  });
}

/** A page for the editor. Compressing its 20 MB of scripts gains nothing on loopback. */
export function newEditorPage(browser, options = {}) {
  const extraHTTPHeaders = { "accept-encoding": "identity" };
  return browser.newPage({ reducedMotion: "reduce", extraHTTPHeaders, ...options });
}

/** Saves a picture of a page or a locator as test-results/<name>.png, and gives that path. */
export async function saveScreenshot(target, name) {
  const path = join(REPOSITORY, "test-results", `${name}.png`);
  await target.screenshot({ path });
  return path;
}
