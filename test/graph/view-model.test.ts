import assert from "node:assert/strict";
import { generate } from "../../bench/checker/manifests.js";
import { Arrangement } from "../../src/graph/arrangement.js";
import { waysOfKey } from "../../src/graph/key-flow.js";
import { holdersOf, Parts } from "../../src/graph/parts.js";
import { dataBefore, visitsOf } from "../../src/graph/visits.js";
import { nodesAt } from "../../src/lsp/node-at.js";
import { Catalog } from "../../src/manifest/catalog.js";
import { manifestsInMemory } from "../../src/manifest/files.js";
import { positionAt } from "../../src/syntax/source.js";
import { CHECKOUT, CHECKOUT_RUN, ORDER, viewModelFrom } from "../support/pictures.js";

const arranged = (viewModel, folds = {}) =>
  new Arrangement(new Parts(viewModel), new Map(Object.entries(folds)));
const waysOf = (edges) => edges.map(({ from, to }) => `${from} > ${to}`).sort();

describe("folding", () => {
  it("leads a folded group's edges to and from its box, and hides those within it", () => {
    const { edges } = arranged(viewModelFrom(ORDER), { "(region payment)": true });
    assert.deepEqual(
      waysOf(edges).filter((way) => /pay|review/.test(way)),
      [
        ...["apologise", "error", "halt", "receipt"].map((to) => `(region payment) > ${to}`),
        "quote > (region payment)",
      ],
    );
  });

  it("opens a workflow in place, under names of its own", () => {
    const viewModel = viewModelFrom(...CHECKOUT);
    assert.equal(arranged(viewModel).standIn("pay › start"), "pay");
    assert.ok(
      waysOf(arranged(viewModel, { pay: false }).edges).includes("pay › start > pay › charge"),
    );
  });

  it("cuts a large workflow into stretches that follow its flow, and lose no cell", () => {
    const viewModel = viewModelFrom(generate("diamonds", 700));
    const { parts, shown, edges } = arranged(viewModel);
    assert.ok(shown.length <= 17);
    const ids = shown.map(({ id }) => id);
    assert.ok(edges.every(({ from, to }) => ids.indexOf(to) === ids.indexOf(from) + 1));
    const names = parts.within(parts.top).flatMap(({ node }) => node?.name ?? []);
    assert.deepEqual(names.sort(), viewModel.picture.nodes.map(({ name }) => name).sort());

    const opened = Object.fromEntries(holdersOf(parts.find("c100")).map(({ id }) => [id, false]));
    assert.equal(arranged(viewModel, opened).standIn("c100"), "c100");
    assert.ok(arranged(viewModel, opened).shown.length < 50);
  });
});

describe("a key's flow", () => {
  const { traffic } = viewModelFrom(...CHECKOUT);

  it("runs from its producers, past those who ignore it, and ends at its last reader", () => {
    assert.deepEqual(waysOf(waysOfKey("total", traffic)), [
      "discount > pay",
      "log > pay",
      "start > discount",
      "start > log",
    ]);
  });

  it("stops where the value is replaced unread", () => {
    const unread = CHECKOUT[0].replace(
      "{:input {:total :int} :output {:total",
      "{:input {} :output {:total",
    );
    const ways = waysOfKey("total", viewModelFrom(unread, CHECKOUT[1]).traffic);
    assert.deepEqual(waysOf(ways), ["discount > pay", "log > pay", "start > log"]);
  });
});

describe("a run whose inputs were not kept", () => {
  const dataOf = (run) =>
    visitsOf(run, new Parts(viewModelFrom(...CHECKOUT))).map((visit) => {
      return [visit.id, Object.fromEntries(dataBefore(visit))];
    });

  it("has the keys that no step set from its start, and a workflow sees only its input", () => {
    assert.deepEqual(dataOf(CHECKOUT_RUN).slice(0, 5), [
      ["start", { cart: "c-7" }],
      ["discount", { cart: "c-7", total: 100 }],
      ["pay", { cart: "c-7", total: 90 }],
      ["pay › start", { total: 90 }],
      ["pay › charge", { total: 90, hold: "h-1" }],
    ]);
  });

  it("does not give them to the steps before a resume", () => {
    const [first] = CHECKOUT_RUN.trace;
    const trace = [{ ...first, next: "halt" }, first];
    assert.deepEqual(dataOf({ data: { cart: "c-7", total: 100 }, trace }), [
      ["start", {}],
      ["start", { cart: "c-7", total: 100 }],
    ]);
  });
});

describe("a step with each", () => {
  it("says what it goes through, and has a visit for each item", () => {
    const viewModel = viewModelFrom(`{:cells {:start {:id :one :each {:of :ns :as :n :into :ms}
      :schema {:input {:n :int} :output {:m :int}}}} :pipeline [:start]}`);
    assert.equal(viewModel.picture.nodes[0].each, "each n of ns");
    const { reads, outcomes } = viewModel.contracts.find(({ node }) => node === "start");
    assert.deepEqual([reads[0].key, outcomes[0].adds[0].key], ["ns", "ms"]);
    const step = (changes, steps) => ({ cell: "start", status: "completed", changes, steps });
    const trace = [step({ ms: [{ m: 1 }] }, [step({ m: 1 })])];
    const visits = visitsOf({ trace, data: {} }, new Parts(viewModel));
    assert.deepEqual(
      visits.map(({ isItem }) => isItem),
      [undefined, true],
    );
  });
});

describe("the node at the cursor", () => {
  function nodeBefore(words, text = ORDER, file = "workflows/main.edn") {
    const catalog = new Catalog(manifestsInMemory({ [file]: text }));
    const position = positionAt({ file, text }, text.indexOf(words));
    return nodesAt(catalog, catalog.workflowIn(file), file, position)[0]?.node;
  }

  it("is the one whose definition or edges hold it, by its name in the workflow", () => {
    const places = [
      "Does the pay",
      ":waiting",
      ":cells [:tax",
      "Does the session",
      ":expired",
      "Takes an",
    ];
    assert.deepEqual(
      places.map((words) => nodeBefore(words)),
      ["pay", "review", "quote", "start", "start", undefined],
    );
  });

  it("is found in YAML too", () => {
    const text =
      "id: a\ncells:\n  start:\n    id: a/b\n    doc: Greets.\n    schema: {}\nedges:\n  start: end\n";
    assert.equal(nodeBefore("Greets", text, "workflows/a.yaml"), "start");
  });

  it("is found in the files of inner workflows, of fragments and of shared contracts", () => {
    const files = {
      "workflows/a.yaml": `id: a
cells: { start: x/log, inner: b }
fragments: { f: { ref: fragments/f.yaml, as: tidy, exits: { done: end } } }
edges: { start: &next inner, inner: { success: tidy, failure: error } }`,
      "workflows/b.yaml": `id: b
schema: { output: { per-transition: { paid: {} } } }
cells: { start: x/log, next: x/log, last: x/log }
edges:
  start: { ok: &same last, other: next }
  next: *same
  last: end/paid`,
      "fragments/f.yaml": `{ entry: start, exits: [done], cells: { start: x/log },
  edges: { "start": _exit/done } }`,
      "contracts/x.yaml": "- { id: x/log, doc: Logs., schema: {} }",
    };
    const catalog = new Catalog(manifestsInMemory(files));
    const at = (file, words) => {
      const position = positionAt({ file, text: files[file] }, files[file].indexOf(words));
      return nodesAt(catalog, catalog.workflowIn("workflows/a.yaml"), file, position).map(
        ({ workflow = "", node }) => `${workflow} ${node}`.trim(),
      );
    };
    assert.deepEqual(at("workflows/b.yaml", "ok:"), ["b start"]);
    assert.deepEqual(at("workflows/b.yaml", "*same"), ["b next"]);
    assert.deepEqual(at("workflows/b.yaml", "paid"), ["b end/paid"]);
    assert.deepEqual(at("workflows/a.yaml", "&next"), ["start"]);
    assert.deepEqual(at("fragments/f.yaml", "_exit"), ["tidy"]);
    assert.deepEqual(at("contracts/x.yaml", "Logs"), [
      "start",
      "tidy",
      "b start",
      "b next",
      "b last",
    ]);
  });
});
