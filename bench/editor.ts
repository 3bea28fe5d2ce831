// The extension's weight, and its activation as the real editor measures it.
import { cpSync, mkdirSync, mkdtempSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { chromium, type Page } from "playwright-core";
import { startCodeServer } from "../scripts/code-server.js";
import { EXAMPLE } from "../scripts/example.js";
import { makeVsix, VSIX } from "../scripts/steps.js";
import { findBrowser, findCodeServer } from "../scripts/tools.js";
import { median, report } from "./support/figures.js";

const RUNS = 3;
/** The editor gives up its search for the files that activate an extension after 7 s. */
const SEARCH_LIMIT_MS = 8000;

/** By name, from "Show Running Extensions": the time to load an extension's code and activate it. */
async function activationTimes(page: Page): Promise<Map<string, number>> {
  await page.keyboard.press("F1");
  await page.locator(".quick-input-box input").fill(">Developer: Show Running Extensions");
  await page.locator(".quick-input-list").getByText("Show Running Extensions").first().click();
  const rows = page.locator(".runtime-extensions-editor .monaco-list-row");
  await rows.first().waitFor();
  const texts = await rows.allInnerTexts();
  return new Map(
    texts.map((text) => [text.split("\n")[0]?.trim() ?? "", Number(/(\d+)ms/.exec(text)?.[1])]),
  );
}

await makeVsix();
report({ name: "the .vsix", value: statSync(VSIX).size / 1e6, unit: "MB", atMost: 5 });

const scratch = mkdtempSync(join(tmpdir(), "mycelium-bench-"));
const [project, other] = [join(scratch, "project"), join(scratch, "other")];
cpSync(EXAMPLE, project, { recursive: true, filter: (path) => !path.includes("node_modules") });
mkdirSync(join(other, ".github/workflows"), { recursive: true });
writeFileSync(join(other, ".github/workflows/ci.yml"), "on: push\n");
writeFileSync(join(other, "deps.edn"), "{}\n");

const server = await startCodeServer(await findCodeServer(), {
  profile: join(scratch, "profile"),
  env: { PATH: process.env.PATH, HOME: scratch },
  settings: { "workbench.startupEditor": "none", "chat.disableAIFeatures": true },
  vsix: VSIX,
});
const browser = await chromium.launch({
  executablePath: await findBrowser(),
  args: ["--disable-gpu", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
});

async function timesIn(
  folder: string,
  settle: (page: Page) => Promise<void>,
): Promise<Map<string, number>> {
  const page = await browser.newPage({ viewport: { width: 1200, height: 1400 } });
  page.setDefaultTimeout(60_000);
  await page.goto(`${server.address}?${new URLSearchParams({ folder }).toString()}`);
  await page.locator(".monaco-workbench .statusbar").waitFor();
  await settle(page);
  const times = await activationTimes(page);
  await page.close();
  return times;
}

try {
  const runs: Map<string, number>[] = [];
  while (runs.length < RUNS) {
    runs.push(
      await timesIn(project, (page) => page.locator('[id="mycelium.mycelium.progress"]').waitFor()),
    );
  }
  const timeOf = (name: string): number => median(runs.map((times) => times.get(name) ?? NaN));
  report({ name: "activation", value: timeOf("Mycelium"), unit: "ms", atMost: 100 });
  report({
    name: "activation of the editor's own Git extension",
    value: timeOf("Git"),
    unit: "ms",
  });

  const times = await timesIn(other, (page) => page.waitForTimeout(SEARCH_LIMIT_MS));
  const value = Number(times.has("Mycelium"));
  report({ name: "activations in a workspace without manifests", value, unit: "times", atMost: 0 });
} finally {
  server.stop();
  await Promise.all([server.ended, browser.close()]);
  rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
}
