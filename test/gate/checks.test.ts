import assert from "node:assert/strict";
import { otherValuesOf } from "../../src/gate/checks/assertions.js";
import { cellsOfProject } from "../../src/project/cells.js";
import { openProject } from "../../src/project/project.js";
import {
  cellOf,
  LABEL,
  LABEL_ANSWER,
  shop,
  SHOP,
  statesIn,
  testOf,
  TOTAL,
  TOTAL_ANSWER,
} from "../support/shop.js";

const PRODUCT = "data.price * data.quantity";

async function verdictOn(files, options) {
  const where = shop({ ...TOTAL_ANSWER, ...files });
  const { status, data } = await where.json(["test", "order/total"], options);
  const [verdict] = data.cells;
  assert.equal(status, verdict.passed ? 0 : 1);
  assert.equal(where.git("status", "--porcelain"), "", "it leaves no file behind");
  return verdict;
}

describe("testing a cell", () => {
  it("passes a right one, and status knows until the code changes", async () => {
    const where = shop(TOTAL_ANSWER);
    assert.equal((await statesIn(where))["order/total"], "pending");
    assert.equal((await where.json(["test"])).status, 1);
    assert.deepEqual(await statesIn(where), { "order/total": "passing", "order/label": "pending" });
    where.write({ [TOTAL.source]: cellOf("({ total: 0 })") });
    assert.equal((await statesIn(where))["order/total"], "pending");
    await where.json(["test", "order/total"]);
    assert.equal((await statesIn(where))["order/total"], "failing");
  });

  it("refuses an output that breaks the contract on an input that its tests never try", async () => {
    const source = cellOf(`({ total: data.quantity >= 11 ? "many" : ${PRODUCT} })`);
    const { failure } = await verdictOn({ [TOTAL.source]: source });
    assert.equal(failure.check, "contract");
    assert.equal(failure.input, "{ price: 0, quantity: 11 }", "shrunk");
    assert.equal(failure.output, "{ total: 'many' }");
  });

  const refusals = {
    "an undeclared key": [{ [TOTAL.source]: cellOf(`({ total: ${PRODUCT}, extra: 1 })`) }, /extra/],
    "a result that is not data": [
      { [TOTAL.source]: cellOf("({ total: () => 1 })") },
      /not plain data/,
    ],
    "a syntax error": [{ [TOTAL.source]: "export default (" }, /does not load/],
    "no default export": [{ [TOTAL.source]: "export const cell = 1;" }, /does not load/],
    "a cell that exits with 0": [
      {
        [TOTAL.source]: `import { quit } from "../../quit.js";\n${cellOf("quit()")}`,
        "src/quit.ts": "export const quit = () => process.exit(0);",
      },
      /ended the process/,
    ],
    "a cell that loops": [
      { [TOTAL.source]: cellOf("{ for (;;); }"), "mycelium.json": '{ "testSeconds": 2 }' },
      /did not end within 2 s/,
    ],
    "a failing test": [
      { [TOTAL.test]: testOf("total", { price: 1, quantity: 1 }, {}) },
      /tests fail/,
    ],
    "an empty test file": [{ [TOTAL.test]: "" }, /hold no test/],
    "skipped tests": [
      { [TOTAL.test]: TOTAL_ANSWER[TOTAL.test].replace("it(", "it.skip(") },
      /hold no test/,
    ],
    "one skipped suite among tests that pass": [
      {
        [TOTAL.test]: `${TOTAL_ANSWER[TOTAL.test]}import { describe } from "node:test";\ndescribe.skip("later", () => it("fails"));`,
      },
      /skip "later"/,
    ],
    "a test that is marked todo": [
      { [TOTAL.test]: `${TOTAL_ANSWER[TOTAL.test]}it.todo("rounds");` },
      /skip "rounds"/,
    ],
    "a test that is marked as the only one": [
      { [TOTAL.test]: TOTAL_ANSWER[TOTAL.test].replace("it(", "it.only(") },
      /use it\.only/,
    ],
    "tests that exit with 0": [
      { [TOTAL.test]: `${TOTAL_ANSWER[TOTAL.test]}it("quits", () => process.exit(0));` },
      /end the process/,
    ],
    "tests that any answer passes": [
      { [TOTAL.test]: TOTAL_ANSWER[TOTAL.test].replace("deepEqual", "notEqual") },
      /pass whatever the cell answers/,
    ],
    "such tests, where they do not await the cell": [
      {
        [TOTAL.test]: TOTAL_ANSWER[TOTAL.test].replace(
          /assert\.deepEqual.*/,
          'assert.ok("total" in cell({}, {}));',
        ),
      },
      /pass whatever the cell answers/,
    ],
    "an import of another cell": [
      {
        ...LABEL_ANSWER,
        "src/cells/order/label.contract.ts": "",
        "tsconfig.json": '{ "compilerOptions": { "paths": { "@/*": ["./src/*"] } } }',
        [TOTAL.source]: `import "@/cells/order/label";\n${TOTAL_ANSWER[TOTAL.source]}`,
      },
      new RegExp(`imports ${LABEL.source}, which belongs to another cell`),
    ],
    "an example that does not hold": [
      {
        "workflows/shop.edn": SHOP.replace(
          ":id :order/total",
          ":id :order/total :examples [{:input {:price 2 :quantity 2} :output {:total 5}}]",
        ),
      },
      /example does not hold: "total" must be 5/,
    ],
  };
  for (const [fault, [files, summary]] of Object.entries(refusals)) {
    it(`refuses ${fault}`, async () => {
      assert.match((await verdictOn(files)).failure?.summary ?? "It passed.", summary);
    });
  }

  it("takes a test of any one key for a test with teeth", async () => {
    const flags = Array.from({ length: 8 }, (_, index) => `flag-${index}`);
    const where = shop({
      "workflows/shop.edn": SHOP.replace(
        ":output {:total :int",
        `$& :${flags.join(" :boolean :")} :boolean`,
      ),
    });
    const cell = cellsOfProject(openProject(where.root)).get("order/total");
    const others = otherValuesOf(cell, { generated: [] });
    assert.deepEqual(
      flags.filter((flag) => others[`/${flag}`]?.length !== 2),
      [],
    );
  });

  it("refuses a throw on a generated input, unless the cell has an edge for it", async () => {
    const source = cellOf(
      `{ if (data.quantity === 1) throw new Error("Too few"); return { total: ${PRODUCT} }; }`,
    );
    const { failure } = await verdictOn({ [TOTAL.source]: source });
    assert.equal(failure.summary, "It throws on a valid input: Error: Too few.");
    assert.equal(failure.input, "{ price: 0, quantity: 1 }");
    assert.match(failure.detail, /total\.ts:1:/);

    const handled = SHOP.replace(":id :order/total", "$& :on-error :end");
    const verdict = await verdictOn({ [TOTAL.source]: source, "workflows/shop.edn": handled });
    assert.equal(verdict.passed, true);
  });

  it("refuses a dispatch's outcome that nothing reaches, and finds one that no test does", async () => {
    const workflow = SHOP.replace(
      ":edges {:start :label,",
      ":dispatches {:start [[:free #(zero? (:total %))]]} :edges {:start {:free :end :default :label},",
    );
    assert.equal((await verdictOn({ "workflows/shop.edn": workflow })).passed, true);
    const { failure } = await verdictOn({
      "workflows/shop.edn": workflow,
      [TOTAL.source]: cellOf(`({ total: ${PRODUCT} || 1 })`),
    });
    assert.equal(failure.summary, 'No input, example or test reaches the outcome "free".');
  });

  it("refuses a file that holds an API key, and does not repeat the key", async () => {
    const env = { ANTHROPIC_API_KEY: "sk-ant-dummy-key" };
    for (const file of [TOTAL.source, TOTAL.test]) {
      const text = `${TOTAL_ANSWER[file]}// ${env.ANTHROPIC_API_KEY}\n`;
      assert.deepEqual((await verdictOn({ [file]: text }, { env })).failure, {
        check: "keys",
        summary: `${file} holds an agent's API key, which no cell may.`,
      });
    }
  });

  it("keeps API keys from the cell", async () => {
    const source = cellOf(`({ total: process.env.ANTHROPIC_API_KEY ?? ${PRODUCT} })`);
    const env = { ANTHROPIC_API_KEY: "sk-ant-dummy" };
    const workflow = SHOP.replace(":id :order/total", "$& :ambient [:env]");
    const files = { [TOTAL.source]: source, "workflows/shop.edn": workflow };
    assert.equal((await verdictOn(files, { env })).passed, true);
  });
});
