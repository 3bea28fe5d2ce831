import assert from "node:assert/strict";
import { checkFile } from "../../src/analysis/check.js";
import { convertAndCompare } from "../../src/analysis/conversion.js";
import { Catalog } from "../../src/manifest/catalog.js";
import { manifestsInMemory } from "../../src/manifest/files.js";
import { exampleAsJson } from "../../src/manifest/meaning.js";
import { contractOf } from "../../src/project/contract/contract.js";
import { saveExample } from "../../src/project/examples/save.js";
import { openProject } from "../../src/project/project.js";
import { MANIFESTS } from "../support/bakery.js";
import { checkFiles, spelt } from "../support/manifests.js";
import { project } from "../support/project.js";

const SAMPLES = `samples:
  mug: { sku: mug, price: 12 }
  cart: { who: { name: Ada, tier: basic }, coupon: TEN, rows: [{ $copy: mug }, { sku: tea, price: 5 }] }
`;

const filesWith = (examples, rest = "") => ({
  "workflows/main.yaml": `id: main
schemas:
  Rows: "Array<{ sku: string; price: int }>"
cells:
  start:
    id: cart/price
    schema:
      input: { who: { name: string, tier: '"basic" | "gold"' }, coupon?: string, rows: Rows, query?: unknown }
      output: { rows: Rows }
    examples:${examples}
edges: { start: end }
${rest}`,
  "contracts/samples.yaml": SAMPLES,
});

const stepIn = (texts) => new Catalog(manifestsInMemory(texts)).workflows()[0].steps.get("start");

const SHORT = filesWith(`
      - name: gold
        input: { $copy: cart, who: { tier: gold } }
        output: { rows: { $copy: input.rows, 1: { price: 4 } } }
      - input: { $copy: gold.input, $without: coupon, rows: { $without: [0], 2: { $copy: mug, price: 1 } } }
        output: { rows: { $copy: [input, rows], $every: { price: 0 } } }
      - input: { $copy: previous.input, rows: [], query: { $verbatim: { $copy: mine, $result: 1 } } }`);

const [MUG, TEA] = [
  { sku: "mug", price: 12 },
  { sku: "tea", price: 5 },
];
const who = { name: "Ada", tier: "gold" };
const WHOLE = [
  {
    input: { who, coupon: "TEN", rows: [MUG, TEA] },
    output: { rows: [MUG, { ...TEA, price: 4 }] },
  },
  {
    input: { who, rows: [TEA, { ...MUG, price: 1 }] },
    output: { rows: [TEA, MUG].map((it) => ({ ...it, price: 0 })) },
  },
  { input: { who, rows: [], query: { $copy: "mine", $result: 1 } } },
];

describe("$copy", () => {
  for (const spelling of ["yaml", "json", "edn"]) {
    it(`means the whole value, in ${spelling}`, () => {
      const texts = spelt(SHORT, spelling);
      const expected = WHOLE.map(({ input, output }) =>
        JSON.stringify([input, output, null, null]),
      );
      assert.deepEqual(stepIn(texts).cell.examples.map(exampleAsJson), expected);
      checkFiles(texts, `workflows/main.${spelling}`);
    });
  }

  it("has the digest of the whole value, which no scenario changes", () => {
    const whole = WHOLE.map(({ input, output }) => ({ input: { $verbatim: input }, output }));
    const other = filesWith(
      ` ${JSON.stringify(whole)}`,
      "scenarios: [{ name: one, input: { $copy: cart } }]",
    );
    assert.equal(contractOf(".", stepIn(SHORT)).digest, contractOf(".", stepIn(other)).digest);
  });

  it("has each finding where the wrong part is written", () => {
    const files = filesWith(
      `
      - input: { $copy: crat }
#                       ^^^^ bad-copy
      - input: { $copy: previous.input }
      - input: { $copy: cart, rows: { 3: { price: 1 } } }
#                                     ^ bad-copy
      - input: { $copy: cart, $without: [cupon] }
#                                        ^^^^^ bad-copy
      - input: { $copy: cart, rows: { 1: { price: free } } }
#                                                 ^^^^ bad-example
      - input: { $copy: cart, who: { teir: gold } }
#                                    ^^^^ bad-example
      - input: { $copy: cart, rows: [{ $copy: odd }] }`,
      `samples:
  odd: { sku: 7, price: 1 }
#             ^ bad-example
  loop: { $copy: loop }
#                ^^^^ bad-copy`,
    );
    checkFiles(files);
  });

  it("refuses samples that double each other without end", () => {
    const samples = Array.from(
      { length: 15 },
      (_, n) => `  s${n + 1}: [${`{ $copy: s${n} },`.repeat(9)}]`,
    );
    const catalog = new Catalog(
      manifestsInMemory({ "contracts/a.yaml": `samples:\n  s0: 1\n${samples.join("\n")}` }),
    );
    assert.match(checkFile(catalog, "contracts/a.yaml")[0].message, /more than 1000000 values/);
  });

  it("follows a shared sample that changes, or comes to be", () => {
    const texts = new Map(Object.entries({ ...SHORT, "contracts/samples.yaml": "" }));
    const list = (kind) => [...texts.keys()].filter((file) => file.startsWith(kind));
    const catalog = new Catalog({ base: "", list, read: (file) => texts.get(file) });
    const codes = [SAMPLES, SAMPLES.replace("price: 5", "price: x"), ""].map((text) => {
      catalog.workflows();
      texts.set("contracts/samples.yaml", text);
      catalog.forget("contracts/samples.yaml");
      return checkFile(catalog, "workflows/main.yaml")[0]?.code;
    });
    assert.deepEqual(codes, [undefined, "bad-example", "bad-copy"]);
  });

  it("lets an example be saved beside it, even one that looks like a copy", () => {
    const { root } = project(SHORT, { git: false });
    const cell = () => openProject(root).catalog.workflows()[0].steps.get("start").cell;
    assert.equal(saveExample(openProject(root), cell(), WHOLE[0]).action, "kept");
    const input = { who, rows: [], query: { $copy: "cart" } };
    assert.equal(saveExample(openProject(root), cell(), { input }).action, "added");
    assert.deepEqual(JSON.parse(exampleAsJson(cell().examples[3]))[0], input);
  });
});

describe("a scenario", () => {
  it("is held to the workflows that it runs", () => {
    checkFiles({
      "workflows/main.yaml": `id: main
cells: { start: { id: one, schema: { input: { n: int } } } }
edges: { start: end }
scenarios:
  - { name: a, input: { n: x }, output: { m: 1 }, exit: gone }
#                          ^ bad-scenario
#                                         ^ bad-scenario
#                                                       ^^^^ bad-scenario
  - name: b
    workflow: ordr
#             ^^^^ bad-scenario
  - name: c
    workflow: order
    input: { loaves: 1 }
    then:
      - { workflow: refund, input: { order-id: { $result: id } }, status: halted, at: ask }
#                                                         ^^ bad-scenario
#                                                                                     ^^^ bad-scenario
      - { workflow: refund, input: { order-id: A }, status: halted }
      - resume: { approved: 1 }
#                           ^ bad-scenario
  - { name: d, input: { n: 1 }, then: [{ resume: {} }] }
#                                                ^^ bad-value`,
      ...MANIFESTS,
    });
  });

  for (const spelling of ["json", "edn"]) {
    it(`converts to ${spelling} with its meaning`, () => {
      const { rewrites, losses } = convertAndCompare(
        manifestsInMemory(MANIFESTS),
        Object.keys(MANIFESTS),
        spelling,
      );
      assert.deepEqual([rewrites.length, losses], [3, []]);
    });
  }
});
