import assert from "node:assert/strict";
import { referencesAt } from "../../src/lsp/references.js";
import { prepareRename, renameAt } from "../../src/lsp/rename.js";
import { spelt } from "../support/manifests.js";
import { editorWith } from "./editor.js";

const FILES = {
  "contracts/shared.yaml": `samples:
  mug: { sku: mug, grams: 400 }
cells:
  - id: card/charge
    doc: Charges.
    schema:
      input: { buyer: { town: string } }
      output: { per-transition: { paid: {}, declined: { why: string } } }
    ensures: ['transition == "declined" || input.buyer.town != ""']
    examples: [{ input: { buyer: { town: Ely } }, transition: declined, output: { why: poor } }]
`,
  "fragments/post.yaml": `id: post
entry: pack
exits: [sent]
cells: { pack: { id: post/pack, doc: Packs., schema: { input: { depot: { town: string } } } } }
edges: { pack: _exit/sent }
`,
  "workflows/order.yaml": `id: order
schema:
  input: { lines: "{ sku: string; grams: int }[]", buyer: { town: string }, depot: { town: string } }
  output: { per-transition: { shipped: {}, lost: {} } }
cells:
  start:
    id: line/weigh
    doc: Weighs.
    each: { of: lines, as: line, into: weighed }
    schema: { input: { line: { grams: int } }, output: { kilos: number } }
    examples: [{ input: { line: { $copy: mug, grams: 500 } }, output: { kilos: 0.5 } }]
  sum:
    id: order/sum
    doc: Sums.
    schema: { input: { weighed: "{ kilos: number }[]", lines: "{ grams: int }[]" }, output: { load: number } }
    given: ["input.lines.every((it) => it.grams > 0)"]
    examples: [{ input: { weighed: [{ kilos: 1.5 }], lines: [{ grams: 1 }] }, output: { load: 1.5 } }]
  pay: card/charge
  note: { id: order/note, doc: Notes., prompt: "Greet {{buyer.town}}.", schema: { input: { buyer: { town: string } }, output: { text: string } } }
joins: { both: { cells: [pay, note] } }
fragments: { post: { ref: fragments/post.yaml, as: post, exits: { sent: end/shipped } } }
edges:
  start: sum
  sum: { local: both, lost: end }
  both: { done: post, pay/declined: end/lost, failure: error }
dispatches: { sum: { local: 'data.buyer.town == "Ely"', lost: true } }
scenarios:
  - name: one mug
    input: { lines: [{ $copy: mug }], buyer: { town: Ely }, depot: { town: Hull } }
    exit: shipped
    then: [{ input: { $copy: previous.input, depot: { town: { $result: buyer.town } } } }]
`,
  "workflows/shop.yaml": `id: shop
cells: { start: order, again: card/charge }
edges: { start: { shipped: end, lost: again, failure: error }, again: { paid: end, declined: error } }
`,
  "workflows/apart.yaml": `id: apart
cells:
  start: { id: apart/ask, doc: Asks., schema: { input: { buyer: { town: string } } }, transitions: [declined, lost] }
edges: { start: { declined: error, lost: end } }
`,
};

const BATCH = {
  "workflows/batch.yaml": `id: batch
schema: { input: { skus: "string[]" } }
cells:
  start:
    id: sku/find
    doc: Finds.
    each: { of: skus, as: sku, into: finds }
    schema: { input: { sku: string }, output: { per-transition: { found: {}, unknown: {} } } }
  count:
    id: batch/count
    doc: Counts.
    schema:
      input: { finds: '{ outcome: "found" | "unknown"; note?: "unknown" }[]' }
      output: { outcome: '"unknown" | "whole"' }
    ensures: ['input.finds.some((it) => it.outcome == "unknown") || output.outcome != "unknown"']
    examples: [{ input: { finds: [{ outcome: unknown, note: unknown }] }, output: { outcome: unknown } }]
edges: { start: count, count: { some: end, none: error } }
dispatches: { count: { some: 'data.finds.some((it) => it.outcome != "unknown")', none: true } }
`,
};

for (const spelling of ["yaml", "json", "edn"]) {
  describe(`rename of labels, exits and nested keys, in ${spelling}`, () => {
    let editor, findings;
    const files = spelt(FILES, spelling);
    beforeEach(() => {
      editor = editorWith(files);
      findings = editor.findings();
    });
    /** Gives how often the new name stands in each file. */
    function rename(file, marked, name) {
      editor.apply(renameAt(editor.at(file, marked), name));
      assert.deepEqual(editor.findings(), findings);
      const names = ["shared", "post", "order", "shop", "apart"];
      return names.map((it) => editor.text(it).split(name).length - 1);
    }

    it("follows a label through a cell's uses, its rules and a join's edges", () => {
      assert.deepEqual(findings, []);
      assert.deepEqual(rename("shop", "decl|ined", "refused"), [3, 0, 1, 1, 0]);
      assert.deepEqual(rename("order", "loc|al", "near-by"), [0, 0, 2, 0, 0]);
      assert.deepEqual(rename("order", "both cells p|ay", "debit"), [0, 0, 3, 0, 0]);
    });

    it("follows a label into the results of a step with each", () => {
      const batch = editorWith(spelt(BATCH, spelling));
      const before = batch.findings();
      batch.apply(renameAt(batch.at("batch", "unkn|own"), "missing"));
      assert.deepEqual(batch.findings(), before);
      const counts = ["missing", "unknown"].map((it) => batch.text("batch").split(it).length - 1);
      assert.deepEqual(counts, [5, 5], batch.text("batch"));
    });

    it("follows an exit to its edges, scenarios, parents and hosts", () => {
      assert.deepEqual(rename("order", "end/ship|ped", "posted"), [0, 0, 3, 1, 0]);
      assert.deepEqual(rename("shop", "lo|st", "missed"), [0, 0, 4, 1, 0]);
      assert.deepEqual(rename("post", "_exit/se|nt", "gone"), [0, 2, 1, 0, 0]);
    });

    it("follows a nested key into values, rules, dispatches, prompts and results", () => {
      assert.deepEqual(rename("shared", "to|wn", "home-city"), [3, 0, 6, 0, 0]);
      assert.deepEqual(rename("shared", "gra|ms", "weight"), [1, 0, 6, 0, 0]);
      assert.deepEqual(rename("order", "kil|os", "mass"), [0, 0, 4, 0, 0]);
      assert.equal(referencesAt(editor.at("post", "to|wn")).length, 4);
    });

    it("says why it cannot", () => {
      assert.throws(() => prepareRename(editor.at("order", "do|ne")), /that name must stay/);
      for (const [marked, name, reason] of [
        ["pay/decl|ined", "paid", /already named "paid"/],
        ["loc|al", "default", /a meaning of its own/],
        ["end/ship|ped", "failure", /already named|a meaning of its own/],
        ["gra|ms", "sku", /already has a key named "sku"/],
      ])
        assert.throws(() => renameAt(editor.at("order", marked), name), reason);
    });
  });
}
