import assert from "node:assert/strict";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { project, REPOSITORY } from "../support/project.js";
import { scriptedAgent } from "../support/shop.js";

const MANIFEST = `
{:id :prices
 :cells {:start {:id :price/look-up :requires [:catalog]
                 :schema {:input {:sku :string} :output {:price :int}}
                 :examples [{:input {:sku "lamp"} :output {:price 77}}]}}
 :edges {:start :end}}`;
const SOURCE = "src/cells/price/look-up.ts";
const TEST = "test/cells/price/look-up.test.ts";
const RESOURCES = "export interface Resources { catalog: { priceOf(sku: string): number } }";
const fakesWith = (imports, priceOf) =>
  `${imports}\nexport const fakes = { catalog: async () => ({ priceOf: ${priceOf} }) };`;

const RUNNERS = {
  vitest: {
    importLine: /from "vitest"/,
    files: {
      "package.json": '{ "type": "module", "devDependencies": { "vitest": "*" } }',
      "test/resources.ts": fakesWith('import { vi } from "vitest";', "vi.fn(() => 77)"),
    },
  },
  jest: {
    test: "src/test/cells/price/look-up.spec.ts",
    importLine: /from "@jest\/globals"/,
    files: {
      "package.json": '{ "scripts": { "test": "jest" } }',
      "jest.config.js":
        'module.exports = { preset: "ts-jest", rootDir: "src", testRegex: "spec.ts$" };',
      "tsconfig.json": '{ "compilerOptions": { "isolatedModules": true, "module": "commonjs" } }',
      "test/resources.ts": fakesWith('import { jest } from "@jest/globals";', "jest.fn(() => 77)"),
    },
  },
  mocha: {
    importLine: /^(?![^]*node:test)[^]*node:assert/,
    files: {
      "package.json": '{ "type": "module", "devDependencies": { "mocha": "*" } }',
      ".mocharc.json": '{ "spec": "test/**/*.test.*", "require": ["./test/setup.js"] }',
      "test/setup.js": "globalThis.PRICE = 77;",
      "test/other.test.js": 'it("is not the cell\'s", () => { throw new Error("no"); });',
      "test/resources.ts": fakesWith("", "() => PRICE"),
    },
  },
};

describe("a project's own test runner", () => {
  for (const [runner, { importLine, files, test = TEST }] of Object.entries(RUNNERS)) {
    it(`${runner}: the scaffolded test is written for it, and the gate runs in it`, async () => {
      const where = project({
        "workflows/prices.edn": MANIFEST,
        "src/resources.ts": RESOURCES,
        ".gitignore": "node_modules",
        ...files,
      });
      symlinkSync(join(REPOSITORY, "node_modules"), where.path("node_modules"));
      const agent = scriptedAgent(`cp "$NOTES/answers/${SOURCE}" ${SOURCE}`, {
        [SOURCE]: `import type { Handler } from "./look-up.contract.js";
          export default (({ catalog }, { sku }) => ({ price: catalog.priceOf(sku) })) as Handler;`,
      });
      const { data } = await where.json(["work", "--attempts", "1", ...agent.flags]);
      assert.equal(data.cells[0].state, "passing", data.cells[0].message);
      assert.match(where.git("show", `mycelium/prices:${test}`), importLine);

      where.git("merge", "mycelium/prices");

      where.write({ [test]: where.read(test).replace("price: 77", "price: 78") });
      const [{ failure }] = (await where.json(["test"])).data.cells;
      assert.equal(failure.summary, "Its tests fail.");
      assert.match(failure.detail, /78/);
    }).timeout(180_000);
  }

  it("says so where the runner is not installed", async () => {
    const where = project({ "workflows/prices.edn": MANIFEST, ...RUNNERS.vitest.files });
    const { status, error } = await where.json(["work", "--agent", "me"]);
    assert.deepEqual([status, error.code], [2, "no-runner"]);
  });
});
