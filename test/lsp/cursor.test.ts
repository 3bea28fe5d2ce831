import assert from "node:assert/strict";
import { declarationOf, definitionAt, implementationAt } from "../../src/lsp/definition.js";
import { hoverAt } from "../../src/lsp/hover.js";
import { lensesIn, lensesInCode } from "../../src/lsp/lenses.js";
import { referencesAt } from "../../src/lsp/references.js";
import { symbolsIn, symbolsMatching } from "../../src/lsp/symbols.js";
import { editorWith, inEachSpelling } from "./editor.js";
import { PROJECTS } from "./spellings.js";

const CODE = { "src/cells/order/price.ts": "", "test/cells/order/price.test.ts": "" };

inEachSpelling("at the cursor", (open, spelling) => {
  let editor;
  beforeEach(() => (editor = open(CODE)));
  const found = (feature, file, marked) => feature(editor.at(file, marked)).map(editor.read);
  const hover = (file, marked) => hoverAt(editor.at(file, marked))?.contents.value;

  for (const [what, file, marked, expected] of [
    ["an edge to its cell", "order", "due p|ay", ["order pay"]],
    ["a region's member to its cell", "order", "money start p|ay", ["order pay"]],
    ["an input to its producer", "order", "input tot|al", ["order total"]],
    ["a fragment's input to the host's producer", "ship", "rec|eipt", ["order receipt"]],
    ["a shared input to each producer", "shared", "tot|al", ["order total"]],
    ["a name to the shared cell", "order", "l|og shared/log", ["shared shared/log"]],
    ["an id to another workflow's cell", "sale", "order/pr|ice", ["order order/price"]],
    ["an id to a sub-workflow", "shop", "start sa|le", ["sale sale"]],
    ["a ref to its fragment", "order", "fragments/sh|ip", ["ship ship"]],
    ["an `as` to the fragment's entry", "order", "as sh|ip", ["ship pack"]],
    ["a way out to its exit", "ship", "_exit/se|nt", ["ship sent"]],
    ["a cell to its code", "order", "order/pr|ice", ["price.ts"]],
    ["an unwritten cell to nothing", "order", "order/p|ay", []],
  ]) {
    it(`goes from ${what}`, () => assert.deepEqual(found(definitionAt, file, marked), expected));
  }

  it("goes to the very producer, and from a named schema's use to its definition", () => {
    const [{ range }] = definitionAt(editor.at("order", "input tot|al"));
    assert.match(editor.lineAt("order", range), spelling === "yaml" ? /^ +total: int/ : /output/);
    const schemas = {
      edn: ":schemas {:Sum :int} :id :tally",
      yaml: "schemas: { Sum: int }\nid: tally",
      json: '"schemas": { "Sum": "int" }, "id": "tally"',
    };
    editor.change("tally", "id tally", schemas[spelling]);
    editor.reword("tally", "total int", "int", "Sum");
    assert.deepEqual(found(definitionAt, "tally", "total S|um"), ["tally Sum"]);
  });

  it("goes from a cell to its code and test, and back from both", () => {
    assert.deepEqual(found(implementationAt, "order", "st|art id"), ["price.ts", "price.test.ts"]);
    for (const file of Object.keys(CODE)) {
      assert.deepEqual(declarationOf(editor.file(file)).map(editor.read), ["order order/price"]);
    }
    const titles = (file) => lensesInCode(editor.file(file)).map(({ command }) => command.title);
    assert.deepEqual(Object.keys(CODE).map(titles), [
      ["Cell order/price", "Test file"],
      ["Cell order/price", "Code"],
    ]);
    assert.deepEqual(titles("src/cells/other.ts"), []);
  });

  it("finds the references to a step, an id and a key", () => {
    assert.deepEqual(found(referencesAt, "order", "due p|ay"), Array(4).fill("order pay"));
    assert.deepEqual(found(referencesAt, "sale", "order/pr|ice"), [
      "sale order/price",
      "order order/price",
      "price.ts",
      "price.test.ts",
    ]);
    // The output, its example, the input and two predicates; and not the total of `tally`.
    const totals = [...Array(5).fill("order total"), "shared total"];
    assert.deepEqual(found(referencesAt, "shared", "tot|al").sort(), totals);
  });

  it("shows a cell's contract, its state, and the keys there with their producers", () => {
    const cells = [{ id: "order/pay", state: "pending", reason: "not written yet" }];
    editor.open.learnStatus({ workflows: [{ cells }] });
    const inEdn = `clojure
;; reads
:total :int
;; on :paid, adds
:receipt :string
;; on :declined, adds
:reason :string

;; available here
:cart :string ; from the input
:total [:and :int [:> 0]] ; from :start`;
    const inOthers = `yaml
# reads
total: int
# on paid, adds
receipt: string
# on declined, adds
reason: string

# available here
cart: string # from the input
total: int & Above<0> # from start`;
    const heading = "cell `order/pay` · **pending**, not written yet\n\nTakes the money.";
    const expected = `${heading}\n\n\`\`\`${spelling === "edn" ? inEdn : inOthers}\n\`\`\``;
    assert.equal(hover("order", "due p|ay"), expected);
    assert.equal(hover("order", "order/p|ay"), expected);
    assert.match(hover("shared", "shared/l|og"), /^cell `shared\/log`\n\nLogs/);
    assert.match(hover("shop", "st|art sale"), /^workflow `sale`/);
    assert.equal(hover("order", "ed|ges"), undefined);
  });

  it("shows who makes a key and who reads it", () => {
    assert.equal(
      hover("order", "input tot|al").replaceAll("`:", "`"),
      [
        "key `total`\n",
        "Made by\n- `start`, as `int`\n- `start` in `sale`, as `int`\n",
        "Read by\n- a dispatch of `start`\n- `pay`, as `int`\n- `log`, as `int`",
        "- `note` in `sale`, as `int`",
      ].join("\n"),
    );
    assert.match(hover("order", "rea|son"), /Nothing reads it/);
  });

  it("shows a doc as text, never as a link or an image", () => {
    editor.change("order", "Takes the money.", "See ![a](b.png) <i>");
    assert.ok(hover("order", "due p|ay").includes("\\!\\[a\\]\\(b.png\\) \\<i\\>"));
  });

  it("outlines a manifest, and finds a cell anywhere by name or id", () => {
    const [{ name, children }] = symbolsIn(editor.file("order"));
    assert.deepEqual(
      [name, ...children.map((child) => `${child.name} ${child.detail}`)],
      [
        "order",
        "start order/price",
        "pay order/pay",
        "log shared/log",
        `shipping fragments/ship.${spelling}`,
        "money region",
      ],
    );
    const matches = symbolsMatching([editor.project()], "ship/po").map((it) =>
      editor.read(it.location),
    );
    assert.deepEqual(matches, ["ship post"]);
  });

  it("puts each cell's state and actions above it, and none above a sub-workflow", () => {
    editor.open.learnStatus({ workflows: [{ cells: [{ id: "ship/pack", state: "passing" }] }] });
    const lenses = lensesIn(editor.file("ship"), true).map(({ command }) => command);
    const actions = ["Scaffold", "Brief", "Launch", "Test"];
    const titles = lenses.map(({ title }) => title);
    assert.deepEqual(titles, ["$(pass-filled)\u00a0passing", ...actions, ...actions]);
    assert.equal(lenses[3].command, "mycelium.work");
    assert.deepEqual(lenses[3].arguments, [
      { root: editor.root, workflow: "order", cell: "ship/pack" },
    ]);
    assert.equal(lensesIn(editor.file("shared"), true).length, 4);
    assert.deepEqual(lensesIn(editor.file("shop"), true), []);
    const elsewhere = lensesIn(editor.file("order"), false).map(({ command }) => command.title);
    assert.deepEqual(elsewhere, ["Code", "Test file"]);
  });
});

describe("at the cursor, in another language", () => {
  it("finds a cell's code where the Clojure project defines it", () => {
    const code = { "deps.edn": "{}", "src/shop/money.clj": "(defcell :order/pay {})" };
    const editor = editorWith({ ...PROJECTS.edn, ...code });
    assert.deepEqual(definitionAt(editor.at("order", "order/p|ay")).map(editor.read), [
      "money.clj",
    ]);
    const back = declarationOf(editor.file("src/shop/money.clj"));
    assert.deepEqual(back.map(editor.read), ["order order/pay"]);
  });
});

describe("lenses", () => {
  const workflowOf = (count) => {
    const cells = Array.from({ length: count }, (_, at) => `:c${at} {:id :t/c${at} :schema {}}`);
    return `{:cells {${cells.join("\n")}}}`;
  };

  it("are left out of a very large manifest, and of one that no command knows of", () => {
    const editor = editorWith({
      "workflows/large.edn": workflowOf(200),
      "workflows/larger.edn": workflowOf(201),
      "draft.edn": workflowOf(1),
    });
    const files = ["workflows/large.edn", "workflows/larger.edn", "draft.edn"];
    assert.deepEqual(
      files.map((file) => lensesIn(editor.file(file), true).length),
      [800, 0, 0],
    );
  });
});
