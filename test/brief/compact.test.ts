import assert from "node:assert/strict";
import { briefOf } from "../../src/brief/brief.js";
import { cellsOfProject } from "../../src/project/cells.js";
import { contractChangeOf, storedContractOf } from "../../src/project/contract/change.js";
import { openProject } from "../../src/project/project.js";
import { surroundingsOf } from "../../src/project/surroundings.js";
import { compacted } from "../../src/schema/compact.js";
import { project } from "../support/project.js";

const row = (sku, price) => ({ sku, name: `The ${sku}`, price, size: { width: 10, height: 20 } });
const rows = [row("mug", 1200), row("pot", 900), row("lamp", 4000)];
const cheaper = rows.with(1, row("pot", 810));

const MANIFEST = `schemas:
  Cents: int & Min<0>
  Row: { sku: string, name: string, price: Cents, size: { width: int, height: int } }
input-schema: { rows: "Row[]", code: "(string & MinLength<3>) | int", left: int }
cells:
  start:
    id: shop/reprice
    doc: Takes a tenth off each pot.
    requires: [stock]
    schema:
      input: { rows: "Row[]", code: "(string & MinLength<3>) | int", left: int }
      output: { priced: "Row[]", saved: Cents, left: int & Min<1> }
    examples: ${JSON.stringify([
      { input: { rows, code: 1, left: 1 }, output: { priced: cheaper } },
      { input: { rows: rows.with(2, row("lamp", 0)), code: 1, left: 1 }, output: { saved: 90 } },
      { input: { rows, code: 1, left: 1 }, output: { priced: cheaper } },
      { input: { rows, code: 2, left: 1 }, output: { priced: [rows[2]] } },
    ])}
pipeline: [start]`;

const FILES = {
  "workflows/shop.yaml": MANIFEST,
  "src/resources.ts": "export interface Resources { stock: { count(sku: string): number } }",
  "test/resources.ts": `const COUNTS = { mug: 4 };
const OTHERS = [${'"something else", '.repeat(50)}];
export const fakes = { stock: () => ({ count: (sku) => COUNTS[sku] ?? OTHERS.length }) };`,
};

function opened(files = {}) {
  const saved = openProject(project({ ...FILES, ...files }, { git: false }).root);
  const cell = cellsOfProject(saved).get("shop/reprice");
  return { cell, text: briefOf(cell, surroundingsOf(saved), { program: "mycelium" }) };
}

describe("a brief for large rows", () => {
  let text;
  before(() => ({ text } = opened()));

  it("has each row and each example once, and the rest as changes", () => {
    assert.equal(text.split('"The pot"').length, 2);
    assert.match(text, /→ \{ priced: input1\.rows with \{ \[1\]\.price: 810 \} \}\n/);
    assert.match(text, /\ninput2 = input1 with \{ \.rows\[2\]\.price: 0 \}\n {2}→ \{ saved: 90 \}/);
    assert.match(text, /→ \{ priced: \[input3\.rows\[2\]\] \}/);
    assert.doesNotMatch(text, /input4|Sample data/);
  });

  it("has each limit once, in the project's spelling, and says which side it is of", () => {
    assert.equal(text.split("at least 0").length, 2);
    assert.match(text, /- `Cents` is a whole number, at least 0\./);
    assert.match(
      text,
      /Each of `Input.left`, `Row.size.width`, `Row.size.height` is a whole number\./,
    );
    assert.match(text, /`Output.left` is a whole number, at least 1\./);
    assert.match(text, /`code` keeps to the type `string & MinLength<3> \| int`/);
  });

  it("has the doc and the limit of a name once, also behind a selection", () => {
    const manifest = MANIFEST.replace("int & Min<0>", 'int & Min<0> & Doc<"Of euros.">').replace(
      'priced: "Row[]"',
      `priced: 'Omit<Row, "name">[]'`,
    );
    const brief = opened({ "workflows/shop.yaml": manifest }).text;
    assert.match(brief, /\/\*\* Of euros\. \*\/\ntype Cents = number;/);
    assert.deepEqual([brief.split("Of euros").length, brief.split("at least 0").length], [2, 2]);
    assert.match(brief, /`PartOfRow\.size\.width`/);
  });

  it("says what a record's keys must be", () => {
    const manifest = MANIFEST.replace(
      "saved: Cents,",
      `saved: Cents, by: 'Record<"a" | "b", Cents>',`,
    );
    assert.match(opened({ "workflows/shop.yaml": manifest }).text, /`by` has keys .* `"a" \| "b"`/);
  });

  it("has the code of a long fake only where an example names its data", () => {
    assert.match(text, /starts in `test\/resources.ts`[^]*COUNTS = \{ mug: 4 \}/);
    assert.doesNotMatch(text, /something else/);
  });

  it("says that the test file holds the examples, unless it does not", () => {
    assert.match(text, /already holds the examples/);
    const own = opened({ "test/cells/shop/reprice.test.ts": "// mine" });
    assert.doesNotMatch(own.text, /already holds/);
  });

  it("leaves out the rules that cannot apply", () => {
    assert.match(text, /Await every resource call[^]*no clock/);
    const manifest = MANIFEST.replace("requires: [stock]", "ambient: [clock]");
    assert.doesNotMatch(opened({ "workflows/shop.yaml": manifest }).text, /resource call|no clock/);
  });
});

describe("what a stale cell's worker is told", () => {
  const changeAfter = (from, to, keep = (stored) => stored) => {
    const { cell } = opened({ "workflows/shop.yaml": MANIFEST.replace(from, to) });
    return contractChangeOf(cell, keep(storedContractOf(opened().cell)));
  };

  it("is the field that differs, once", () => {
    assert.equal(changeAfter("int & Min<0>", "int"), "Cents: int & Min<0> → int");
    assert.equal(
      changeAfter("sku: string,", 'sku: string, "note?": string,'),
      "Row: + note?: string",
    );
  });

  it("is also a name's doc or brand, and a field that a selection loses", () => {
    assert.equal(
      changeAfter("int & Min<0>", 'int & Min<0> & Brand<"Cents"> & Doc<"Of euros.">'),
      'Cents: no doc → doc "Of euros."\nCents: int & Min<0> → int & Min<0> & Brand<"Cents">',
    );
    assert.match(
      changeAfter('priced: "Row[]"', `priced: 'Omit<Row, "size">[]'`),
      /^output: - priced\[\]\.size: /m,
    );
  });

  it("is the lines that differ beside the fields, and no type twice", () => {
    const change = changeAfter(/(doc: ).*([^]*?)int & Min<0>|int & Min<0>([^]*?doc: ).*/, (all) =>
      all.replace("int & Min<0>", "int").replace(/doc: .*/, "doc: Anew."),
    );
    assert.match(change, /^Cents: int & Min<0> → int\n@@\n[^]*^\+> Anew\./m);
    assert.doesNotMatch(change, /whole number|type Input/);
  });

  it("is the lines that differ, without Malli, where the journal has only the text", () => {
    const change = changeAfter(/MinLength<3>/g, "MinLength<4>", ({ contractText }) => ({
      contractText,
    }));
    assert.match(change, /^# The earlier contract was laid out differently/);
    assert.deepEqual(change.match(/^[-+].*/gm), [
      "-- `code` keeps to the type `string & MinLength<3> | int`.",
      "+- `code` keeps to the type `string & MinLength<4> | int`.",
    ]);
  });
});

describe("compacted code", () => {
  for (const source of [
    "type A = {\n  a: string; // why,\n  b: string;\n};",
    "type A = {\n  a: string\n  b: string\n}",
    "const a = `{\n  b,\n}`;",
  ]) {
    it(`keeps the lines of ${JSON.stringify(source)}`, () =>
      assert.equal(compacted(source), source));
  }
});
