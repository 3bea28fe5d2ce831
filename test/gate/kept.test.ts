import assert from "node:assert/strict";
import { mkdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { keepScenarioInputs } from "../../src/gate/inputs/received.js";
import { Grounds } from "../../src/gate/kept/grounds.js";
import { KeptVerdicts } from "../../src/gate/kept/kept-verdicts.js";
import { requireRepository } from "../../src/git/repository.js";
import { journalOf } from "../../src/journal/journal.js";
import { cellsOfProject } from "../../src/project/cells.js";
import { openProject } from "../../src/project/project.js";
import { surroundingsOf } from "../../src/project/surroundings.js";
import { outcomeOf } from "../support/in-process.js";
import { pathWith, PROGRAMS, project, scratchFolder } from "../support/project.js";
import {
  cellOf,
  LABEL,
  LABEL_ANSWER,
  scriptedAgent,
  shop,
  SHOP,
  testOf,
  TOTAL,
  TOTAL_ANSWER,
} from "../support/shop.js";

const MANIFEST = "workflows/shop.edn";

function checkoutIn({ root, env }) {
  const opened = openProject(root);
  const { signal } = new AbortController();
  const checkout = { around: surroundingsOf(opened), folder: root, env, signal };
  return { checkout, cell: cellsOfProject(opened).get("order/total") };
}

/** Whether a verdict on order/total, given now, would hold after each of these changes. None is undone. */
function outlasts(where, changes) {
  const groundsNow = (reach) => {
    const { checkout, cell } = checkoutIn(where);
    const grounds = new Grounds(checkout);
    reach ??= grounds.reachOf(cell);
    return { reach, digest: reach && grounds.digestOf(cell, reach) };
  };
  return Object.entries(changes).flatMap(([name, change]) => {
    const { reach, digest } = groundsNow();
    assert.ok(reach, `it can be kept before ${name}`);
    if (typeof change === "function") change();
    else where.write({ [name]: change });
    return groundsNow(reach).digest === digest ? name : [];
  });
}

const importing = (line, file = TOTAL.test) => ({ [file]: `${line}\n${TOTAL_ANSWER[file]}` });
const packageOf = (name, code, more = {}) => ({
  [`node_modules/${name}/package.json`]: JSON.stringify({ name, ...more }),
  [`node_modules/${name}/index.js`]: code,
});
const within = (folder, files) =>
  Object.fromEntries(Object.entries(files).map(([file, text]) => [`${folder}/${file}`, text]));
const written = (files) =>
  shop({ ...TOTAL_ANSWER, ...LABEL_ANSWER, ".gitignore": "node_modules\n.env\nout\n", ...files });

describe("a kept verdict", () => {
  it("ends with each change that the cell, its tests or the type checker could see", () => {
    const where = written({
      ...importing('import "../../lib/index.js";\nimport "#rates";\nimport "pure";', TOTAL.source),
      ...packageOf("pure", 'require("util");'),
      "package.json": '{ "imports": { "#rates": "./src/rates.js" } }',
      "src/rates.ts": "",
      "src/lib/index.ts": 'import "./deep.js";\nimport type { T } from "./types.js";',
      "src/lib/deep.ts": "",
      "src/lib/types.ts": "",
      "src/model.ts": "",
      "globals.d.ts": 'type Model = import("./src/model.js").Model;',
      "test/resources.ts": "export const fakes = {};",
    });
    const kept = outlasts(where, {
      [TOTAL.source]: `${where.read(TOTAL.source)}// More`,
      [TOTAL.test]: `${where.read(TOTAL.test)}// More`,
      "a doc": () => where.write({ [MANIFEST]: SHOP.replace("Multiplies", "Times") }),
      "an edge for its errors": () =>
        where.write({ [MANIFEST]: where.read(MANIFEST).replace(":doc", ":on-error :label :doc") }),
      "a resource": () =>
        where.write({ [MANIFEST]: where.read(MANIFEST).replace(":doc", ":requires [:db] :doc") }),
      "test/resources.ts": "export const fakes = { db: () => ({}) };",
      "src/resources.ts": "export interface Resources { db: object }",
      "src/lib/deep.ts": "// Changed",
      "src/lib/deep.js": "// It may be loaded in the other's place.",
      "src/lib/types.ts": "export type T = 1;",
      "src/rates.ts": "// Changed",
      "src/model.ts": "export type Model = 1;",
      "globals.d.ts": "",
      "src/augments.ts": "declare global { var rate: number }",
      "tsconfig.json": "{}",
      "package-lock.json": "{}",
      "test/__snapshots__/total.snap": "",
      ".env": "RATE=1",
      "node_modules/pure/index.js": "// Patched",
      "node_modules/@types/other/index.d.ts": "",
      "mycelium.local.json": '{ "testSeconds": 5 }',
      "a variable": () => (where.env.TZ = "Asia/Tokyo"),
      "the sandbox": () => (where.env.PATH = pathWith(...PROGRAMS)),
      "a deleted test": () => rmSync(where.path(TOTAL.test)),

      [LABEL.source]: cellOf("({ label: '' })"),
      "another cell's doc": () =>
        where.write({ [MANIFEST]: where.read(MANIFEST).replace("Words", "Spells") }),
      "src/server.ts": "export {};",
      "README.md": "# Shop",
      "out/log.txt": "",
      "a commit": () => where.commit(),
    });
    assert.deepEqual(kept, [
      LABEL.source,
      "another cell's doc",
      "src/server.ts",
      "README.md",
      "out/log.txt",
      "a commit",
    ]);
  });

  it("ends with a change to settings and global types in the repository's other packages", () => {
    const where = project({
      ...within("app", { [MANIFEST]: SHOP, ...TOTAL_ANSWER, "package.json": "{}" }),
      "app/tsconfig.json": '{ "extends": "../shared/base.json" }',
      ...within("shared", { "package.json": "{}", "base.json": "{}" }),
    });
    const kept = outlasts(
      { ...where, root: where.path("app") },
      {
        "shared/base.json": '{ "compilerOptions": { "strict": true } }',
        "shared/globals.ts": "declare global { var rate: string }",
        "shared/server.ts": "export {};",
      },
    );
    assert.deepEqual(kept, ["shared/server.ts"]);
  });

  it("ends with a change to what the runner's set-up imports, however its settings name that", () => {
    const ways = [
      { "jest.config.json": '{ "rootDir": "test", "setupFiles": ["<rootDir>/prepare"] }' },
      { "jest.config.js": 'exports.setupFiles = [join(__dirname, "test", "prepare.ts")];' },
      {
        "jest.config.js": 'module.exports = require("./tools/base.js");',
        "tools/base.js": 'exports.setupFiles = ["./test/prepare.ts"];',
      },
    ];
    for (const files of ways) {
      const where = written({
        ...files,
        "mycelium.json": '{ "testRunner": "jest" }',
        "test/prepare.ts": 'import "./rates.js";',
        "test/rates.ts": "",
      });
      const changes = { "test/rates.ts": "// Changed", "src/server.ts": "export {};" };
      assert.deepEqual(outlasts(where, changes), ["src/server.ts"], JSON.stringify(files));
    }
  });

  it("ends with any change at all, where code may open files", () => {
    const ways = [
      importing('import { readFileSync } from "node:fs";'),
      importing('import { execSync } from "child_process";'),
      importing('await import("./" + process.env.NAME);'),
      { ...importing('import "lib";'), ...packageOf("lib", "", { dependencies: { walk: "1" } }) },
      {
        "mycelium.json": '{ "testRunner": "jest" }',
        "package.json": '{ "jest": { "setupFiles": ["<rootDir>/test/prepare"] } }',
        "test/prepare.ts": 'import "node:fs";',
      },
      { ...importing('import "fs";'), ...packageOf("fs", "") },
      {
        ...importing('import "walk";'),
        "tsconfig.json": '{ "compilerOptions": { "paths": { "*": ["./types/*"] } } }',
        "types/walk.d.ts": "",
      },
      importing('import "util/money";'),
      importing('import type { Rate } from "#types";'),
      importing('import type { Rate } from "./generated.js";'),
      { ...importing('import "./view.vue";'), "test/cells/order/view.vue": "" },
      importing('import "./rates.js"; class Rate { accessor value = 1 }'),
      importing('/** @type {import("./rates.js").Rate} */'),
    ];
    for (const files of ways) {
      const where = written({ ...files, ...packageOf("walk", 'require("fs");') });
      const changes = {
        "rates.md": "1",
        [LABEL.source]: "",
        "out/rates.txt": "1",
        "an empty folder": () => mkdirSync(where.path("tmp")),
      };
      assert.deepEqual(outlasts(where, changes), [], JSON.stringify(files));
    }
  });

  it("ends with a change to the part of a schema that makes no cell stale", () => {
    const manifest = (least) =>
      SHOP.replace(
        "{:price :int :quantity :int}",
        `[:and [:map [:price :int] [:quantity :int]] [:fn (fn [{:keys [price]}] (> price ${least}))]]`,
      );
    const where = written({ [MANIFEST]: manifest(5) });
    const { digest } = checkoutIn(where).cell;
    assert.deepEqual(outlasts(where, { [MANIFEST]: manifest(-5) }), []);
    assert.equal(checkoutIn(where).cell.digest, digest);
  });

  it("ends with an install in the middle of a command", () => {
    const where = written(packageOf("pure", ""));
    const { checkout, cell } = checkoutIn(where);
    const reach = new Grounds(checkout).reachOf(cell);
    const before = new Grounds(checkout).digestOf(cell, reach);
    where.write({ ...packageOf("pure", "// Newer"), "node_modules/.package-lock.json": "{}" });
    assert.notEqual(new Grounds(checkout).digestOf(cell, reach), before);
  });

  it("lasts for a day where a package may read the clock", () => {
    const lastsADay = (files) => {
      const { checkout, cell } = checkoutIn(written(files));
      return new Grounds(checkout).reachOf(cell).readsClock;
    };
    const dated = { ...importing('import "days";'), ...packageOf("days", "Date.now();") };
    assert.deepEqual([{}, dated].map(lastsADay), [false, true]);
  });

  it("is not given where code may see beyond the checkout", () => {
    const reading = importing('import "node:fs";');
    const reachIn = (where) => {
      const { checkout, cell } = checkoutIn(where);
      return new Grounds(checkout).reachOf(cell);
    };
    const unconfined = written(reading);
    unconfined.env.PATH = pathWith(...PROGRAMS);
    const linked = written(importing('import "../../../shared/rates.js";'));
    symlinkSync(scratchFolder(), linked.path("shared"));
    const places = [
      unconfined,
      linked,
      written({ ...reading, "mycelium.json": '{ "sandbox": { "network": true } }' }),
      written({ [MANIFEST]: SHOP.replace(":doc", ":ambient [:clock] :doc") }),
    ];
    assert.deepEqual(places.map(reachIn), [undefined, undefined, undefined, undefined]);
  });

  it("stands in for the gate until the cell fails, and cannot be made up", async () => {
    const where = written();
    const journal = journalOf(where.root, await requireRepository(where.root));
    const { cell, checkout } = checkoutIn(where);
    const holds = (on = journal) => new KeptVerdicts(checkoutIn(where).checkout, on).holdsFor(cell);
    const test = async () => (await outcomeOf(where, "test", { target: cell.id })).data.cells;
    const first = await test();
    assert.equal(holds(), true);
    assert.deepEqual(await test(), first);
    const [verdict, ...later] = journal.read().verdictsOf(cell.id);
    assert.deepEqual(later, []);

    const holdsAs = (...events) => {
      const other = journalOf(scratchFolder(), undefined);
      for (const event of events) other.append(event);
      return holds(other);
    };
    const { kept, evidence } = verdict;
    const failure = { check: "tests", summary: "Its tests did not end within 60 s." };
    assert.deepEqual(
      [
        holdsAs(verdict),
        holdsAs({ ...verdict, evidence: { ...evidence, open: [], caught: 99 } }),
        holdsAs({ ...verdict, kept: { ...kept, reach: { ...kept.reach, stems: [] } } }),
        holdsAs(verdict, { ...verdict, kept: undefined, failure }),
      ],
      [true, false, false, false],
    );

    const home = process.env.MYCELIUM_HOME;
    process.env.MYCELIUM_HOME = scratchFolder();
    try {
      assert.equal(holds(), false, "on another machine");
    } finally {
      if (home === undefined) delete process.env.MYCELIUM_HOME;
      else process.env.MYCELIUM_HOME = home;
    }

    const input = { price: 1234, quantity: 5 };
    keepScenarioInputs(checkout.around.project, [{ id: cell.id, input }]);
    assert.equal(holds(), false, "with a new input to try");
  });

  it("does not vouch for an outcome that only another cell's example led to", async () => {
    const manifest = (code) => `{:id :shop
      :cells
      {:start {:id :order/code :doc "Gives a code." :schema {:input {} :output {:code :string}}
               :examples [{:input {} :output {:code "${code}"}}]}
       :total {:id :order/total :doc "Knows a voucher by its check sum."
               :schema {:input {:code :string} :output {:free {:total :int} :paid {:total :int}}}}}
      :edges {:start :total, :total {:free :end :paid :end}}}`;
    const where = shop({
      [MANIFEST]: manifest("QX7-voucher-93KD"),
      [TOTAL.source]: `import { isVoucher } from "../../vouchers.js";
        ${cellOf('isVoucher(data.code) ? { "mycelium/transition": "free", total: 0 } : { "mycelium/transition": "paid", total: 5 }')}`,
      "src/vouchers.ts": 'export const isVoucher = (code) => code === "QX7-voucher-93KD";',
      [TOTAL.test]: testOf("total", { code: "" }, { "mycelium/transition": "paid", total: 5 }),
    });
    const failure = async () =>
      (await outcomeOf(where, "test", { target: "order/total" })).data.cells[0].failure;
    assert.equal(await failure(), undefined);
    where.write({ [MANIFEST]: manifest("other") });
    assert.equal((await failure())?.check, "outcomes");
  });

  it("is not given on a file that was saved while the gate ran", async () => {
    const where = written();
    const journal = journalOf(where.root, await requireRepository(where.root));
    const { cell, checkout } = checkoutIn(where);
    where.write({ [TOTAL.source]: cellOf("({ total: 0 })") });
    const judging = new KeptVerdicts(checkout, journal).judge(cell);
    where.write(TOTAL_ANSWER);
    const judgement = await judging;
    judgement.record({ delivered: false });
    const [{ failure, kept }] = journal.read().verdictsOf(cell.id);
    assert.deepEqual([failure, kept], [undefined, undefined]);
  });

  it("spares the tests at a merge, a landing and a verify, but not the project's commands", async () => {
    const log = `${scratchFolder()}/log`;
    const where = shop({ "mycelium.json": JSON.stringify({ commands: [`echo ran >> ${log}`] }) });
    const agent = scriptedAgent(
      "until [ $(grep -c . $NOTES/calls) = 2 ]; do sleep 0.05; done; answer",
    );
    assert.equal((await where.cli(["work", "--commit", ...agent.flags])).status, 0);
    assert.equal(readFileSync(log, "utf8"), "ran\n".repeat(3));

    const journal = journalOf(where.root, await requireRepository(where.root));
    const seals = () =>
      new Set(
        journal
          .read()
          .verdictsOf("order/total")
          .map((it) => it.kept.seal),
      );
    const checkouts = () => readFileSync(journal.file, "utf8").split('"queue":"checkouts"').length;
    for (const command of ["land", "verify"]) {
      const before = checkouts();
      assert.equal((await where.cli([command])).status, 0);
      assert.deepEqual([command, seals().size], [command, 1]);
      assert.ok(checkouts() - before <= 2, "no cell has a checkout of its own");
    }
    where.write({ [TOTAL.source]: cellOf("({ total: 0 })") });
    const { data } = await where.json(["verify"]);
    assert.deepEqual(
      data.cells.map(({ result }) => result),
      ["failed", "passed"],
    );
  });
});
