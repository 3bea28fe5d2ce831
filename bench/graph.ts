// How soon the graph's page shows a workflow, in Chromium.
import { join } from "node:path";
import { type Browser, chromium } from "playwright-core";
import { REPOSITORY } from "../scripts/steps.js";
import { findBrowser } from "../scripts/tools.js";
import type { ShowPicture } from "../src/graph/messages.js";
import { sceneOf } from "../src/graph/scene.js";
import { Catalog } from "../src/manifest/catalog.js";
import { manifestsInMemory } from "../src/manifest/files.js";
import { generate } from "./checker/manifests.js";
import { median, report } from "./support/figures.js";

const RUNS = 5;
const TARGETS = [
  { cells: 50, atMost: 300 },
  { cells: 2000, atMost: 1000 },
];
const PAGE = `<!doctype html><html class="standalone"><meta charset="utf-8">
  <link rel="stylesheet" href="graph.css"><body><script src="graph.js"></script>`;

/** Stands in for the editor. `draw` settles, with the time, once a frame has shown the picture. */
const HOST = `
  globalThis.draw = (json) => new Promise((resolve) => {
    const message = JSON.parse(json);
    const look = () => document.querySelector("h1").textContent === message.picture.id
      ? setTimeout(() => resolve(performance.now()))
      : requestAnimationFrame(look);
    postMessage(message);
    requestAnimationFrame(look);
  });
  globalThis.acquireVsCodeApi = () => ({ postMessage() { globalThis.drawn ??= draw(first); } });`;

function messageFor(id: string, cells: number): string {
  const file = `workflows/${id}.edn`;
  const catalog = new Catalog(manifestsInMemory({ [file]: generate("diamonds", cells, id) }));
  const workflow = catalog.workflowIn(file);
  if (!workflow) throw new Error(`${file} holds no workflow.`);
  const rest = { cells: [], actions: [], isLastGood: false };
  return JSON.stringify({ type: "show", ...sceneOf(workflow), ...rest } satisfies ShowPicture);
}

/** In a new page with nothing cached, and then for another workflow in that same page. */
async function timesFor(browser: Browser, first: string, next: string): Promise<[number, number]> {
  const page = await browser.newPage({ viewport: { width: 900, height: 800 } });
  await page.route("http://127.0.0.1/**", (route) => {
    const file = new URL(route.request().url()).pathname;
    if (file === "/") return route.fulfill({ contentType: "text/html", body: PAGE });
    return route.fulfill({ path: join(REPOSITORY, "dist/webview", file) });
  });
  await page.addInitScript(`const first = ${JSON.stringify(first)}; ${HOST}`);
  await page.goto("http://127.0.0.1/");
  // The files come by way of Playwright, which is no part of the product.
  const cold = await page.evaluate<number>(`drawn.then((end) =>
    end - performance.getEntriesByName("http://127.0.0.1/graph.js")[0].responseEnd)`);
  const warm = await page.evaluate<number>(`((start) =>
    draw(${JSON.stringify(next)}).then((end) => end - start))(performance.now())`);
  await page.close();
  return [cold, warm];
}

const browser = await chromium.launch({ executablePath: await findBrowser() });
try {
  for (const { cells, atMost } of TARGETS) {
    const messages = [messageFor("first", cells), messageFor("next", cells)] as const;
    const times: [number, number][] = [];
    for (let run = 0; run < RUNS; run++) times.push(await timesFor(browser, ...messages));
    for (const [index, page] of ["a new page", "an open page"].entries()) {
      const value = median(times.map((pair) => pair[index] ?? NaN));
      report({ name: `first picture of ${cells} cells, in ${page}`, value, unit: "ms", atMost });
    }
  }
} finally {
  await browser.close();
}
