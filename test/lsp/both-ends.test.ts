import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { marksAtProducers } from "../../src/lsp/other-ends.js";
import { quickFixesIn } from "../../src/lsp/quick-fixes.js";
import { SPELLINGS } from "../../src/syntax/spelling.js";
import { spelt } from "../support/manifests.js";
import { editorWith } from "./editor.js";
import { fix, fixesFor } from "./fixing.js";

const cell = (name, schema, more = {}) => ({ id: `shop/${name}`, schema, ...more });

/** A workflow in which start gives to mail. */
const shop = (output, input, more = {}) => ({
  id: "shop",
  cells: { start: cell("pay", { output }), mail: cell("mail", { input }) },
  edges: { start: "mail", mail: "end" },
  ...more,
});

const STORED = "contracts/source-types.json";
const TYPES = { [STORED]: readFileSync(`examples/orders/${STORED}`, "utf8") };
const LINE = { $from: "src/resources.ts#Line" };

for (const spelling of SPELLINGS) {
  describe(`quick fixes for both ends of an edge, in ${spelling}`, () => {
    function open(workflow, others = {}, plain = {}) {
      const manifests = Object.entries({ "workflows/shop.yaml": workflow, ...others });
      const texts = manifests.map(([file, it]) => [file, JSON.stringify(it)]);
      return editorWith({ ...spelt(Object.fromEntries(texts), spelling), ...plain });
    }
    /** Each of these fixes, taken alone, leaves no finding. */
    function mends(make, code, ...titles) {
      for (const title of titles) assert.deepEqual(fix(make(), code, title), [], title);
    }
    const [TEXT, INT] = [{ receipt: "string" }, { receipt: "int" }];

    it("changes a type on either side, and prefers neither", () => {
      const make = () => open(shop(TEXT, INT));
      const titles = ["Change receipt to string in mail", "Change receipt to int in start"];
      const offered = fixesFor(make(), "type-mismatch");
      assert.deepEqual([offered.titles, offered.preferred], [titles, []]);
      mends(make, "type-mismatch", ...titles);
    });

    it("changes a nested key, in a list and in an intersection", () => {
      const given = { lines: 'Array<{ sku: string; n: int } & { note: "a;b" }>' };
      const make = () => open(shop(given, { lines: "Array<{ sku: int; n: int }>" }));
      const [code] = make().findings();
      mends(make, code, "Change lines.sku to string in mail", "Change lines.sku to int in start");
    });

    it("settles optional against required, at any depth", () => {
      mends(
        () => open(shop({ "receipt?": "string" }, TEXT)),
        "missing-key",
        "Make receipt required in start",
        "Make receipt optional in mail",
      );
      for (const order of [{ "receipt?": "string" }, "{ receipt?: string }"]) {
        mends(
          () => open(shop({ order }, { order: TEXT })),
          "type-mismatch",
          "Make order.receipt required in start",
          "Make order.receipt optional in mail",
        );
      }
      mends(
        () => open(shop({ order: { id: "int" } }, { order: TEXT })),
        "type-mismatch",
        "Add order.receipt to start",
        "Make order.receipt optional in mail",
      );
    });

    it("reaches the other end in a contract, a sub-workflow, a fragment, the input and the output", () => {
      const pay = cell("pay", { output: TEXT });
      const from = (start) =>
        shop({}, INT, { cells: { start, mail: cell("mail", { input: INT }) } });
      const toInt = "Change receipt to int in start";
      mends(() => open(from("shop/pay"), { "contracts/pay.yaml": [pay] }), "type-mismatch", toInt);
      const child = { id: "paying", cells: { start: pay }, pipeline: ["start"] };
      mends(() => open(from("paying"), { "workflows/paying.yaml": child }), "type-mismatch", toInt);

      const mail = cell("mail", { input: INT });
      const tail = {
        id: "tail",
        entry: "mail",
        exits: ["sent"],
        cells: { mail },
        edges: { mail: "_exit/sent" },
      };
      const fragments = {
        tail: { ref: "fragments/tail.yaml", as: "mail", exits: { sent: "end" } },
      };
      const host = { id: "shop", cells: { start: pay }, fragments, edges: { start: "mail" } };
      mends(
        () => open(host, { "fragments/tail.yaml": tail }),
        "type-mismatch",
        toInt,
        "Change receipt to string in mail",
      );

      const given = () => open(shop({}, INT, { schema: { input: TEXT } }));
      mends(given, "type-mismatch", "Change receipt to int in the workflow's input");
      const promised = () => open(shop(TEXT, {}, { schema: { output: INT } }));
      mends(promised, "type-mismatch", "Change receipt to string in the workflow's output");
    });

    it("changes a named schema only by a fix that says so", () => {
      const schemas = { Paid: { receipt: "int", n: "int" } };
      const paid = { receipt: "string", n: "int" };
      for (const [name, output, input] of [
        ["receipt", paid, "Paid"],
        ["receipt", { ...paid, more: "int" }, "Paid & { more: int }"],
        ["paid.receipt", { paid }, { paid: "Paid" }],
      ]) {
        const make = () => open(shop(output, input, { schemas }));
        const editor = make();
        const definition = /Paid\W+(map\W+)?receipt\W+int/;
        assert.deepEqual(fix(editor, "type-mismatch", `Change ${name} to string in mail`), []);
        assert.match(editor.text("shop"), definition);
        mends(
          make,
          "type-mismatch",
          `Change ${name} to string in the schema Paid, for all that use it`,
        );
      }
    });

    it("leaves a type of the project's code as it is, and merges with it", () => {
      const make = (output, input) => () => {
        const editor = open(shop(output, input), {}, TYPES);
        const from = spelling === "edn" ? `{:$from "${LINE.$from}"}` : JSON.stringify(LINE);
        editor.type("shop", editor.text("shop").replace(/[:"]?uuid"?/, from));
        return editor;
      };
      mends(
        make("uuid", { sku: "int" }),
        "type-mismatch",
        "Change sku to string in mail",
        "Change sku to int in start",
      );
      mends(
        make({ line: "uuid" }, { line: { sku: "int" } }),
        "type-mismatch",
        "Change line.sku to int in start",
      );
      mends(make({ line: "int" }, { line: "uuid" }), "type-mismatch", "Change line to int in mail");
      mends(make("uuid", { coupon: "string" }), "missing-key", "Add coupon to the output of start");
      mends(make("uuid", { suk: "string" }), "missing-key", "Change to sku");
      mends(
        make({ quantity: "int" }, "uuid"),
        "missing-key",
        "Add sku to the output of start",
        "Make sku optional in mail, and let the caller give it",
      );
    });

    it("links a misspelt producer with its reader, and has the fixes at both", () => {
      const editor = open(shop({ reciept: "string" }, TEXT));
      const { finding, titles, preferred } = fixesFor(editor, "missing-key");
      const [{ mark }] = marksAtProducers([finding]);
      assert.match(
        editor.lineAt("shop", mark.range).slice(mark.range.start.character),
        /^[:"]?reciept/,
      );
      assert.deepEqual(
        [finding.related[0].range, mark.related[0].range],
        [mark.range, finding.range],
      );
      assert.equal(quickFixesIn(editor.file("shop"), mark.range).length, titles.length);
      // Nothing else has either name.
      assert.deepEqual(preferred, []);
      assert.deepEqual(titles.slice(0, 2), [
        "Change to reciept",
        "Change reciept to receipt in start",
      ]);
    });

    const SLIP = { reciept: "string" };
    const withCells = (start, mail) => shop({}, {}, { cells: { start, mail } });
    const reader = cell("mail", { input: TEXT });
    for (const [witness, workflow, files] of [
      ["the workflow's output", shop(SLIP, TEXT, { schema: { output: TEXT } })],
      ["a doc", withCells(cell("pay", { output: SLIP }, { doc: "Gives a receipt." }), reader)],
      [
        "an example",
        withCells(
          cell("pay", { output: SLIP }, { examples: [{ input: {}, output: { receipt: "r" } }] }),
          reader,
        ),
      ],
      [
        "the code",
        shop(SLIP, TEXT),
        { "src/cells/shop/pay.ts": 'export default () => ({ receipt: "r" });\n' },
      ],
      [
        "the specification",
        shop(SLIP, TEXT),
        { "mycelium.json": '{ "specs": ["SPEC.md"] }', "SPEC.md": "# Receipt\n" },
      ],
    ]) {
      it(`corrects the producer, by ${witness}`, () => {
        const { preferred } = fixesFor(open(workflow, {}, files), "missing-key");
        assert.deepEqual(preferred, ["Change reciept to receipt in start"]);
      });
    }

    it("is not swayed by a cell's own examples and rules, and carries them along", () => {
      const more = {
        examples: [{ input: {}, output: { reciept: "r" } }],
        ensures: ['output.reciept != ""'],
      };
      const editor = open({
        ...withCells(cell("pay", { output: SLIP }, more), reader),
        schema: { output: TEXT },
      });
      const { preferred, apply } = fixesFor(editor, "missing-key");
      assert.deepEqual(apply(preferred[0]), []);
      assert.doesNotMatch(editor.text("shop"), /reciept/);
    });

    it("corrects whichever end has the slip: of a nested key, a value, a label, a step or a schema", () => {
      const make = ({
        key = "receipt",
        read = "receipt",
        value = "settled",
        label = "declined",
        edge = "declined",
        step = "apologise",
        target = "apologise",
        schema = "Order",
        type = "Order",
      }) =>
        open({
          id: "shop",
          doc: "The Order has a receipt once it is settled. If it is declined, we apologise.",
          schemas: { [schema]: { [key]: "string" } },
          cells: {
            start: cell("pay", {
              output: {
                "per-transition": { paid: { order: type, state: `"${value}"` }, [label]: {} },
              },
            }),
            mail: cell("mail", {
              input: { order: { [read]: "string" }, state: '"settled" | "owed"' },
            }),
            [step]: cell("sorry", {}),
          },
          edges: { start: { paid: "mail", [edge]: target }, mail: "end", apologise: "end" },
        });
      for (const [slip, word] of [
        ["key", "reciept"],
        ["read", "reciept"],
        ["value", "setled"],
        ["label", "declnied"],
        ["edge", "declnied"],
        ["step", "apolgise"],
        ["target", "apolgise"],
        ["schema", "Ordre"],
        ["type", "Ordre"],
      ]) {
        // The slip is typed into the text, since an unknown type cannot be converted.
        const editor = make(slip === "schema" || slip === "type" ? {} : { [slip]: word });
        if (slip === "schema") editor.reword("shop", "schemas Order", "Order", word);
        if (slip === "type")
          editor.reword(
            "shop",
            "paid order Order|paid map order Order|order ref Order",
            "Order",
            word,
          );
        const { preferred, apply } = fixesFor(editor, editor.findings()[0]);
        assert.equal(preferred.length, 1, slip);
        assert.deepEqual(apply(preferred[0]), [], slip);
        assert.ok(!editor.text("shop").includes(word), slip);
      }
    });

    it("leads a missing edge first to the cell that nothing reaches", () => {
      const cells = {
        start: cell("pay", {}, { transitions: ["paid", "declined"] }),
        mail: cell("mail", {}),
        sorry: cell("sorry", {}),
      };
      const make = (edges) =>
        open({ id: "shop", cells, edges: { mail: "end", sorry: "end", ...edges } });
      for (const [code, edges, title] of [
        ["missing-edge", { start: { paid: "mail" } }, "Add the edge declined, to sorry"],
        ["unreachable-cell", { start: { paid: "mail" } }, "Run sorry after start, on declined"],
        [
          "unreachable-cell",
          { start: { paid: "mail", default: "end" } },
          "Run sorry after start, on declined",
        ],
        ["no-exit", { start: "mail", mail: undefined }, "Add an edge from mail to sorry"],
      ]) {
        const { titles, preferred, apply } = fixesFor(make(edges), code);
        assert.deepEqual([titles[0], preferred], [title, [title]]);
        assert.deepEqual(
          apply(title).filter((it) => it !== "dead-edge" && it !== "lost-outcome"),
          [],
        );
      }
    });

    it("mends a slip in a dispatch's nested key, in its label, in an example and in a scenario", () => {
      const examples = [{ input: {}, output: { order: { total: 1 } } }];
      const make = () =>
        open({
          id: "shop",
          doc: "Reviews an order whose total is large.",
          cells: { start: cell("pay", { output: { order: { total: "int" } } }, { examples }) },
          edges: { start: { large: "error", default: "end" } },
          dispatches: { start: { large: "data.order.total > 9" } },
          scenarios: [{ name: "small", input: {}, output: { order: { total: 2 } } }],
        });
      for (const [code, words, from, to] of [
        ["unknown-field", spelling === "edn" ? "total order" : "data order total", "total", "totl"],
        ["missing-predicate", "dispatches start large", "large", "lagre"],
        ["bad-example", "order total 1", "order", "odrer"],
        ["bad-scenario", "total 2", "total", "totl"],
      ]) {
        const editor = make();
        const before = editor.text("shop");
        editor.reword("shop", words, from, to);
        const { preferred, apply } = fixesFor(editor, code);
        apply(preferred[0]);
        assert.equal(editor.text("shop"), before);
      }
    });
  });
}

describe("a quick fix for a misspelt key", () => {
  const slipped = (more) =>
    shop({ reciept: "string" }, { receipt: "string" }, { doc: "Mails the receipt.", ...more });

  it("carries the cell's code along", () => {
    const code = `import type { Handler } from "./pay.contract.js";
const pay: Handler = () => ({ reciept: "r" });
export default pay;
`;
    const editor = editorWith({
      "workflows/shop.json": JSON.stringify(slipped()),
      "src/cells/shop/pay.ts": code,
    });
    assert.deepEqual(fix(editor, "missing-key", "Change reciept to receipt in start"), []);
    assert.equal(editor.text("src/cells/shop/pay.ts"), code.replace("reciept", "receipt"));
  });

  it("is not preferred where it would leave an error", () => {
    const workflow = shop({ reciept: "int" }, { receipt: "string" }, { doc: "Mails the receipt." });
    const editor = editorWith({ "workflows/shop.json": JSON.stringify(workflow) });
    assert.deepEqual(fixesFor(editor, "missing-key").preferred, []);
  });
});
