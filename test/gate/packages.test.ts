import assert from "node:assert/strict";
import { chmodSync, copyFileSync, mkdirSync, rmSync, symlinkSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { fingerprintOf } from "../../src/gate/verification.js";
import { cellsOfProject } from "../../src/project/cells.js";
import { installCommand } from "../../src/project/package-manager.js";
import { openProject } from "../../src/project/project.js";
import { project, REPOSITORY, scratchFolder, writeFiles } from "../support/project.js";
import {
  branchesOf,
  cellOf,
  LABEL,
  LABEL_ANSWER,
  scriptedAgent,
  shop,
  SHOP,
  TOTAL,
  TOTAL_ANSWER,
} from "../support/shop.js";
import {
  APP,
  buildTotal,
  BUILT,
  json,
  packageFiles,
  testingAgent,
  versionedTotal,
  WORKSPACE,
} from "../support/workspace.js";

const using = (file) => ({
  "workflows/shop.edn": SHOP.replace(":id :order/total", `$& :uses ["${file}"]`),
});

function link(where, path, target) {
  mkdirSync(dirname(where.path(path)), { recursive: true });
  symlinkSync(target, where.path(path));
}

describe("a project's packages", () => {
  it("resolve in a worktree and at the gate as in the user's checkout, whatever the worker installs", async () => {
    const where = project({
      ...WORKSPACE,
      ...packageFiles("*", { dependencies: {} }),
      [`${APP}/mycelium.json`]: json({ commands: ["hello", "../../node_modules/.bin/hello"] }),
    });
    const prepare = `touch '${where.path("harmed")}'`;
    where.commit({
      [`${APP}/src/unlisted.ts`]: 'import "../../../lib/deep.js";',
      "lib/deep.ts": "export {};",
    });
    where.write({
      ...BUILT,
      "packages/math/dist/.env": "SECRET=1",
      "node_modules/ms/package.json": json({ name: "ms", version: "2.0.0" }),
      [`${APP}/node_modules/ms/package.json`]: json({
        name: "ms",
        version: "2.1.3",
        scripts: { prepare },
      }),
      "node_modules/.bin/hello": "#!/bin/sh\n",
    });
    chmodSync(where.path("node_modules/.bin/hello"), 0o755);
    link(where, "node_modules/@shop/math", "../../packages/math");
    const agent = testingAgent(
      `import "../../unlisted.js";\n${versionedTotal("2.1.3", "2.0.0")}`,
      `npm rebuild --offline; cat ../../packages/math/dist/.env > "$NOTES/secret"`,
    );
    const { data, error } = await buildTotal(where, agent);
    assert.equal(data?.cells[0].state, "passing", json(error ?? data));
    assert.match(agent.note("test"), /1\/1 cells pass/);
    assert.deepEqual(branchesOf(where), ["main", "mycelium/shop"]);
    assert.deepEqual([where.has("harmed"), agent.note("secret")], [false, ""]);
  });

  it("that would fail every attempt are named before a worker starts", async () => {
    const where = shop({
      ...using("src/uses.ts"),
      ".gitignore": "node_modules\ndist\ngenerated\n",
      "package.json": json({ dependencies: { ms: "2" } }),
      "pnpm-lock.yaml": "",
      "src/uses.ts": "",
      "math/package.json": json({ main: "dist/index.js" }),
      "src/generated/client.ts": "",
    });
    link(where, "node_modules/math", "../math");
    const agent = scriptedAgent();
    const refusalOf = async (files) => {
      where.write(files);
      const { error, next } = await buildTotal(where, agent);
      return `${error.message} ${next?.[0]?.command}`;
    };
    assert.match(
      await refusalOf({ "src/uses.ts": 'import "ms";' }),
      /^Install ms first.* pnpm install$/,
    );
    assert.match(
      await refusalOf({ "src/uses.ts": 'import "math";' }),
      /^Build math first: src\/uses.ts/,
    );
    assert.match(
      await refusalOf({ "src/uses.ts": 'import "./generated/client.js";' }),
      /generated\/client.ts.*"copy"/,
    );
    assert.match(
      await refusalOf({ "mycelium.json": json({ commands: ["cd .", "biome ci"] }) }),
      /^Install biome.*"commands"/,
    );
    assert.match(await refusalOf({ ".pnp.cjs": "" }), /Plug'n'Play.*nodeLinker/);
    assert.deepEqual(agent.calls(), []);
  });

  it("are installed by its own package manager, in our advice", () => {
    const advice = (files) => installCommand(project(files, { git: false }).root, "x");
    assert.equal(advice({}), "npm install x");
    assert.equal(advice({ "pnpm-lock.yaml": "" }), "pnpm add x");
    assert.equal(advice({ "pnpm-workspace.yaml": "" }), "pnpm add -w x");
    assert.equal(
      advice({ "package.json": json({ packageManager: "yarn@4.1.0" }), "package-lock.json": "" }),
      "yarn add x",
    );
  });
});

describe("a cell's shared code", () => {
  it("may read a folder, and import the bundle: the worker's test and the gate agree", async () => {
    const where = shop({
      ...using("src/app.ts"),
      ...LABEL_ANSWER,
      "package.json": json({ type: "module" }),
      "migrations/1.sql": "",
      "src/app.ts": `import { readdirSync } from "node:fs";
import { compile } from "mycelium";
import { cells, manifests } from "./workflows.bundle.js";
export const shop = compile("shop", { cells, manifests });
export const times = (a, b) => a * b * readdirSync("migrations").length;`,
    });
    await where.json(["scaffold"]);
    await where.json(["bundle"]);
    where.commit();
    const agent = testingAgent(
      `import { times } from "../../app.js";\n${cellOf("({ total: times(data.price, data.quantity) })")}`,
    );
    const { data, warnings } = await buildTotal(where, agent);
    assert.equal(data.cells[0].state, "passing", json(data));
    assert.match(agent.note("test"), /1\/1 cells pass/);
    assert.match(warnings.join(), /types are not checked.*npm install -D typescript/);
  });

  it("that only lends its types may change its comments and its layout, but no type", () => {
    const files = {
      [TOTAL.source]:
        'import type { Row } from "../../db.js";\nimport { type A, a } from "../../a.js";',
      "src/db.ts": 'import { table } from "./table.js";\nexport type Row = typeof table;',
      "src/table.ts": "export const table = { id: 1 };",
      "src/a.ts": "export const a = 1;",
    };
    const where = shop({}, { git: false });
    const digestWith = (changes) => {
      where.write({ ...files, ...changes });
      const opened = openProject(where.root);
      return fingerprintOf(cellsOfProject(opened).get("order/total"), opened.settings, where.root)
        .shared;
    };
    const before = digestWith({});
    assert.equal(digestWith({ "src/db.ts": `// Rows.\n${files["src/db.ts"]}` }), before);
    assert.equal(
      digestWith({ "src/table.ts": "export const table = {\n  /** Key. */ id: 1,\n}" }),
      before,
    );
    assert.notEqual(digestWith({ "src/table.ts": 'export const table = { id: "1" };' }), before);
    assert.notEqual(digestWith({ "src/a.ts": "export const a = 2;" }), before);
  });
});

describe("a project's own Node", () => {
  it("runs the cells, in a run and at the gate, when Mycelium runs on another", async () => {
    const [shims, versions] = [scratchFolder("shims"), scratchFolder("bin")];
    const node = join(versions, "node");
    copyFileSync(process.execPath, node);
    writeFiles(shims, { node: `#!/bin/sh\nexec '${node}' "$@"\n` });
    chmodSync(join(shims, "node"), 0o755);
    const where = shop({
      ...TOTAL_ANSWER,
      ...LABEL_ANSWER,
      [TOTAL.source]: `import "../../addon.js";\n${TOTAL_ANSWER[TOTAL.source]}`,
      "src/addon.ts": `if (process.execPath !== ${json(node)}) throw new Error("ERR_DLOPEN_FAILED");`,
      "input.json": json({ price: 7, quantity: 6 }),
    });
    const env = { PATH: shims + delimiter + where.env.PATH };
    const [tested, run] = await Promise.all([
      where.cli(["test", "order/total"], { env }),
      where.cli(["run", "shop", "--input", "input.json"], { env }),
    ]);
    rmSync(node);
    assert.match(tested.stdout, /1\/1 cells pass/);
    assert.match(run.stdout + run.stderr, /Total: 42/);
  });
});

describe("the place of a project's tests", () => {
  const PLACES = [
    [
      { "package.json": json({ jest: { rootDir: "src", testRegex: ".*\\.spec\\.ts$" } }) },
      "src/test/cells/order/total.spec.ts",
    ],
    [
      { "jest.config.js": 'module.exports = { roots: ["<rootDir>/lib"] };' },
      "lib/test/cells/order/total.test.ts",
    ],
    [
      { "jest.config.ts": 'export default { testMatch: ["**/__tests__/**/*.ts"] };' },
      "__tests__/cells/order/total.test.ts",
    ],
    [{ "jest.config.js": "module.exports = { rootDir: __dirname };" }, TOTAL.test],
    [
      { "vitest.config.ts": 'export default { test: { include: ["src/**/*.test.ts"] } };' },
      "src/test/cells/order/total.test.ts",
    ],
    [
      { "vite.config.ts": 'export default { test: { coverage: { include: ["src/**"] } } };' },
      TOTAL.test,
    ],
    [{ "jest.config.json": json({ rootDir: "src" }), [LABEL.test]: "" }, TOTAL.test],
  ];

  it("is one in which its runner looks", () => {
    const placeWith = ([files]) =>
      cellsOfProject(openProject(shop(files, { git: false }).root)).get("order/total").files.test;
    assert.deepEqual(
      PLACES.map(placeWith),
      PLACES.map(([, place]) => place),
    );
  });

  it("is refused, with the settings to change, where the runner would pass them over", async () => {
    const where = shop({
      "package.json": json({ scripts: { test: "jest" }, jest: { rootDir: "src" } }),
      "mycelium.json": json({ paths: { tests: "checks" } }),
    });
    link(where, "node_modules/jest", join(REPOSITORY, "node_modules/jest"));
    const { error } = await buildTotal(where, scriptedAgent());
    assert.match(
      error.message,
      /package.json keeps jest from finding checks\/.*"paths.tests".*"src\/test\/cells"/,
    );
  });
});
