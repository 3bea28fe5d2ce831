import { join } from "node:path";
import { layOut } from "../../src/graph/layout.js";
import { graphPolicy } from "../../src/graph/policy.js";
import { loadEngine } from "../../src/system/layout-engine.js";
import { REPOSITORY } from "./project.js";

const POLICY = graphPolicy("'nonce-test'", "'self'");
const PAGE = `<!doctype html><html lang="en" class="standalone"><meta charset="utf-8">
  <title>Graph</title><link rel="stylesheet" href="graph.css"><body><script nonce="test" src="graph.js"></script>`;

/** Stands in for the editor's side of a webview, and keeps the requests for layouts apart. */
const HOST = `
  const watched = { sent: [], requests: [] };
  globalThis.watched = watched;
  globalThis.post = (json) => postMessage(new TextEncoder().encode(json));
  globalThis.acquireVsCodeApi = () => ({
    async postMessage(message) {
      if (message.type !== "layOut") return watched.sent.push(message);
      watched.requests.push(message);
      post(await layOut(JSON.stringify(message.sketch)));
    },
  });`;

let engine;

async function answerTo(shape) {
  const layout = await layOut(JSON.parse(shape), (engine ??= loadEngine()));
  return { type: "laidOut", shape, layout };
}

/** The built graph view in a page of its own, under the policy that it asks of its host. */
export async function openGraphPage(browser, options = {}) {
  const page = await browser.newPage({
    viewport: { width: 300, height: 700 },
    reducedMotion: "reduce",
    ...options,
  });
  const complaints = [];
  page.on("pageerror", (error) => complaints.push(error.message));
  page.on("console", (message) => message.type() === "error" && complaints.push(message.text()));
  await page.route("http://127.0.0.1/**", (route) => {
    const file = new URL(route.request().url()).pathname;
    if (file !== "/") return route.fulfill({ path: join(REPOSITORY, "dist/webview", file) });
    const headers = { "content-type": "text/html", "content-security-policy": POLICY };
    return route.fulfill({ headers, body: PAGE });
  });
  await page.exposeFunction("layOut", async (shape) => JSON.stringify(await answerTo(shape)));
  await page.addInitScript(HOST);
  await page.goto("http://127.0.0.1/");

  const post = (...messages) =>
    page.evaluate(
      (texts) => texts.forEach((text) => globalThis.post(text)),
      messages.map((message) => JSON.stringify(message)),
    );
  const defaults = { type: "show", cells: [], findings: [], actions: [], isLastGood: false };
  return {
    page,
    complaints,
    post,
    show: (picture, more = {}) => post({ ...defaults, picture, ...more }),
    node: (name) => page.locator(`[data-node=${JSON.stringify(name)}]`),
    sent: () => page.evaluate("watched.sent"),
    layouts: () => page.evaluate("watched.requests.length"),
  };
}
