import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { readTypes } from "../../src/commands/shared/targets.js";
import { renameAt } from "../../src/lsp/rename.js";
import { renameKeyOfStep } from "../../src/lsp/rename/keys.js";
import { withCode } from "../../src/lsp/rename/renaming.js";
import { cellsOfProject } from "../../src/project/cells.js";
import { surroundingsOf } from "../../src/project/surroundings.js";
import { bundleOf } from "../../src/scaffold/bundle.js";
import { markIn } from "../../src/scaffold/marks.js";
import { isCurrent } from "../../src/scaffold/meaning.js";
import { contractFileOf } from "../../src/scaffold/templates.js";
import { typesOf } from "../../src/scaffold/workflow-types.js";
import { writeFiles } from "../support/project.js";
import { editorWith } from "./editor.js";

const SHOP = `id: shop
schemas:
  Line: { sku: string, price: int }
schema:
  input: { lines: "Line[]" }
  output: { per-transition: { sold: { total: int }, refused: {} } }
cells:
  start:
    id: shop/add
    doc: Adds up.
    schema:
      input: { lines: "Line[]" }
      output: { per-transition: { added: { total: int }, empty: {} } }
    ensures: ['transition != "added" || output.total >= 0']
  pay:
    id: shop/pay
    doc: Pays.
    impl: src/pay.js#pay
    schema: { input: { total: int, lines: "Line[]" }, output: { note: string } }
edges:
  start: { added: pay, empty: end/refused }
  pay: end/sold
`;

const ADD = "src/cells/shop/add.ts";
const TEST = "test/cells/shop/add.test.ts";
const CODE = {
  [ADD]: `import type { Handler, Line } from "./add.contract.js";
const costOf = ({ price }: Line) => price;
const add: Handler = (_, data) => {
  const total = data.lines.reduce((sum, line) => sum + costOf(line), 0);
  const tally = { total: 0, price: 0 };
  const result = { total };
  const outcome = total > tally.total ? "added" : "empty";
  return { "mycelium/transition": outcome, ...result };
};
export default add;
`,
  [TEST]: `import add from "../../../src/cells/shop/add.js";
const mug = { sku: "mug", price: 3 };
const result = await add({}, { lines: [mug, { ...mug, price: 4 }] }, context);
const expected = { "mycelium/transition": "added", total: 7 };
assert.deepEqual(result, { ...result, ...expected });
expect(result).toEqual(expect.objectContaining({ total: 7 }));
expect(result).toHaveProperty("total");
assert.equal(result["mycelium/transition"], "added");
const keysByOutcome: string[][] = [["total"], []];
`,
  "src/pay.js": `export function pay(resources, data) {
  return { note: "total" in data ? String(data?.total) : "" };
}
export const other = (bill) => bill.price;
`,
  "src/main.ts": `import { compile, type RunResult } from "mycelium";
const show = ({ data }: RunResult) => data.total;
const input = { lines: [{ sku: "mug", price: 3 }] };
const run = await compile("shop", options).run(input);
if (run.exit === "sold") console.log(run.data.total);
`,
  "src/other.ts": `const bill = { total: 1, price: 2, state: "added" };\nbill.total++;\n`,
  "inputs/two.json": `{ "lines": [{ "sku": "mug", "price": 3 }] }\n`,
};

/** The project with its generated files. `saved` changes each file as it is written. */
function builtShop(more = {}, saved = (text) => text) {
  const all = Object.entries({ "workflows/shop.yaml": SHOP, ...CODE, ...more });
  const editor = editorWith(Object.fromEntries(all.map(([file, text]) => [file, saved(text)])));
  for (const [file, text] of generatedIn(editor)) writeFiles(editor.root, { [file]: saved(text) });
  return {
    ...editor,
    rename(marked, name) {
      editor.apply(renameAt(editor.at("shop", marked), name));
      assert.deepEqual(editor.findings(), []);
      for (const [file, text] of generatedIn(editor))
        assert.ok(isCurrent(editor.text(file), text), `${file} is stale`);
    },
    /** The lines of a file that differ from the saved ones. */
    changed(file) {
      const before = readFileSync(join(editor.root, file), "utf8").split("\n");
      const lines = editor.text(file).split("\n");
      return lines.filter((line) => !before.includes(line)).map((line) => line.trim());
    },
    leftovers: () =>
      editor.open.leftoverFindings().map(({ file, range }) => {
        const { start, end } = range;
        return `${file} ${editor.lineAt(file, range).slice(start.character, end.character)}`;
      }),
  };
}

function generatedIn(editor) {
  const project = editor.project();
  const around = surroundingsOf(project);
  const cells = [...cellsOfProject(project).values()];
  const types = "src/workflows/shop.contract.ts";
  return [
    ...cells.map((cell) => [cell.files.contract, contractFileOf(cell, around)]),
    [types, typesOf(editor.workflow("shop"), types, around)],
    ["src/workflows.bundle.ts", bundleOf(project, cells)],
  ];
}

describe("rename, in code", function () {
  this.timeout(60_000);

  it("carries a key through cells, tests and callers, and leaves others of its name", () => {
    const shop = builtShop();
    shop.rename("added to|tal", "sum-due");
    assert.deepEqual(shop.changed(ADD), ['const result = { "sum-due": total };']);
    assert.doesNotMatch(shop.text(TEST), /total/);
    assert.equal(shop.changed(TEST).length, 4);
    assert.deepEqual(shop.changed("src/pay.js"), [
      'return { note: "sum-due" in data ? String(data?.["sum-due"]) : "" };',
    ]);
    assert.match(shop.text("src/main.ts"), /=> data\["sum-due"\][^]*run\.data\["sum-due"\]/);
    assert.deepEqual([shop.changed("src/other.ts"), shop.leftovers()], [[], []]);
  });

  it("carries a nested key, in files with CRLF and another formatter's layout", () => {
    const formatted = (text) =>
      text.startsWith("// Generated from") ? text.replace(/(?<!`.*)"/g, "'") : text;
    const shop = builtShop({}, (text) => formatted(text).replaceAll("\n", "\r\n"));
    shop.rename("string pri|ce", "cents");
    assert.deepEqual(shop.changed(ADD), ["const costOf = ({ cents: price }: Line) => price;"]);
    assert.doesNotMatch([TEST, "src/main.ts", "inputs/two.json"].map(shop.text).join(), /price/);
    const contract = "src/cells/shop/add.contract.ts";
    assert.deepEqual(shop.changed(contract).slice(1), ["cents: number;"]);
    for (const file of [contract, "src/pay.pay.contract.ts", "src/workflows.bundle.ts"])
      assert.doesNotMatch(shop.text(file), /[^\r]\n/);
    assert.deepEqual(shop.leftovers(), ["src/pay.js price"]);
  });

  it("carries a label, an exit and a schema's name", () => {
    const shop = builtShop();
    shop.rename("start ad|ded", "summed");
    shop.rename("end/so|ld", "paid");
    shop.rename("Li|ne", "Row");
    assert.doesNotMatch(
      [ADD, TEST, "src/main.ts", "shop"].map(shop.text).join(),
      /added|sold|Line/,
    );
    assert.match(shop.text(ADD), /\{ Handler, Row \}[^]*: Row\)[^]*\? "summed" : "empty"/);
    assert.deepEqual([shop.changed("src/other.ts"), shop.leftovers()], [[], []]);
  });

  it("lists what it cannot rename, until that is edited, dismissed or undone", () => {
    const risky = `import { save } from "../../store.js";
import type { Handler } from "./add.contract.js";
const add: Handler = (_, data) => {
  const result = { total: 1 };
  save(result);
  send(JSON.stringify(result));
  send(result[data.lines[0].sku]);
  return result;
};
export default add;
`;
    const store = "export function save(row: { total: number }) {}\n";
    const shop = builtShop({ [ADD]: risky, [TEST]: "", "src/store.ts": store });
    const edit = renameAt(shop.at("shop", "added to|tal"), "sum");
    assert.deepEqual(shop.leftovers(), []);
    shop.apply(edit);
    assert.equal(shop.text("src/store.ts"), store);
    const messages = () => shop.open.leftoverFindings().map(({ message }) => message);
    assert.match(messages().join(), /has no type.*worked out.*a type of src\/store.ts/);
    shop.type(ADD, `// Above.\n${shop.text(ADD).replace("save(result)", "save({ total: 1 })")}`);
    assert.deepEqual(shop.leftovers(), [`${ADD} result`, `${ADD} result[data.lines[0].sku]`]);
    shop.open.dismissLeftover(ADD, 6);
    assert.equal(shop.leftovers().length, 1);
    shop.type("shop", SHOP);
    assert.deepEqual(shop.leftovers(), []);
  });

  it("leaves the types of outside data as they are, and makes no key twice", () => {
    const risky = `\uFEFFimport type { Handler, Output } from "./add.contract.js";
declare function query<Row>(sql: string): Row[];
const add: Handler = (_, data) => {
  const [row] = query<{ total: number }>("select sum(price) as total from lines");
  if (row.total > 1) return row;
  const parsed = JSON.parse("{}") as { total: number };
  if (parsed.total > 2) return parsed;
  const [direct] = query<Output>("select 1 as total");
  const both = { total: 1, sum: 2 };
  if (both.sum > 3) return both;
  return data.lines.reduce<{ total: number }>((it) => it, { total: 0 });
};
export default add;
`;
    const shop = builtShop({ [ADD]: risky, [TEST]: "" });
    shop.rename("added to|tal", "sum");
    assert.deepEqual(shop.changed(ADD), [
      "return data.lines.reduce<{ sum: number }>((it) => it, { sum: 0 });",
    ]);
    for (const place of ["row", "parsed", 'query<Output>("select 1 as total")', "total"])
      assert.ok(shop.leftovers().includes(`${ADD} ${place}`), shop.leftovers().join("\n"));
    assert.doesNotMatch(shop.leftovers().join(), /reduce/);
  });

  it("lists the other uses of a variable that holds a label", () => {
    const logged = CODE[ADD].replace("  return {", "  save({ status: outcome });\n  return {");
    const shop = builtShop({ [ADD]: logged });
    shop.rename("start ad|ded", "summed");
    assert.deepEqual(shop.leftovers(), [`${ADD} outcome`]);
  });

  it("lists a step's name in code, and a key in the packages that import the project", () => {
    const shop = builtShop({
      "package.json": '{ "name": "shop" }',
      "src/trace.ts": `import "mycelium";\nconst pay = 1;\ntrace.find(({ cell }) => cell === "pay");\n`,
      "web/package.json": "{}",
      "web/by-path.ts": `import { pay } from "../src/pay.js";\npay({}, { total: 1 });\n`,
      "web/by-name.ts": `import { run } from "shop";\nrun().total;\n`,
      "web/apart.ts": `import { bill } from "./bill.js";\nbill.total;\n`,
    });
    shop.rename("added to|tal", "sum");
    shop.rename("added pa|y", "charge");
    assert.deepEqual(shop.leftovers(), [
      "web/by-name.ts total",
      "web/by-path.ts total",
      "src/trace.ts pay",
    ]);
  });

  it("lists a key in a package beside the project, in their workspace", () => {
    const editor = editorWith({
      "package.json": '{ "workspaces": ["*"] }',
      "shop/package.json": '{ "name": "shop" }',
      "shop/workflows/shop.yaml": SHOP,
      "web/package.json": "{}",
      "web/page.ts": `import { run } from "shop";\nrun().total;\n`,
    });
    const cursor = { ...editor.at("shop", "added to|tal"), file: "workflows/shop.yaml" };
    editor.apply(renameAt(cursor, "sum"));
    const files = () => editor.open.leftoverFindings().map(({ file }) => file);
    assert.deepEqual(files(), ["../web/page.ts"]);
    assert.equal(editor.workspace.setText(join(editor.root, "web/page.ts"), ""), "typed");
    assert.deepEqual(files(), []);
  });

  it("lists another language's code, a type that a schema is taken from, and data of no sure owner", async () => {
    const files = {
      "workflows/shop.yaml": SHOP.replace(
        "{ sku: string, price: int }",
        "{ $from: src/line.ts#Line }",
      )
        .replace("    impl: src/pay.js#pay\n", "")
        .replace(
          "    ensures:",
          "    given: [input.lines.every((it) => it.price > 0)]\n    ensures:",
        ),
      "mycelium.json": '{ "language": { "name": "Clojure" } }',
      "src/line.ts": "const price = 0;\nexport type Line = { price: number };\n",
      "src/cells/shop/add.clj": "(defn add [data] {:total 1 :sub-total 2})\n",
      "fixtures/cart.json": '{ "lines": [] }',
    };
    const editor = editorWith(files);
    const signal = new AbortController().signal;
    await readTypes(
      editor.project(),
      { cwd: editor.root, env: process.env, signal, report() {} },
      true,
    );
    editor.workspace.search();
    editor.apply(renameAt(editor.at("shop", "added to|tal"), "sum"));
    editor.apply(renameAt(editor.at("shop", "input li|nes"), "rows"));
    editor.apply(renameAt(editor.at("shop", "it pri|ce"), "cents"));
    const places = editor.open
      .leftoverFindings()
      .map(({ file, range }) => `${file}:${range.start.line}`);
    assert.deepEqual(places, ["src/cells/shop/add.clj:0", "fixtures/cart.json:0", "src/line.ts:1"]);
  });

  it("vouches for code that never names the key, but not for code that was stale before", () => {
    const shop = builtShop();
    const pay = () => cellsOfProject(shop.project()).get("shop/pay");
    shop.rename("Line sk|u", "code");
    assert.equal(markIn(shop.text(pay().files.contract)).contract, pay().digest);

    const writtenFor = pay().digest;
    shop.reword("shop", "Pays", "Pays", "Pays twice");
    shop.rename("added to|tal", "sum");
    assert.match(shop.text("src/pay.js"), /data\?\.sum/);
    assert.equal(markIn(shop.text(pay().files.contract)).contract, writtenFor);
  });

  it("renames a key at one cell alone, with that cell's code", () => {
    const shop = builtShop();
    const [file, workflow] = [shop.file("shop"), shop.workflow("shop")];
    const place = { workflow, step: workflow.steps.get("pay") };
    shop.apply(withCode(file, renameKeyOfStep(file, place, "total", "sum")));
    assert.match(shop.text("src/pay.js"), /data\?\.sum/);
    assert.deepEqual([shop.changed(ADD), shop.changed("src/main.ts")], [[], []]);
    assert.equal(shop.changed("workflows/shop.yaml").length, 1);
  });
});
