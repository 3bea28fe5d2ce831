import assert from "node:assert/strict";
import { readdirSync, rmSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { affectedBetween } from "../../src/build/verify/affected.js";
import { wantsTypesChecked } from "../../src/gate/checks/types.js";
import { requireRepository } from "../../src/git/repository.js";
import { buildContextOf } from "../../src/project/build-context.js";
import { cellsOfProject } from "../../src/project/cells.js";
import { openProject } from "../../src/project/project.js";
import { outcomeOf } from "../support/in-process.js";
import { pathWith, PROGRAMS, project, scratchFolder } from "../support/project.js";
import { cellOf, LABEL, LABEL_ANSWER, SHOP, TOTAL, TOTAL_ANSWER } from "../support/shop.js";

const MANIFEST = "workflows/shop.edn";
const CONTRACT = "src/cells/order/total.contract.ts";
const TYPES = "src/workflows/shop.contract.ts";
const BUNDLE = "src/workflows.bundle.ts";
const REWORDED = SHOP.replace("by the quantity.", "by the quantity, and adds 2499.");

async function builtShop(files = {}) {
  const where = project({ [MANIFEST]: SHOP, ...TOTAL_ANSWER, ...LABEL_ANSWER, ...files });
  await outcomeOf(where, "scaffold");
  where.commit();
  return where;
}

/** As CI has it: shallow, detached, and with no git identity and no sandbox. */
function cloneOf(origin) {
  const folder = scratchFolder("clone");
  origin.git("clone", "--depth=1", pathToFileURL(origin.root).href, folder);
  const clone = project({}, { git: false, from: folder });
  clone.git("checkout", "--detach");
  rmSync(join(clone.env.HOME, ".gitconfig"));
  clone.env.PATH = pathWith(...PROGRAMS);
  return clone;
}

/** All but the gate's verdicts, for which `--since HEAD` leaves nothing to do. */
async function faultsIn(where) {
  where.commit();
  const { findings } = await outcomeOf(where, "verify", { since: "HEAD" });
  return findings.map(({ code, file }) => `${code} ${file}`);
}

function timesIn({ root }) {
  const files = readdirSync(root, { recursive: true }).filter((file) => !/^\.git\b/.test(file));
  return files.map((file) => `${file} ${statSync(join(root, file)).mtimeMs}`);
}

describe("verify", () => {
  it("fails in a fresh clone on code older than its contract, until that is confirmed", async () => {
    const where = await builtShop();
    where.write({ [MANIFEST]: REWORDED });
    await outcomeOf(where, "scaffold");
    where.commit();

    const clone = cloneOf(where);
    const before = timesIn(clone);
    const { status, stdout, stderr } = await clone.cli(["verify", "--format=github", "--since=v0"]);
    assert.equal(status, 1);
    assert.match(
      stdout,
      /^::error file=workflows\/shop.edn,line=4,.*title=stale-cell::.*order\/total/,
    );
    assert.match(stderr, /Everything is verified, since this clone does not have "v0"/);
    assert.match(stderr, /Cells: 1 passed, 1 stale/);
    assert.deepEqual(timesIn(clone), before);

    assert.equal((await outcomeOf(where, "confirm", { targets: ["shop"] })).ok, true);
    assert.deepEqual(await faultsIn(where), []);
    clone.git("pull", "--rebase", "origin", "main");
    const { data } = await outcomeOf(clone, "status");
    assert.equal(data.workflows[0].cells[0].reason, "written, not verified yet");
  });

  it("keeps a cell stale through all that is no change to its code", async () => {
    const where = await builtShop();
    const stale = [`stale-cell ${MANIFEST}`];
    const after = async (files) => {
      where.write(files);
      await outcomeOf(where, "scaffold");
      return faultsIn(where);
    };
    where.write({ [MANIFEST]: REWORDED });
    assert.deepEqual(await faultsIn(where), [`stale-contract ${CONTRACT}`, ...stale]);
    rmSync(where.path(CONTRACT));
    where.commit();
    assert.deepEqual(await after({}), stale);
    assert.deepEqual(await after({ [MANIFEST]: REWORDED.replace("2499", "2999") }), stale);
    assert.deepEqual(
      await after({ [TOTAL.test]: where.read(TOTAL.test).replaceAll('"', "'") }),
      stale,
    );
    const remarked = `// A remark\n${where.read(TOTAL.source)}`;
    assert.deepEqual(await after({ [TOTAL.source]: remarked }), stale);
    assert.deepEqual(await after({ [MANIFEST]: SHOP }), []);

    const revised = (n) => ({ [TOTAL.source]: cellOf(`({ total: ${n} })`) });
    assert.deepEqual(await after({ [MANIFEST]: REWORDED, ...revised(1) }), []);
    where.commit({ [MANIFEST]: SHOP, ...revised(2) });
    assert.deepEqual(await after({}), []);
    where.commit(revised(3));
    assert.deepEqual(await after({ [MANIFEST]: REWORDED }), stale);
    where.write(revised(4));
    assert.deepEqual(await faultsIn(where), []);
  });

  it("keeps a cell stale when its file is moved", async () => {
    const manifestOf = (file, doc) => `cells:
  start: { id: order/fee, doc: ${doc}, impl: "${file}#fee", args: [], returns: fee, schema: { output: { fee: int } } }
pipeline: [start]`;
    const codeOf = (path) =>
      `import { FEE } from "${path}/rates.js";\nexport const fee = () => FEE;`;
    const where = project({
      "src/rates.ts": "export const FEE = 1999;",
      "src/fee.ts": codeOf("."),
    });
    const after = async (file, doc) => {
      where.write({ "workflows/fee.yaml": manifestOf(file, doc) });
      await outcomeOf(where, "scaffold");
      return faultsIn(where);
    };
    const stale = ["stale-cell workflows/fee.yaml"];
    assert.deepEqual(await after("src/fee.ts", "It is 1999."), []);
    assert.deepEqual(await after("src/fee.ts", "It is 2499."), stale);
    rmSync(where.path("src/fee.ts"));
    where.write({ "src/fees/fee.ts": codeOf("..") });
    assert.deepEqual(await after("src/fees/fee.ts", "It is 2499."), stale);
  });

  it("fails on generated files that are old, missing or left over, and land mends them", async () => {
    const where = await builtShop({ "src/app.ts": 'import "./workflows.bundle.js";\n' });
    const landed = async () => {
      const { data } = await outcomeOf(where, "land");
      assert.equal(where.git("status", "--porcelain"), "");
      assert.deepEqual(await faultsIn(where), []);
      return data.landings.flatMap(({ generated }) => generated);
    };
    rmSync(where.path(TYPES));
    assert.deepEqual(await faultsIn(where), [`stale-types ${TYPES}`, `stale-bundle ${BUNDLE}`]);
    assert.deepEqual(await landed(), [TYPES, BUNDLE]);

    where.write({ [MANIFEST]: `;; A remark\r\n${SHOP.replaceAll("\n", "\r\n  ")}` });
    assert.deepEqual(await faultsIn(where), []);
    where.write({ [MANIFEST]: SHOP.replace(":id :shop", ":id :store") });
    assert.deepEqual(await faultsIn(where), [
      "stale-types src/workflows/store.contract.ts",
      `stale-types ${TYPES}`,
      `stale-bundle ${BUNDLE}`,
    ]);
    await landed();
    assert.equal(where.has(TYPES), false);

    where.git("rm", BUNDLE);
    where.write({ ".gitignore": BUNDLE });
    assert.deepEqual(await faultsIn(where), []);
    assert.deepEqual(await landed(), [BUNDLE]);
    assert.match(where.read(BUNDLE), /:id :store/);
  });

  it("fails where the project's types cannot be checked", async () => {
    const where = await builtShop();
    const [total] = cellsOfProject(openProject(where.root)).values();
    const isWanted = () => wantsTypesChecked(openProject(where.root), [total]);
    assert.equal(isWanted(), false);
    where.write({ "src/tsconfig.json": "{}" });
    assert.equal(isWanted(), true);
    rmSync(where.path("src/tsconfig.json"));
    where.commit({ "package.json": '{ "devDependencies": { "typescript": "7" } }' });
    where.write({ [TOTAL.source]: `// A remark\n${where.read(TOTAL.source)}` });
    const { findings } = await outcomeOf(where, "verify", { since: "HEAD" });
    const errors = findings.filter(({ severity }) => severity === "error");
    assert.deepEqual(
      errors.map(({ code }) => code),
      ["unchecked-types"],
    );
    assert.match(errors[0].message, /TypeScript is not installed: run "npm install"/);
  });

  it("annotates a failing test at its line in a monorepo, and takes bad settings for a finding", async () => {
    const { root } = await builtShop();
    const where = project({ "packages/b/mycelium.json": '{ "jobs": 0 }' });
    where.git("read-tree", "--empty");
    where.git("fetch", root);
    where.git("read-tree", "--prefix=packages/a/", "-u", "FETCH_HEAD");
    where.commit();
    where.write({ [`packages/a/${LABEL.source}`]: cellOf('({ label: "" })') });
    const { data } = await outcomeOf(where, "verify", { since: "HEAD", format: "sarif" });
    assert.deepEqual(
      data.cells.map(({ result }) => result),
      ["unaffected", "failed"],
    );
    const places = JSON.parse(data.report).runs[0].results.map(({ ruleId, locations }) => {
      const { artifactLocation, region } = locations[0].physicalLocation;
      return `${ruleId} ${artifactLocation.uri}:${region.startLine}`;
    });
    assert.deepEqual(places, [
      `failing-cell packages/a/${LABEL.test}:5`,
      "bad-settings packages/b/mycelium.json:1",
    ]);
    const { error } = await outcomeOf(where, "verify", { since: "mian" });
    assert.match(error.message, /Git knows no branch, tag or commit mian/);
  });

  it("runs the gate on a cell that has lost a fake", async () => {
    const manifest = `cells:
  start: { id: order/tax, impl: "src/tax.ts#tax", args: [total], returns: tax, fakes: [rates],
    schema: { input: { total: int }, output: { tax: number } } }
pipeline: [start]`;
    const where = project({
      "workflows/tax.yaml": manifest,
      "src/tax.ts":
        'import { rates } from "rates";\nexport const tax = (total) => total * rates.of();',
    });
    where.commit({ "workflows/tax.yaml": manifest.replace(" fakes: [rates],", "") });
    const context = buildContextOf(
      openProject(where.root),
      await requireRepository(where.root),
      {},
    );
    const { cells } = await affectedBetween(context, "HEAD^", "HEAD");
    assert.deepEqual(
      cells.map(({ id }) => id),
      ["order/tax"],
    );
  });

  it("runs the gate on what a change can affect", async () => {
    const manifest = SHOP.replace(
      ':doc "Words the total."',
      '$& :requires [:db] :uses ["src/words.ts"]',
    );
    const files = {
      [MANIFEST]: manifest,
      ...TOTAL_ANSWER,
      ...LABEL_ANSWER,
      [TOTAL.source]: `import "../../money.js";\n${TOTAL_ANSWER[TOTAL.source]}`,
      "src/money.ts": 'export * from "./rates/index.js";',
      "src/rates/index.ts": "export {};",
      "src/words.ts": 'export const page = "../pages/label.md";',
      "test/resources.ts": 'export const fakes = { db: () => load("../db/migrations") };',
      "vitest.config.ts": 'export default { test: { setupFiles: ["./test/prepare.ts"] } };',
      "mycelium.json": '{ "commands": ["node tools/lint.js"] }',
      "tools/lint.js": 'import "./rules.js";',
      "package.json": '{ "dependencies": { "lib": "workspace:*" } }',
    };
    const where = project({
      ...Object.fromEntries(Object.entries(files).map(([file, text]) => [`app/${file}`, text])),
      "package.json": "{}",
      "lib/package.json": "{}",
      "other/package.json": "{}",
      ".gitignore": "node_modules\n",
      "node_modules/.keep": "",
    });
    symlinkSync(where.path("lib"), where.path("node_modules/lib"));
    const base = where.git("rev-parse", "HEAD");
    const repository = await requireRepository(where.path("app"));
    const [total, label] = ["order/total", "order/label"];
    for (const [file, expected, text = "// changed"] of [
      ["app/src/rates/index.ts", [total]],
      ["app/src/rates/index.ts", [total], null],
      ["app/src/words.ts", [label]],
      ["app/test/resources.ts", [label]],
      ["app/db/migrations/0002.ts", [label]],
      ["app/pages/label.md", [label]],
      [`app/${MANIFEST}`, [label], manifest.replace("Words", "Spells")],
      [`app/${MANIFEST}`, [], `;; A remark\n${manifest}`],
      ["app/src/server.ts", []],
      ["README.md", []],
      ["other/data.json", []],
      ["lib/index.ts", [total, label]],
      ["pnpm-lock.yaml", [total, label]],
      ["app/mycelium.json", [total, label], "{}"],
      ["app/test/prepare.ts", [total, label]],
      ["app/tools/rules.js", [total, label]],
      ["app/src/env.d.ts", [total, label]],
    ]) {
      where.git("reset", "--hard", base);
      if (text === null) rmSync(where.path(file));
      where.commit(text === null ? {} : { [file]: text });
      const context = buildContextOf(openProject(where.path("app")), repository, {});
      const { cells } = await affectedBetween(context, base, "HEAD");
      assert.deepEqual(
        cells.map(({ id }) => id),
        expected,
        file,
      );
    }
  });
});
