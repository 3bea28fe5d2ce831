import assert from "node:assert/strict";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { failingIn, wrongReasonIn } from "../../src/gate/checks/red.js";
import { runTestFile } from "../../src/gate/runners/test-run.js";
import { cellsOfProject } from "../../src/project/cells.js";
import { openProject } from "../../src/project/project.js";
import { surroundingsOf } from "../../src/project/surroundings.js";
import { stubOf } from "../../src/scaffold/templates.js";
import { DIALECTS } from "../../src/scaffold/test-dialects.js";
import { project, REPOSITORY } from "../support/project.js";
import { FEE, POST } from "../support/team.js";

const PACKAGES = {
  node: '{ "type": "module" }',
  mocha: '{ "type": "module", "devDependencies": { "mocha": "*" } }',
  vitest: '{ "type": "module", "devDependencies": { "vitest": "*" } }',
  jest: '{ "scripts": { "test": "jest" }, "jest": { "preset": "ts-jest" } }',
};

const RIGHT = {
  "the stub": "await fee({}, { total: 1 })",
  "a wrapped stub": "await assert.doesNotReject(async () => fee({}, { total: 1 }))",
  "an assertion # SKIP": 'assert.deepEqual({ fee: "\\n  ...\\nok 9" }, { fee: 2 })',
  "a missing rejection": "await assert.rejects(async () => 1)",
};
const RIGHT_WITH_EXPECT = {
  "a matcher": "expect({ fee: 1 }).toEqual({ fee: 2 })",
  "a promise that resolves": "await expect(Promise.resolve(1)).rejects.toThrow()",
};
const WRONG = {
  "a misspelt name": "asert.ok(true)",
  "a slip of its own": "undefined.fee",
  "a plain throw": 'throw new Error("expected AssertionError")',
  "a late import": 'await import(`./${"nowhere"}.js`)',
  "a wrapped import": 'await assert.doesNotReject(() => import(`./${"nowhere"}.js`))',
};

describe("RED", () => {
  for (const [runner, packageFile] of Object.entries(PACKAGES)) {
    it(`${runner}: tells an assertion or the stub from a fault of the test's own`, async () => {
      const where = project(
        {
          "workflows/post.edn": POST,
          "package.json": packageFile,
          "tsconfig.json": `{ "compilerOptions": { "isolatedModules": true, "esModuleInterop": true, "module": "commonjs" } }`,
        },
        { git: false, name: "Zoë's shop" },
      );
      symlinkSync(join(REPOSITORY, "node_modules"), where.path("node_modules"));
      const around = surroundingsOf(openProject(where.root));
      const cell = cellsOfProject(around.project).get("post/fee");
      const checkout = {
        around,
        folder: where.root,
        env: where.env,
        signal: new AbortController().signal,
      };
      const imports = new Set([...DIALECTS.mocha.imports, ...DIALECTS[runner].imports]);
      const runOf = (text) => {
        const head = `${[...imports].join("\n")}\nimport fee from "../../../src/cells/post/fee";`;
        where.write({ [FEE.source]: stubOf(cell, around), [FEE.test]: `${head}\n${text}` });
        return runTestFile(checkout, FEE.test);
      };

      const right = { ...RIGHT, ...(/vitest|jest/.test(runner) && RIGHT_WITH_EXPECT) };
      const bodies = Object.entries({ ...right, ...WRONG, passes: "" });
      const tests = bodies.map(([name, body]) => `it("${name}", async () => { ${body}; });`);
      const run = await runOf(
        `describe("fee", () => { ${tests.join("\n")} it.skip("later", () => {}); });`,
      );
      const isRight = (test) => !wrongReasonIn(cell, { ...run, cases: [test] }, where.root);
      const namesOf = (cases) => cases.map(({ name }) => name.replace(/^fee /, ""));
      assert.deepEqual(namesOf(failingIn(run).filter(isRight)), Object.keys(right));
      assert.deepEqual(
        namesOf(failingIn(run).filter((test) => !isRight(test))),
        Object.keys(WRONG),
      );
      assert.deepEqual(
        run.cases.filter(({ result }) => result !== "failed"),
        [
          { name: "fee passes", result: "passed" },
          { name: "fee later", result: "skipped" },
        ],
      );

      for (const broken of ['it("a", () => {', 'import "./nowhere.js";\nit("a", () => fee());']) {
        const failure = wrongReasonIn(cell, await runOf(broken), where.root);
        assert.match(failure.summary, /do not load/, failure.detail);
      }
    }).timeout(180_000);
  }
});
