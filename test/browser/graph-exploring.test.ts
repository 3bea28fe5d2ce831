import assert from "node:assert/strict";
import { join } from "node:path";
import axe from "axe-core";
import { generate } from "../../bench/checker/manifests.js";
import { fromGraphSchema } from "../../src/graph/from-graph.js";
import { toMermaid } from "../../src/graph/mermaid.js";
import { CELL_ACTIONS } from "../../src/graph/messages.js";
import { mapViewModelOf } from "../../src/graph/project-map.js";
import { printable } from "../../src/graph/text.js";
import { viewModelOf } from "../../src/graph/view-model.js";
import { openProject } from "../../src/project/project.js";
import { locationOf } from "../../src/syntax/source.js";
import { AWKWARD } from "../support/awkward.js";
import { launchBrowser, saveScreenshot } from "../support/editor-browser.js";
import { openGraphPage } from "../support/graph-page.js";
import {
  awkwardPicture,
  cell,
  CHECKOUT,
  CHECKOUT_RUN,
  ORDER,
  pictureFrom,
  viewModelFrom,
  workflowFrom,
} from "../support/pictures.js";
import { REPOSITORY } from "../support/project.js";
import { applyTheme, THEMES } from "../support/themes.js";

describe("exploring the graph", () => {
  const checkout = viewModelFrom(...CHECKOUT);
  let browser, view, page;

  const show = (viewModel, more) =>
    view.show(viewModel.picture, { ...viewModel, actions: CELL_ACTIONS, ...more });
  const press = (name) => page.getByRole("button", { name }).first().click();
  const selected = (name) => view.node(name).and(page.locator("[aria-current]")).waitFor();
  const lastSent = async () => fromGraphSchema.parse((await view.sent()).at(-1));
  const details = async () => (await page.locator(".details").innerText()).replace(/\s+/g, " ");
  const tags = () =>
    page
      .locator(".tag")
      .evaluateAll((all) =>
        all.map((tag) => `${tag.parentNode.dataset.node}: ${tag.textContent}`).sort(),
      );

  before(async () => {
    browser = await launchBrowser();
    view = await openGraphPage(browser, { viewport: { width: 900, height: 600 } });
    page = view.page;
  });
  after(() => browser?.close());
  beforeEach(async () => {
    await view.post({ type: "empty", message: "Nothing." });
    await page.getByText("Nothing.").waitFor();
    await show(checkout);
    await view.node("start").waitFor();
  });
  afterEach(() => assert.deepEqual(view.complaints, []));

  it("gives a workflow the state of its cells, and folds it by mouse and by keyboard", async () => {
    const cells = [
      { id: "shop/reserve", state: "passing" },
      { id: "shop/charge", state: "failing" },
    ];
    await show(checkout, { cells });
    await press("pay, workflow payment, failing");
    assert.match(await details(), /1 of 3 cells passing/);
    await view.node("pay").locator(".chevron").click();
    await page.getByRole("button", { name: "charge, shop/charge, failing" }).waitFor();
    await page.keyboard.press("f");
    await view.node("pay › charge").waitFor({ state: "detached" });
    assert.equal(await view.node("pay").getAttribute("aria-expanded"), "false");
  });

  it("shows a contract, and how a key of it flows", async () => {
    await view.node("discount").click();
    assert.match(await details(), /Reads total :int Adds total :int/);
    await press(/^total$/);
    assert.deepEqual(await tags(), ["discount: reads, adds", "pay: reads", "start: adds"]);
    assert.equal(await page.locator(".line.emphasised").count(), 4);
    await page.keyboard.press("Escape");
    assert.deepEqual(await tags(), []);
  });

  it("shows a cell's rules, examples, helpers, list and types, and a workflow's scenarios", async () => {
    const { catalog } = openProject(join(REPOSITORY, "examples/orders"));
    const cells = [{ id: "money/share", state: "failing", reason: "Its tests fail." }];
    await show(viewModelOf(catalog.workflowIn("workflows/place-order.yaml")), { cells });
    await press("a refund that fails is owed");
    assert.deepEqual(await lastSent(), {
      type: "showScenario",
      name: "a refund that fails is owed",
    });
    const detailsOf = async (name) => (await view.node(name).press("Space"), details());
    assert.match(
      await detailsOf("discount"),
      /Ensures output.discount <= input.subtotal Examples .*"ten"} → applied .* Helpers money\/share/,
    );
    assert.equal(
      await page.locator(".details button[data-state=failing]").innerText(),
      "money/share",
    );
    assert.match(
      await detailsOf("look-up"),
      /For each item of lines line Line .* src\/resources.ts#Line/,
    );
    assert.match(await detailsOf("total"), /risky → flag data.risk >= 80/);
    assert.match(await detailsOf("end"), /Output status/);
  });

  it("finds a key, and a cell that is folded away", async () => {
    await page.keyboard.press("/");
    await page.keyboard.type(":receipt");
    await page.keyboard.press("Enter");
    assert.deepEqual(await tags(), ["pay: adds", "thank: reads"]);
    await page.keyboard.press("Control+f");
    await page.keyboard.type("holds the money");
    await page.keyboard.press("ArrowDown");
    await page.keyboard.press("Enter");
    await selected("pay › start");
  });

  it("steps through a run, with the data at each step", async () => {
    await show(checkout, { run: CHECKOUT_RUN });
    await press("Next Step");
    assert.match(await details(), /Step 1 .* member → discount .* total 100 .* cart "c-7"/);
    await page.keyboard.press("]");
    assert.match(await details(), /Step 2 .* total 90/);
    assert.ok(!(await tags()).some((tag) => tag.startsWith("log")));
    await press("Stop Showing This Run");
    assert.deepEqual([await tags(), await lastSent()], [[], { type: "hideRun" }]);
  });

  it("asks for a cell on the edge that is picked", async () => {
    await page.locator(".line text", { hasText: "guest" }).click();
    await press("Insert a Cell on This Edge");
    const edge = { file: "workflows/main.edn", from: "start", to: "log", label: "guest" };
    assert.deepEqual(await lastSent(), { type: "insert", ...edge });
  });

  it("follows the cursor into a large workflow, and moves the cursor with the arrows", async () => {
    const large = viewModelFrom(generate("chain", 500));
    await show(large);
    await view.post({ type: "select", nodes: [{ node: "c300" }] });
    await selected("c300");
    const { y } = await view.node("c300").boundingBox();
    assert.ok(y > 0 && y < 600 && (await page.locator(".box").count()) < 50);
    await view.node("c300").press("ArrowDown");
    const { location } = large.picture.nodes.find(({ name }) => name === "c301");
    assert.deepEqual(await lastSent(), { type: "follow", location });
  });

  it("holds the selected cell still, while a name is typed for a new branch above it", async () => {
    const withBranch = (name) =>
      viewModelFrom(
        CHECKOUT[0]
          .replace(":pay :payment", `:pay :payment ${cell(name)}`)
          .replace(":log :pay", `:log :${name} :${name} :pay`),
        CHECKOUT[1],
      );
    await view.node("thank").click();
    const [before, layouts] = [await view.node("thank").boundingBox(), await view.layouts()];
    await view.post(
      ...["a", "au", "audit-the-order"].map((name) => ({
        type: "show",
        ...withBranch(name),
        cells: [],
        actions: [],
        isLastGood: false,
      })),
    );
    await view.node("audit-the-order").waitFor();
    const after = await view.node("thank").boundingBox();
    assert.ok(
      Math.hypot(after.x - before.x, after.y - before.y) < 2,
      JSON.stringify([before, after]),
    );
    assert.ok((await view.layouts()) - layouts <= 3);
  });

  it("leads from the project's map to a workflow", async () => {
    const outer = workflowFrom(...CHECKOUT);
    const workflows = [outer, outer.steps.get("pay").workflow];
    const findings = ["warning", "error", "warning", "error", "warning"].map((severity) => {
      return { severity, message: `Some ${severity}.`, ...locationOf(outer.span) };
    });
    await show(
      mapViewModelOf(
        "shop",
        workflows.map((workflow) => ({ workflow, findings: workflow === outer ? findings : [] })),
      ),
    );
    assert.equal(await view.node("checkout").locator(".badge").textContent(), "2");
    await press("checkout 2 errors, 3 warnings");
    assert.match(await details(), /^checkout workflow.* Some error. Some error. Some warning./);
    await view.node("shop/log").click();
    assert.match(await details(), /Used by checkout payment/);
    await view.node("payment").dblclick();
    assert.deepEqual(await lastSent(), { type: "draw", workflow: "payment" });
  });

  it("passes axe in every theme, with a run, a finding, the details and the search in sight", async () => {
    const broken = viewModelFrom(
      CHECKOUT[0].replace("{:receipt :string}", "{:recipe :string}"),
      CHECKOUT[1],
    );
    await show(broken, { run: { ...CHECKOUT_RUN, id: "run-2" } });
    await press(/^thank.*1 error/);
    await press("Find a Cell");
    await page.evaluate(axe.source);
    for (const theme of THEMES) {
      await applyTheme(page, theme);
      const { violations } = await page.evaluate("axe.run({ preload: false })");
      await saveScreenshot(page, `graph-${theme}`);
      assert.deepEqual(
        violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${theme}, ${id}: ${html}`)),
        [],
      );
    }
  });

  it("is drawn by Mermaid with every name and label as it is written", async () => {
    // Mermaid drops the space at which it wraps a line.
    const unspaced = (text) => text.replaceAll(" ", "");
    const blank = await browser.newPage();
    await blank.addScriptTag({
      path: join(REPOSITORY, "node_modules/mermaid/dist/mermaid.min.js"),
    });
    const drawn = async (picture) => {
      await blank.setContent(
        await blank.evaluate(
          async (text) => (await globalThis.mermaid.render(`m${text.length}`, text)).svg,
          toMermaid(picture),
        ),
      );
      const textsOf = async (selector) =>
        (await blank.locator(selector).allTextContents()).map(unspaced).filter(Boolean).sort();
      return { nodes: await textsOf("g.node"), labels: await textsOf("g.edgeLabel") };
    };
    const order = pictureFrom(ORDER);
    assert.deepEqual(await drawn(order), {
      nodes: order.nodes
        .filter(({ kind }) => kind !== "join")
        .map(({ name, cell = "" }) => name + cell)
        .sort(),
      labels: order.edges.flatMap(({ label }) => label ?? []).sort(),
    });
    const names = AWKWARD.map(printable).map(unspaced);
    assert.deepEqual(await drawn(awkwardPicture()), {
      nodes: names.map((name) => name + name).sort(),
      labels: names.slice(1).sort(),
    });
  });
});
