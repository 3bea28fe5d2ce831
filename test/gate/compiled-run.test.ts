import assert from "node:assert/strict";
import { symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { RUNNERS } from "../../src/gate/runners/runners.js";
import { runTestFile } from "../../src/gate/runners/test-run.js";
import { cellWith, SHIP, SHIPPING } from "../support/cells.js";
import { project } from "../support/project.js";

const FILE = "test/one.test.ts";
const HEAD = 'import assert from "node:assert/strict"; import { it } from "node:test";';
const SOURCES = {
  "package.json": '{ "type": "module" }',
  "src/count.ts": `import { step } from "./step.js";
    export let count: number = await Promise.resolve(0);
    export function add(): void { count += step(); }`,
  "src/step.ts": 'import "./count.js"; export function step(): number { return 2; }',
  "src/paths.ts": 'export * as paths from "path";',
  "src/plain.js": "export const three = 3;",
};

describe("a test file for Node's runner", () => {
  let checkout;
  before(() => (checkout = cellWith(SHIPPING, SHIP, { files: SOURCES })));

  const isCompiled = (text) => {
    const { folder } = checkout;
    writeFileSync(join(folder, FILE), `${HEAD}\n${text}`);
    const run = { folder, file: join(folder, FILE), report: join(folder, "report"), ours: [] };
    return RUNNERS.node.arguments(run).some((word) => word.endsWith("run-compiled.cjs"));
  };

  it("runs as ES modules that were compiled beforehand, under their own names", async () => {
    assert.ok(
      isCompiled(`import { add, count } from "../src/count.js"; import * as path from "node:path"; import { paths } from "../src/paths.js";
        it("adds", () => { add(); assert.deepEqual([count, typeof require, process.mainModule, path === paths], [2, "undefined", undefined, true]); });
        it("fails", () => assert.equal(count, 3));`),
    );
    const { cases, output } = await runTestFile(checkout, FILE);
    assert.deepEqual(
      cases.map(({ result }) => result),
      ["passed", "failed"],
    );
    assert.match(output, /at .*\btest\/one\.test\.ts:4:/);
    assert.doesNotMatch(output, /Warning/);
  });

  for (const [mistake, text, said] of [
    [
      "imports a name that is not there",
      'import { no } from "../src/step.js"; no();',
      /one\.test\.ts:2[^]*export named 'no'/,
    ],
    ["throws as it loads", 'it("passes", () => {}); throw new Error("Late.");', /Late\./],
    [
      "throws, and listens for rejections",
      'it("passes", () => {}); process.removeAllListeners("unhandledRejection").on("unhandledRejection", () => {}); throw new Error();',
      /passes/,
    ],
    ["awaits for ever", 'it("passes", () => {}); await new Promise(() => {});', /passes/],
  ]) {
    it(`does not pass where it ${mistake}`, async () => {
      assert.ok(isCompiled(text));
      const { fault, output } = await runTestFile(checkout, FILE);
      assert.equal(fault, "could not run to their end");
      assert.match(output, said);
    });
  }

  it("is left to the loader where it loads anything else, or a file outside the project", () => {
    const outside = project({ "secret.ts": "export const key = 1;" }, { git: false });
    symlinkSync(outside.path("secret.ts"), join(checkout.folder, "src/link.ts"));
    const others = [
      'import "../src/link.js";',
      'import "../src/plain.js";',
      'import "../src/missing.js";',
      'import "mycelium";',
      'import "node:worker_threads";',
      'await import("../src/step.js");',
      "console.log(import.meta.url);",
      "const = ;",
    ];
    assert.deepEqual(others.filter(isCompiled), []);
  });
});
