import assert from "node:assert/strict";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { fromGraphSchema } from "../../src/graph/from-graph.js";
import { CELL_ACTIONS } from "../../src/graph/messages.js";
import { toSvg } from "../../src/graph/svg.js";
import { viewModelOf } from "../../src/graph/view-model.js";
import { openProject } from "../../src/project/project.js";
import { loadEngine } from "../../src/system/layout-engine.js";
import { AWKWARD, awkwardWorkflow, SPELLINGS, WORKFLOW_ID } from "../support/awkward.js";
import { launchBrowser, saveScreenshot } from "../support/editor-browser.js";
import { openGraphPage } from "../support/graph-page.js";
import { awkwardPicture, cell, ORDER, pictureFrom, viewModelFrom } from "../support/pictures.js";
import { eventually, project, REPOSITORY } from "../support/project.js";

describe("the graph view", () => {
  const order = pictureFrom(ORDER);
  const locationOf = (name) => order.nodes.find((node) => node.name === name).location;
  let browser, view, page;

  before(async () => (browser = await launchBrowser()));
  after(() => browser?.close());
  beforeEach(async () => {
    view = await openGraphPage(browser, { viewport: { width: 300, height: 500 } });
    page = view.page;
    await view.show(order, { actions: CELL_ACTIONS });
    await view.node("start").waitFor();
  });
  afterEach(async () => {
    await page.close();
    assert.deepEqual(view.complaints, []);
  });

  const lastSent = async () => fromGraphSchema.parse((await view.sent()).at(-1));
  const focused = () => page.locator(":focus").getAttribute("data-node");
  const canvas = () => page.locator(".canvas").boundingBox();

  it("says that it is ready, and fits a sidebar with its labels legible", async () => {
    assert.deepEqual(await view.sent(), [{ type: "ready" }]);
    const labels = await page.locator(".line text").allTextContents();
    assert.deepEqual(labels.sort(), "cleared done expired flagged found paid waiting".split(" "));
    assert.match(await view.node("pay").locator(".notes").textContent(), /declined → error/);
    assert.ok((await canvas()).width <= 300);
    assert.ok((await page.locator(".line text").first().boundingBox()).height >= 10);
    await saveScreenshot(page, "graph-narrow");
  });

  it("shows the whole width of the orders example, legibly, and of a far wider graph", async () => {
    const isWhole = async () => {
      const { x, width } = await canvas();
      return x >= 0 && x + width <= 300;
    };
    const { catalog } = openProject(join(REPOSITORY, "examples/orders"));
    const orders = viewModelOf(catalog.workflowIn("workflows/place-order.yaml"));
    await view.show(orders.picture, orders);
    await view.node("discount").waitFor();
    assert.ok(await isWhole());
    assert.ok((await view.node("discount").locator("text.title").boundingBox()).height >= 9);

    const names = [..."abcdefgh"].map((letter) => `branch-${letter}`);
    const edges = `:start {${names.map((name) => `:${name} :${name}`).join(" ")}}`;
    const cells = ["start", ...names].map((name) => cell(name)).join(" ");
    const wide = pictureFrom(`{:id :wide :cells {${cells}} :edges {${edges}}}`);
    // As an edit of the same file, which is laid out in place.
    await view.show({ ...wide, location: orders.picture.location });
    await view.node("branch-h").waitFor();
    assert.ok(await isWhole());
  });

  it("selects the cell at the cursor once its picture has caught up with the typing", async () => {
    await view.post({ type: "select", nodes: [{ node: "charge" }] });
    await view.show(pictureFrom(ORDER.replace(/:pay\b/g, ":charge")));
    await page.locator('[data-node="charge"][aria-current]').waitFor();
  });

  it("draws error edges as lines once there is room", async () => {
    await page.setViewportSize({ width: 900, height: 900 });
    await page.locator('.line.error[data-from="pay"][data-to="error"]').waitFor();
    assert.equal(await page.locator(".notes").count(), 0);
    await saveScreenshot(page, "graph-wide");
  });

  it("shows each state by its shape and in words, and neither lays out again nor moves", async () => {
    await page.getByRole("button", { name: "Zoom In" }).click();
    await page.locator(".viewport").evaluate((viewport) => viewport.scrollBy(0, 120));
    const before = [await view.layouts(), await view.node("pay").boundingBox()];
    const states = { tax: "pending", shipping: "working", review: "passing", receipt: "failing" };
    const cells = Object.entries(states).map(([name, state]) => ({ id: `shop/${name}`, state }));
    await view.show(pictureFrom(`;; Moved down a line\n${ORDER}`), { cells });

    const shapes = new Set();
    for (const [name, state] of Object.entries(states)) {
      const node = page.getByRole("button", { name: `${name}, shop/${name}, ${state}` });
      shapes.add(await node.locator(".glyph path").getAttribute("d"));
    }
    assert.equal(shapes.size, 4);
    assert.deepEqual([await view.layouts(), await view.node("pay").boundingBox()], before);
  });

  it("turns only the cell that is at work, and offers what a paused or a held one needs", async () => {
    await page.emulateMedia({ reducedMotion: "no-preference" });
    const cells = [
      { id: "shop/tax", state: "working" },
      { id: "shop/shipping", state: "working", situation: "paused" },
      { id: "shop/pay", state: "pending", situation: "held" },
    ];
    await view.show(order, { cells, actions: CELL_ACTIONS });
    await page.getByRole("button", { name: "shipping, shop/shipping, paused" }).click();
    await page.getByRole("button", { name: "Unpause" }).waitFor();
    const turning = await page
      .locator(".canvas")
      .evaluate((canvas) =>
        canvas
          .getAnimations({ subtree: true })
          .map(({ effect }) => effect.target.closest("[data-node]").dataset.node),
      );
    assert.deepEqual(turning, ["tax"]);
    await view.node("pay").press("Space");
    await page.getByRole("button", { name: "Reject" }).click();
    assert.deepEqual(await lastSent(), { type: "act", action: "reject", cell: "shop/pay" });
  });

  it("reveals a cell on a click, and runs its actions", async () => {
    await view.node("pay").click();
    const location = locationOf("pay");
    assert.deepEqual(await lastSent(), { type: "reveal", node: "pay", location, keepFocus: true });
    await page.getByRole("button", { name: "Launch" }).click();
    assert.deepEqual(await lastSent(), { type: "act", action: "work", cell: "shop/pay" });

    await view.show(order, { actions: [] });
    await page.getByRole("button", { name: "Launch" }).waitFor({ state: "detached" });
  });

  it("marks a finding, draws its path and leads to its place", async () => {
    const place = locationOf("tax");
    const path = ["start", "account", "quote", "pay"];
    const finding = { severity: "error", code: "missing-key", message: "No :total.", cell: "pay" };
    await view.show(order, { findings: [{ ...finding, ...place, path }] });
    await page.getByRole("button", { name: "pay, shop/pay, 1 error" }).click();
    assert.equal(await page.locator(".badge").count(), 1);
    assert.equal(await page.locator(".line.at-fault").count(), 3);
    await page.getByRole("button", { name: "No :total." }).click();
    assert.deepEqual((await lastSent()).location, place);
  });

  it("works by keyboard, and keeps the focus through an edit", async () => {
    await page.getByRole("button", { name: "Fit" }).focus();
    await page.keyboard.press("Tab");
    assert.equal(await focused(), "start");
    await page.keyboard.press("ArrowDown");
    await view.show(pictureFrom(ORDER.replace(":paid", ":settled")));
    await page.locator(".line", { hasText: "settled" }).waitFor();
    await page.keyboard.press("Enter");
    const reveal = { type: "reveal", node: "account", location: locationOf("account") };
    assert.deepEqual(await lastSent(), { ...reveal, keepFocus: false });

    const visited = new Set();
    for (const key of ["Home", ...[...order.nodes, ...order.groups].map(() => "ArrowRight")]) {
      await page.keyboard.press(key);
      visited.add(await focused());
    }
    assert.equal(visited.size, await page.locator("[data-node]").count());
    await page.keyboard.press("Escape");
    assert.ok(await page.locator(".details").isHidden());
  });

  it("pans on a drag, which is no click, zooms about the pointer, and fits", async () => {
    const middleOf = async (name) => {
      const { x, y, width, height } = await view.node(name).boundingBox();
      return { x: x + width / 2, y: y + height / 2, width };
    };
    const first = await middleOf("account");
    await page.mouse.move(first.x, first.y);
    await page.mouse.down();
    await page.mouse.move(first.x, first.y - 50, { steps: 3 });
    await page.mouse.up();
    assert.equal(Math.round(first.y - (await middleOf("account")).y), 50);
    assert.deepEqual(await lastSent(), { type: "ready" });

    await page.keyboard.down("Control");
    await page.mouse.wheel(0, -100);
    await page.keyboard.up("Control");
    await eventually(async () => (await middleOf("account")).width > first.width, "the zoom");
    assert.ok(Math.abs((await middleOf("account")).y - (first.y - 50)) < 2);

    await page.keyboard.press("0");
    const { y, height } = await canvas();
    assert.ok(y >= 0 && y + height <= 500, `from ${y} to ${y + height}`);
  });

  it("says when its picture is the last good one, and when it has none", async () => {
    const before = await view.node("pay").boundingBox();
    await view.show(order, { isLastGood: true });
    await page.getByText("last good graph").waitFor();
    assert.deepEqual(await view.node("pay").boundingBox(), before);
    await view.post({ type: "empty", message: "Open a manifest." });
    await page.getByText("Open a manifest.").waitFor();
    assert.ok(await view.node("pay").isHidden());
  });

  it("keeps a manifest's text as text, and so does the SVG", async () => {
    const [markup] = AWKWARD;
    const { picture, ...viewModel } = viewModelFrom(SPELLINGS.edn(awkwardWorkflow()));
    const trace = AWKWARD.map((text) => {
      return { cell: text, status: "ok", label: text, ms: 1, changes: { [text]: `${text}!` } };
    });
    await view.show(picture, {
      ...viewModel,
      run: { id: "run", status: "completed", data: {}, trace },
    });
    await page.locator("h1", { hasText: "alert" }).waitFor();
    assert.equal(await page.locator("h1").textContent(), WORKFLOW_ID);
    for (const text of AWKWARD) {
      const selector = await page.evaluate((name) => `.box[data-node=${CSS.escape(name)}]`, text);
      await page.locator(selector).dispatchEvent("click");
      const details = page.locator(".details");
      await details
        .getByText(JSON.stringify(`${text}!`))
        .first()
        .waitFor();
      assert.equal(await details.locator("p").first().textContent(), text);
    }
    assert.equal(await page.locator("img").count(), 0);

    await view.post({ type: "export" });
    const shown = await eventually(async () => (await view.sent()).at(-1).svg, "the picture");
    await page.goto(pathToFileURL(project({ "a.svg": shown }, { git: false }).path("a.svg")).href);
    assert.equal(await page.locator("img, script, parsererror").count(), 0);
    assert.equal(await page.locator(".tag").count(), AWKWARD.length);
    await saveScreenshot(page, "graph-exported");

    const svg = await toSvg(awkwardPicture(), loadEngine());
    await page.goto(pathToFileURL(project({ "a.svg": svg }, { git: false }).path("a.svg")).href);
    assert.equal(await page.locator("img, script, parsererror").count(), 0);
    assert.equal(await page.locator("svg > title").textContent(), markup);
  });

  it("is one offline file, from `graph --format html`", async () => {
    const doc = "</script><!-- <script>";
    const shop = project({ "workflows/order.edn": ORDER.replace("Does the pay step.", doc) });
    const run = { id: "run-1", status: "halted", data: { note: doc }, trace: [] };
    shop.write({ "run.json": JSON.stringify({ ok: true, data: run }) });
    const args = ["graph", "order", "--format", "html", "--trace", "run.json"];
    shop.write({ "order.html": (await shop.cli(args)).stdout });
    const offline = await browser.newPage({ offline: true, reducedMotion: "reduce" });
    offline.on("console", (message) => view.complaints.push(message.text()));
    await offline.goto(pathToFileURL(shop.path("order.html")).href);
    await offline.locator('[data-node="pay"]').click();
    assert.equal(await offline.locator(".details p").textContent(), doc);
    assert.equal(await offline.getByRole("button", { name: /Insert|Launch|Map/ }).count(), 0);
    await offline.getByText("Run halted").waitFor();
    await saveScreenshot(offline, "graph-offline");
  });
});
