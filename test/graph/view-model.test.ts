import assert from "node:assert/strict";
import { generate } from "../../bench/checker/manifests.js";
import { Arrangement } from "../../src/graph/arrangement.js";
import { flowOfKey } from "../../src/graph/key-flow.js";
import { holdersOf, Parts } from "../../src/graph/parts.js";
import { dataAfter, visitsOf } from "../../src/graph/visits.js";
import { nodeAt } from "../../src/lsp/node-at.js";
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
    const { producers, readers, ways, isInput } = flowOfKey("total", traffic);
    assert.deepEqual(
      [isInput, producers, readers],
      [false, ["start", "discount"], ["discount", "pay"]],
    );
    assert.deepEqual(waysOf(ways), [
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
    const { ways } = flowOfKey("total", viewModelFrom(unread, CHECKOUT[1]).traffic);
    assert.deepEqual(waysOf(ways), ["discount > pay", "log > pay", "start > log"]);
  });

  it("knows the input, and what a workflow adds", () => {
    assert.equal(flowOfKey("cart", traffic).isInput, true);
    assert.deepEqual(flowOfKey("receipt", traffic).producers, ["pay"]);
  });
});

describe("a run's data", () => {
  it("is as each step left it, and a workflow sees only its input", () => {
    const visits = visitsOf(CHECKOUT_RUN, new Parts(viewModelFrom(...CHECKOUT)));
    const after = (id) =>
      Object.fromEntries(
        dataAfter(
          visits.find((visit) => visit.id === id),
          CHECKOUT_RUN,
        ),
      );
    assert.deepEqual(after("start"), { cart: "c-7", total: 100 });
    assert.deepEqual(after("pay › start"), { total: 90, hold: "h-1" });
    assert.deepEqual(after("thank"), CHECKOUT_RUN.data);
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
    const visits = visitsOf({ trace }, new Parts(viewModel));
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
    return nodeAt(catalog, catalog.workflowIn(file), file, position);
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
});
