import assert from "node:assert/strict";
import { join } from "node:path";
import { Arrangement } from "../../src/graph/arrangement.js";
import { findingsIn, instancesOf, usesOfKey, waysTo } from "../../src/graph/marks.js";
import { Parts } from "../../src/graph/parts.js";
import { viewModelOf } from "../../src/graph/view-model.js";
import { blamedAmong, dataBefore, visitsOf } from "../../src/graph/visits.js";
import { openProject } from "../../src/project/project.js";
import { latestDrawnRun } from "../../src/run/drawn-run.js";
import { recordedRunNamed } from "../../src/run/history.js";
import { keyEmphasis } from "../../webview/graph/emphasis.js";
import { outcomeOf } from "../support/in-process.js";
import { project, REPOSITORY } from "../support/project.js";
import { resumeTill, runTill, TILL } from "../support/till.js";

const ORDERS = join(REPOSITORY, "examples/orders");

function partsOf({ root }, id) {
  const workflows = openProject(root).catalog.workflows();
  return new Parts(viewModelOf(workflows.find((workflow) => workflow.id === id)));
}

function latest(where, id) {
  const run = latestDrawnRun(where.root, id);
  return { run, visits: visitsOf(run, partsOf(where, id)) };
}

function partOf(whole, model) {
  if (Array.isArray(model)) return model.map((item, at) => partOf(whole?.[at], item));
  if (typeof model !== "object" || model === null) return whole;
  return Object.fromEntries(
    Object.keys(model).map((key) => [key, partOf(whole?.[key], model[key])]),
  );
}

const had = (visit) => Object.fromEntries(dataBefore(visit));

describe("the graph, beside `where`", () => {
  const tagsOf = (parts, key, folds = "none") =>
    Object.fromEntries(
      [...keyEmphasis(key, new Arrangement(parts, folds)).nodes].map(([id, { text }]) => [
        id,
        text,
      ]),
    );

  it("marks the same steps for every key of the orders example", async () => {
    const parts = partsOf({ root: ORDERS }, "place-order");
    const keys = new Set(parts.viewModel.traffic.uses.map(({ key }) => key));
    assert.ok(keys.size > 20);
    for (const name of keys) {
      const { data } = await outcomeOf({ root: ORDERS, env: {} }, "where", { name });
      const { producers, readers } = data.matches.find(({ kind }) => kind === "key");
      const listed = [...producers, ...readers]
        .filter(({ workflow }) => workflow === "place-order")
        .map(({ step, role }) => {
          if (step === undefined) return role === "gives" ? "start input" : "end output";
          return `${step} ${role === "gives" ? "adds" : role}`;
        });
      const marked = Object.entries(tagsOf(parts, name)).flatMap(([id, text]) =>
        text.split(", ").map((role) => `${id} ${role}`),
      );
      assert.deepEqual(new Set(marked), new Set(listed), name);
    }
  });

  it("leads a key to the dispatch that tests it, and into a workflow, folded or not", () => {
    const parts = partsOf(project(TILL, { git: false }), "checkout");
    assert.deepEqual(tagsOf(parts, "tax"), { tax: "adds", review: "tests" });
    const { lines } = keyEmphasis("tax", new Arrangement(parts));
    assert.deepEqual([...lines].sort(), ['["review","review"]', '["tax","review"]']);
    assert.equal(tagsOf(parts, "total")["pay › charge"], "reads");
    assert.deepEqual(tagsOf(parts, "hold", new Map()), { pay: "reads, adds" });
    const uses = usesOfKey("hold", instancesOf(parts.within(parts.top)));
    assert.deepEqual(
      uses.map(({ prefix, step }) => prefix + step),
      ["pay › start", "pay › charge"],
    );
  });

  it("has the path to an error inside a workflow, from the outermost start", () => {
    const payment = TILL["workflows/payment.yaml"].replace("input: { hold:", "input: { held:");
    const where = project({ ...TILL, "workflows/payment.yaml": payment }, { git: false });
    const parts = partsOf(where, "checkout");
    const finding = findingsIn(parts).find(({ code }) => code === "missing-key");
    assert.deepEqual(
      waysTo(finding, parts).map(({ prefix, to }) => prefix + to),
      ["discount", "tax", "review", "pay", "pay › charge"],
    );
  });
});

describe("the graph, beside `run`", () => {
  it("blames the same cell, and has the value that it wrote", async () => {
    const where = project(TILL);
    const report = await runTill(where, 100);
    const { run, visits } = latest(where, "checkout");
    const { step } = blamedAmong(visits, run);
    assert.deepEqual([report.error.cell, report.blame.id], ["tax", "till/discount"]);
    assert.deepEqual([step.id, step.changes[run.blame.key]], [report.blame.id, -50]);
  });

  it("gives each step of a run what it had, before and after each resume", async () => {
    const where = project(TILL);
    const halted = await runTill(where, 250);
    await resumeTill(where, halted, { note: "second" });
    assert.equal((await resumeTill(where, halted, { clerk: "c-1" })).status, "completed");
    const { visits } = latest(where, "checkout");
    const start = { cart: 250, note: "first", password: "[secret]" };
    const taxed = { ...start, note: "added up", total: 100, tax: 10 };
    assert.deepEqual(
      visits.filter(({ id }) => /start|review/.test(id)).map((visit) => [visit.id, had(visit)]),
      [
        ["start", start],
        ["review", taxed],
        ["review", { ...taxed, note: "second" }],
        ["review", { ...taxed, note: "second", clerk: "c-1" }],
        ["pay › start", { total: 100 }],
      ],
    );
  });

  it("has every key that a cell of the orders example was called with", async () => {
    const where = project({}, { from: ORDERS });
    await where.cli(["run", "place-order", "--input", "inputs/unshippable-order.json"]);
    const { visits } = latest(where, "place-order");
    const { calls } = recordedRunNamed(where.root, "last");
    assert.ok(calls.length > 15 && calls.some(({ path }) => path.join() === "look-up,0"));
    for (const { path, input } of calls) {
      const data = had(visits.find(({ step }) => step.path.join() === path.join()));
      // A cell is shown only the parts of a value that it declares.
      assert.deepEqual(partOf(data, input), input, path.join());
    }
  });
});
