import assert from "node:assert/strict";
import { readFileSync, rmSync, symlinkSync } from "node:fs";
import { keepScenarioInputs } from "../../src/gate/inputs/received.js";
import { Grounds } from "../../src/gate/kept/grounds.js";
import { KeptVerdicts } from "../../src/gate/kept/kept-verdicts.js";
import { requireRepository } from "../../src/git/repository.js";
import { journalOf } from "../../src/journal/journal.js";
import { cellsOfProject } from "../../src/project/cells.js";
import { openProject } from "../../src/project/project.js";
import { surroundingsOf } from "../../src/project/surroundings.js";
import { outcomeOf } from "../support/in-process.js";
import { pathWith, PROGRAMS, scratchFolder } from "../support/project.js";
import {
  cellOf,
  LABEL,
  LABEL_ANSWER,
  scriptedAgent,
  shop,
  SHOP,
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
    ];
    for (const files of ways) {
      const where = written({ ...files, ...packageOf("walk", 'require("fs");') });
      const changes = { "rates.md": "1", [LABEL.source]: "", "out/rates.txt": "1" };
      assert.deepEqual(outlasts(where, changes), [], JSON.stringify(files));
    }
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
