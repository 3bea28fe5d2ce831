import assert from "node:assert/strict";
import { join } from "node:path";
import axe from "axe-core";
import { graphPolicy } from "../../src/graph/policy.js";
import { AWKWARD, AWKWARD_IDS } from "../support/awkward.js";
import { launchBrowser, saveScreenshot } from "../support/editor-browser.js";
import { REPOSITORY } from "../support/project.js";

const PAGE = `<!doctype html><html lang="en" class="standalone"><meta charset="utf-8"><title>Control</title>
  <link rel="stylesheet" href="control.css"><body><script nonce="test" src="control.js"></script>`;
const HOST = `globalThis.sent = [];
  globalThis.acquireVsCodeApi = () => ({
    postMessage: (message) => sent.push(message),
    getState: () => JSON.parse(sessionStorage.state ?? "{}"),
    setState: (state) => (sessionStorage.state = JSON.stringify(state)),
  });`;
const MARKUP = AWKWARD_IDS.join(" ").replace(/ +/g, " ");

const checks = (failing) => {
  const names = "ownership files fakes types contract tests teeth outcomes".split(" ");
  const at = failing ? names.indexOf(failing) : names.length;
  return names.map((name, i) => ({
    name,
    result: i < at ? "passed" : i > at ? "skipped" : "failed",
  }));
};
const usage = { turns: 4, inputTokens: 12000, outputTokens: 800, costUsd: 0.12 };
const good = { number: 1, agent: "claude", usage, checks: checks() };
const failure = { check: "tests", summary: "Its tests fail.", detail: `Expected 42\n${MARKUP}` };
const bad = { ...good, checks: checks("tests"), failure };
const startedAt = Date.now() - 95_000;
const job = (cell, state, more) => ({
  ...{ id: cell, cell, state, workflow: "shop", line: "", agent: "claude", attempt: 1 },
  ...{ mostAttempts: 3, attempts: [good], startedAt, endedAt: startedAt + 61_000, commands: [] },
  ...more,
});
const working = (line) =>
  job("order/total", "agent", {
    ...{
      line,
      role: "coder",
      attempt: 2,
      endedAt: undefined,
      commands: ["showTerminal", "changes", "stop"],
    },
    attempts: [bad, { number: 2, agent: "claude", usage }],
  });
const proposal = {
  ...{ id: 2, state: "open", title: "Add tax", usage, files: ["workflows/shop.edn"] },
  ...{ isAnswered: true, isReplying: false, canBeAccepted: true, awaitsPerson: true },
  specs: ["SPEC.md"],
  decisions: [
    {
      ...{ cell: "order/tax", section: "SPEC.md#tax", question: MARKUP, input: { note: MARKUP } },
      readings: [
        { means: MARKUP, output: { tax: 22 } },
        { means: "Once", output: { tax: 21 } },
      ],
      picked: { output: { tax: 21 } },
    },
  ],
  messages: [
    { from: "person", text: "Add tax" },
    { from: "conductor", text: `Edit workflows/shop.edn\n${MARKUP}`, agent: "builtin", usage },
    { from: "mycelium", text: "The checker sends this back:\n:label needs :tax." },
  ],
  effects: {
    ...{ workflows: ["shop"], added: ["order/tax"], stale: ["order/label"], removed: [] },
    uncovered: ["SPEC.md#returns"],
    fields: ["NewTask: + urgent: boolean"],
    ...{ errors: [], warnings: ["workflows/shop.edn:3:4 warning undeclared-resource"] },
  },
};
const earlier = [{ ...proposal, id: 1, state: "declined", canBeAccepted: false }];
const chat = { open: [proposal], earlier, faults: [], isSending: false };
const shop = (line) => ({
  ...{ root: "/shop", name: "shop", isPaused: false, unbuilt: 1, untested: 2, landable: ["shop"] },
  inbox: [
    {
      ...{ id: "q1", kind: "question", from: "worker", cell: "order/total", text: MARKUP },
      fields: [{ label: "Currency" }, { label: "Sign", choices: ["before", MARKUP] }],
    },
    { id: "p1", kind: "proposal", from: "architect", text: "Add this example:\n  7 × 6 = 42" },
    { id: "n1", kind: "note", from: "worker", cell: "order/tax", text: "Prices are in cents." },
  ],
  chat,
  needsPerson: [
    job("order/label", "held", { commands: ["approve", "reject", "openCode", "changes", "logs"] }),
    job("order/tax", "impasse", {
      ...{ line: "At an impasse after 1 attempt: Its tests fail.", attempts: [bad] },
      commands: ["retry", "changes", "logs"],
    }),
  ],
  atWork: [working(line)],
  toLand: [job("order/parse", "merged", { commands: ["changes", "logs"] })],
  integrations: [{ workflow: "returns", failure }],
  conductors: [
    {
      workflow: "shop",
      branch: "mycelium/shop",
      depth: 0,
      state: "failing",
      reason: "5/6 cells pass",
    },
    {
      workflow: "billing",
      branch: "mycelium/shop.billing",
      depth: 1,
      state: "failing",
      reason: MARKUP,
    },
  ],
  history: [{ id: "run", jobs: [job("order/parse", "merged"), job("order/tax", "stopped")] }],
  hasOlderRuns: true,
  metrics: {
    handoffs: 12,
    reverts: { count: 1, of: 8 },
    phases: [
      { phase: "red", attempts: 4, refused: 1, seconds: 95, usage },
      { phase: "green", attempts: 4, refused: 0, seconds: 31.4 },
      { phase: "gate", attempts: 0, refused: 0, seconds: 4.2 },
    ],
    agents: [{ agent: "claude", model: "claude-haiku-5-5", firstAttempts: 7, passed: 6 }],
  },
});

describe("the control center's page", () => {
  let browser, page;
  const complaints = [];
  const show = (line) =>
    page.evaluate((data) => postMessage(data), { projects: [shop(line)], notices: [] });
  const row = (cell) => page.locator(`[data-cell="${cell}"]`).first();

  before(async () => {
    browser = await launchBrowser();
    page = await browser.newPage();
    page.on("pageerror", (error) => complaints.push(error.message));
    page.on("console", (message) => message.type() === "error" && complaints.push(message.text()));
    await page.route("http://127.0.0.1/**", (route) => {
      const file = new URL(route.request().url()).pathname;
      if (file !== "/") return route.fulfill({ path: join(REPOSITORY, "dist/webview", file) });
      const policy = graphPolicy("'nonce-test'", "'self'");
      const headers = { "content-type": "text/html", "content-security-policy": policy };
      return route.fulfill({ headers, body: PAGE });
    });
    await page.addInitScript(HOST);
    await page.goto("http://127.0.0.1/");
    await show(MARKUP);
  });
  after(() => browser?.close());

  it("shows a worker's phase, attempt, time, cost, last line and verdict, all as text", async () => {
    const text = await row("order/total").innerText();
    assert.match(text, /being written\s+coder\s+claude\s+attempt 2 of 3\s+\d+:\d\d\s+\$0\.24/);
    assert.match(text, /contract\s+passed\s+tests\s+failed\s+teeth\s+not run/);
    assert.ok(text.includes(MARKUP));
    await row("order/tax")
      .getByRole("button", { name: /impasse/ })
      .press("Enter");
    assert.equal(await row("order/tax").locator("pre").innerText(), failure.detail);
    assert.equal(await page.locator("img").count(), 0);
    assert.deepEqual(complaints, []);
  });

  it("keeps awkward text as text in every name, message and figure", async () => {
    const isFree =
      /^(cell|workflow|name|line|text|label|title|summary|detail|reason|branch|agent|model)$/;
    for (const text of AWKWARD) {
      const awkward = JSON.stringify(shop(""), (key, value) => {
        if (["added", "stale", "choices", "files"].includes(key)) return [text];
        if (key === "id" && typeof value === "string") return value + text;
        return isFree.test(key) && typeof value === "string" ? text : value;
      });
      await page.evaluate(
        (json) => postMessage({ projects: [JSON.parse(json)], notices: [] }),
        awkward,
      );
      await page.waitForFunction(
        (cell) => document.querySelector("[data-cell]")?.dataset.cell === cell,
        text,
      );
      const shown = await page.locator("body").textContent();
      assert.ok(shown.split(text).length > 30, text);
      assert.doesNotMatch(shown, /\[object|native code|undefined/);
      assert.equal(await page.locator("img, a[href], body script:not([src])").count(), 0);
    }
    await show(MARKUP);
    await row("order/total").waitFor();
    assert.deepEqual(complaints, []);
  });

  it("shows each conductor under its parent", async () => {
    const names = page.locator('[data-section="Conductors"] .name');
    assert.deepEqual(await names.allInnerTexts(), ["shop", "billing"]);
    const [parent, child] = await Promise.all([0, 1].map((n) => names.nth(n).boundingBox()));
    assert.ok(child.x > parent.x);
  });

  it("shows the metrics", async () => {
    const text = await page.locator('[data-section="Metrics"]').innerText();
    assert.match(text, /12 hand-offs\. Turns reverted: 1 of 8 \(13%\)/);
    assert.match(text, /red\s+1 of 4 \(25%\)\s+1\.6 min\s+4 turns.*\$0\.12/);
    assert.match(text, /claude \(claude-haiku-5-5\)\s+6 of 7/);
  });

  it("keeps the focus while news arrives, and asks for the command that is pressed", async () => {
    await row("order/total").getByRole("button", { name: /^Stop/ }).focus();
    await show("Write src/cells/order/total.ts");
    await page.getByText("Write src/cells").waitFor();
    await page.keyboard.press("Enter");
    await page.getByRole("button", { name: "Pause" }).click();
    await page.getByRole("button", { name: "Test 2 Cells" }).click();
    await page.getByRole("button", { name: "Show Older Runs" }).click();
    assert.deepEqual(await page.evaluate("JSON.parse(JSON.stringify(sent))"), [
      { type: "ready" },
      {
        type: "run",
        command: "stop",
        subject: { root: "/shop", workflow: "shop", cell: "order/total" },
      },
      { type: "run", command: "pause", subject: { root: "/shop" } },
      { type: "run", command: "test", subject: { root: "/shop" } },
      { type: "older" },
    ]);
  });

  it("shows a proposal as text, and keeps a message in its box until it is stored", async () => {
    const card = page.locator('[data-proposal="2"]');
    assert.match(await card.innerText(), /\$0\.12[^]*<img[^]*Stale cells\s+order\/label/);
    const box = card.getByRole("textbox");
    await box.fill("Round up");
    await box.press("Enter");
    await box.press("Enter");
    const asked = await page.evaluate("sent.filter(({ command }) => command === 'design')");
    assert.deepEqual(
      asked.map(({ subject }) => subject),
      [{ root: "/shop", proposal: 2, words: "Round up" }],
    );
    assert.equal(await box.inputValue(), "Round up");
    proposal.messages.push({ from: "person", text: "Round up" });
    await show("");
    await card.getByRole("log").getByText("Round up").waitFor();
    assert.equal(await box.inputValue(), "");
    await page.getByRole("button", { name: "New Design" }).click();
    await page.getByText("Earlier proposals").click();
  });

  it("lets a choice be unticked, sends on Enter, and keeps drafts over a reload", async () => {
    const form = page.locator('[data-message="q1"]');
    const [before, currency] = [form.getByLabel("before"), form.getByLabel("Currency")];
    for (const toggle of [() => before.click(), () => before.press("Space")]) {
      await toggle();
      assert.equal(await before.isChecked(), true);
      await toggle();
      assert.equal(await before.isChecked(), false);
    }
    await before.click();
    await currency.fill("€");
    await form.locator("textarea").fill("As");
    await form.locator("textarea").press("Shift+Enter");
    await page.keyboard.type("usual");
    const boxes = page.locator(".composer textarea");
    for (const at of [0, 1]) await boxes.nth(at).fill(`Draft ${at}`);

    await page.reload();
    await show("");
    await currency.press("Enter");
    assert.deepEqual((await page.evaluate("sent.at(-1)")).subject.reply, {
      text: "As\nusual",
      values: ["€", "before"],
    });
    for (const at of [0, 1]) assert.equal(await boxes.nth(at).inputValue(), `Draft ${at}`);
    await page.locator('[data-message="p1"] textarea').press("Enter");
    assert.equal(await page.evaluate("sent.filter(({ type }) => type === 'run').length"), 1);
    await page.getByText("Earlier proposals").click();
  });

  it("passes axe and fits its width, light and dark, narrow and wide", async () => {
    await page.getByText("1 merged, 1 stopped").click();
    await page.locator('.run [data-state="stopped"]').waitFor();
    await page.evaluate(axe.source);
    for (const [colorScheme, width] of [
      ["light", 1100],
      ["dark", 340],
    ]) {
      await page.emulateMedia({ colorScheme });
      await page.setViewportSize({ width, height: width < 500 ? 1350 : 900 });
      await saveScreenshot(page, `control-page-${colorScheme}`);
      const { violations } = await page.evaluate("axe.run({ preload: false })");
      assert.deepEqual(
        violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`),
        [],
      );
      assert.ok(await page.evaluate("document.documentElement.scrollWidth <= innerWidth"));
    }
  });
});
