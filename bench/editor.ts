// The extension's weight, its activation, and its diagnostics, in the real editor.
import { cpSync, statSync } from "node:fs";
import type { Page } from "playwright-core";
import { EXAMPLE } from "../scripts/example.js";
import { VSIX } from "../scripts/steps.js";
import { generate } from "./checker/manifests.js";
import {
  PROGRESS,
  quickOpen,
  SETTLE_MS,
  withEditor,
  type InstalledEditor,
} from "./support/editor.js";
import { median, percentile, report } from "./support/figures.js";

const RUNS = 3;
/** The editor gives up its search for the files that activate an extension after 7 s. */
const SEARCH_LIMIT_MS = 8000;
const CELLS = 500;
const KEYSTROKES = 40;
const BETWEEN_KEYS_MS = 300;

/** The time from the last key until an underline has come or gone, in the frame that draws it. */
const UNTIL_UNDERLINED = `(isWanted) => new Promise((resolve, reject) => {
  const observer = new MutationObserver(() => {
    if (Boolean(document.querySelector(".squiggly-error")) !== isWanted) return;
    observer.disconnect();
    resolve(sinceKey());
  });
  observer.observe(document.querySelector(".view-overlays"), { childList: true, subtree: true });
  setTimeout(reject, 30_000, new Error("The underline did not change."));
})`;

/** By name, from "Show Running Extensions": the time to load an extension's code and activate it. */
async function activationTimes(page: Page): Promise<Map<string, number>> {
  // The list holds only the rows that fit.
  await page.setViewportSize({ width: 1200, height: 1400 });
  await quickOpen(page, ">Developer: Show Running Extensions", "Show Running Extensions");
  const rows = page.locator(".runtime-extensions-editor .monaco-list-row");
  await rows.first().waitFor();
  const texts = await rows.allInnerTexts();
  return new Map(
    texts.map((text) => [text.split("\n")[0]?.trim() ?? "", Number(/(\d+)ms/.exec(text)?.[1])]),
  );
}

async function measureActivation({ folderWith, inWindow }: InstalledEditor): Promise<void> {
  const project = folderWith({});
  cpSync(EXAMPLE, project, { recursive: true, filter: (path) => !path.includes("node_modules") });
  const runs: Map<string, number>[] = [];
  while (runs.length < RUNS) {
    runs.push(
      await inWindow(project, (page) =>
        page
          .locator(PROGRESS)
          .waitFor()
          .then(() => activationTimes(page)),
      ),
    );
  }
  const timeOf = (name: string): number => median(runs.map((times) => times.get(name) ?? NaN));
  report({ name: "activation", value: timeOf("Mycelium"), unit: "ms" });
  report({
    name: "activation of the editor's own Git extension",
    value: timeOf("Git"),
    unit: "ms",
  });
}

async function measureAbsence({ folderWith, inWindow }: InstalledEditor): Promise<void> {
  const files = { ".github/workflows/ci.yml": "on: push\n", "deps.edn": "{}\n", "a.json": "{}\n" };
  const times = await inWindow(folderWith(files), async (page) => {
    await page.waitForTimeout(SEARCH_LIMIT_MS);
    for (const file of ["ci.yml", "deps.edn", "a.json"]) await quickOpen(page, file, file);
    return activationTimes(page);
  });
  if (!times.has("Git")) throw new Error("The list of running extensions was not read.");
  const value = Number(times.has("Mycelium"));
  report({ name: "activations in a workspace without manifests", value, unit: "times", atMost: 0 });
}

/** A letter typed into a key that a cell reads draws an underline, and Backspace takes that away. */
async function measureTyping({ folderWith, inWindow }: InstalledEditor): Promise<void> {
  const text = generate("chain", CELLS);
  const at = text.indexOf(`k${CELLS / 2 - 1}`, text.indexOf(`Step c${CELLS / 2}`)) + 1;
  const lines = text.slice(0, at).split("\n");
  const place = `${lines.length}:${(lines.at(-1)?.length ?? 0) + 1}`;

  async function type(page: Page): Promise<number[]> {
    await page.locator(PROGRESS).waitFor();
    await quickOpen(page, `big.edn:${place}`, "workflows");
    await page.waitForTimeout(SETTLE_MS);
    const times = [];
    for (let stroke = 0; stroke < KEYSTROKES; stroke++) {
      const isTypo = stroke % 2 === 0;
      await page.evaluate(`void (globalThis.waited = (${UNTIL_UNDERLINED})(${isTypo}))`);
      await page.keyboard.press(isTypo ? "x" : "Backspace");
      times.push(await page.evaluate<number>("waited"));
      await page.waitForTimeout(BETWEEN_KEYS_MS);
    }
    return times;
  }

  const times = await inWindow(folderWith({ "workflows/big.edn": text }), type);
  const name = `keystroke to underline at ${CELLS} cells`;
  report({ name: `${name}, median`, value: median(times), unit: "ms" });
  report({ name: `${name}, 90th percentile`, value: percentile(times, 90), unit: "ms" });
}

await withEditor(async (editor) => {
  report({ name: "the .vsix", value: statSync(VSIX).size / 1e6, unit: "MB" });
  await measureActivation(editor);
  await measureAbsence(editor);
  await measureTyping(editor);
});
