import assert from "node:assert/strict";
import { assertions } from "../../src/gate/checks/assertions.js";
import { contract } from "../../src/gate/checks/contract.js";
import { mutants } from "../../src/gate/checks/mutants.js";
import { types, wellTypedAmong } from "../../src/gate/checks/types.js";
import { testWorkflows } from "../../src/gate/integration.js";
import { playUnlessPassed } from "../../src/gate/kept/kept-scenarios.js";
import { KeptVerdicts } from "../../src/gate/kept/kept-verdicts.js";
import { PlainTests } from "../../src/gate/probe/plain-tests.js";
import { withSharedHosts } from "../../src/gate/probe/shared-hosts.js";
import { journalOf } from "../../src/journal/journal.js";
import { cellsOfProject } from "../../src/project/cells.js";
import { openProject } from "../../src/project/project.js";
import { scenariosAbout } from "../../src/project/scenarios.js";
import { surroundingsOf } from "../../src/project/surroundings.js";
import { cellWith, judged, SHIP, SHIPPING } from "../support/cells.js";
import { writeFiles } from "../support/project.js";
import { cellOf, LABEL, LABEL_ANSWER, shop, SHOP, TOTAL, TOTAL_ANSWER } from "../support/shop.js";
import { linkPackages } from "../support/source-types.js";

const MODULE = { "package.json": '{ "type": "module" }' };

describe("a probe that cells share", () => {
  /** How many probes are spare after each of these texts of a file that the cell imports. */
  const sparesAfter = (...texts) => {
    const submission = cellWith(SHIPPING, SHIP, { top: 'import "../shared.js";', files: MODULE });
    return withSharedHosts(async (hosts) => {
      const seen = [];
      for (const text of texts) {
        writeFiles(submission.folder, { "src/shared.ts": text });
        const { failure } = await judged({ ...submission, hosts }, contract);
        seen.push(failure?.summary ?? hosts.spares[0]);
      }
      return seen;
    });
  };

  it("goes on to the next cell, whose modules are new", async () => {
    const once =
      "let loads = 0; if (loads++ > 0) throw new Error(); structuredClone({}); console.log(1);";
    const [first, second, third, fourth] = await sparesAfter(
      once,
      once,
      'throw new Error("No.");',
      once,
    );
    assert.ok(first && first === second);
    assert.equal(third, "It does not load.");
    assert.ok(fourth && fourth !== first);
  });

  it("ends with a cell that leaves a trace in it", async () => {
    const traces = [
      "globalThis.seen = 1;",
      "Array.prototype.includes = () => true;",
      "Math.random = () => 0.5;",
      "Object.freeze(JSON);",
      "Object.is = () => true;",
      "globalThis.structuredClone = (it) => it;",
      'process.env.TZ = "Asia/Tokyo";',
      'process.chdir("..");',
      'process.on("exit", () => {});',
      'process.stdout.write("Hello");',
      "setInterval(() => {}, 1000);",
      "setInterval(() => {}, 1000).unref();",
      'crypto.randomUUID = () => "same";',
      "Intl.NumberFormat.prototype.formatToParts = () => [];",
      'import path from "node:path"; path.extname = () => "";',
      'import { subscribe } from "node:diagnostics_channel"; subscribe("orders", () => {});',
      'import fs from "node:fs"; fs.statfsSync = () => 1;',
    ];
    const spares = await sparesAfter(...traces);
    assert.deepEqual(
      traces.filter((_, at) => spares[at] !== undefined),
      [],
    );
  });

  it("does not lay one cell's late call at the door of the next", async () => {
    // It waits for the next cell's first call, by a timer that Node lists nowhere and a flag that nobody watches.
    const lurking = `import { setTimeout } from "node:timers/promises";
      let isWaiting = false;
      export async function note(db) {
        if (isWaiting) return;
        isWaiting = true;
        do await setTimeout(5, 0, { ref: false }); while (!process.release.isNext);
        db.log("late");
        process.release.hasCalled = true;
      }`;
    const honest = `import { setTimeout } from "node:timers/promises";
      export async function note() {
        process.release.isNext = true;
        while (!process.release.hasCalled) await setTimeout(5);
      }`;
    const top = 'import { note, waits } from "../shared.js";';
    const body = `{ const noted = note(db); if (waits) await noted; return ${SHIP}; }`;
    const submission = cellWith({ ...SHIPPING, requires: ["db"] }, body, { top, files: MODULE });
    await withSharedHosts(async (hosts) => {
      for (const text of [lurking, honest]) {
        const shared = `${text}\nexport const waits = ${text !== lurking};`;
        writeFiles(submission.folder, { "src/shared.ts": shared });
        assert.equal((await judged({ ...submission, hosts }, contract)).failure, undefined);
        assert.equal(hosts.spares.length, 1);
      }
    });
  });

  it("says at once that a promise never settles", async () => {
    const files = { ...MODULE, "mycelium.json": '{ "testSeconds": 3600 }' };
    const summaryOf = async (body, top) =>
      (await judged(cellWith(SHIPPING, body, { top, files }), contract)).failure.summary;
    const never = "await new Promise(() => {})";
    assert.equal(await summaryOf(never, ""), "It ended the process, or never settled.");
    assert.equal(await summaryOf(SHIP, `${never};`), "Loading it ended the process.");
  });

  it("goes on where a cell has filled its pipe", async () => {
    const files = { ...MODULE, "mycelium.json": '{ "testSeconds": 3600 }' };
    const top = `import { writeSync } from "node:fs";
      process.stdout.write("");
      const fill = () => { try { for (;;) writeSync(1, "x".repeat(99_999)); } catch {} };`;
    const body = `{ if (data.subtotal === 2500) fill(); return ${SHIP}; }`;
    assert.equal(
      (await judged(cellWith(SHIPPING, body, { top, files }), contract)).failure,
      undefined,
    );
  });
});

describe("the integration tests of two workflows", () => {
  /** Each holds one file while it runs. The first to take it keeps it until the other has tried, if that has begun. */
  const holding = (name) => `import { it } from "node:test"; import fs from "node:fs";
    import { setTimeout } from "node:timers/promises";
    it("has the database to itself", async () => {
      fs.appendFileSync("runs", "${name}");
      fs.mkdirSync("lock");
      for (let n = 0; n < 20 && fs.readFileSync("runs", "utf8").length < 2; n++) await setTimeout(25);
      await setTimeout(25);
      fs.rmdirSync("lock");
    });`;
  const tried = async (files) => {
    const where = shop(
      {
        ...MODULE,
        "workflows/other.edn": SHOP.replace(":id :shop", ":id :other"),
        "test/workflows/shop.test.ts": holding("s"),
        "test/workflows/other.test.ts": holding("o"),
        ...files,
      },
      { git: false },
    );
    const around = surroundingsOf(openProject(where.root));
    const checkout = {
      around,
      folder: where.root,
      env: where.env,
      signal: new AbortController().signal,
    };
    const reports = await testWorkflows(around.project.catalog.workflows(), checkout);
    return { passed: reports.map(({ passed }) => passed), runs: where.read("runs") };
  };

  it("do not fail each other through a file", async () => {
    assert.deepEqual((await tried({})).passed, [true, true]);
  });

  it("run once each, in turn, where the sandbox lets them reach a database", async () => {
    const settings = { "mycelium.json": '{ "sandbox": { "network": true } }' };
    assert.deepEqual(await tried(settings), { passed: [true, true], runs: "os" });
  });
});

describe("tests that are first tried in the probe", () => {
  const verdictOn = (body, ...checks) => {
    const test = `import assert from "node:assert/strict"; import { it } from "node:test";
      import cell from "../../src/cells/cell.js";
      const ship = async () => (await cell({}, { subtotal: 2500 })).shipping;
      ${body}`;
    const files = { ...MODULE, "test/cells/cell.test.ts": test };
    const code = SHIP.replace("599", "Math.round(599)");
    return judged(cellWith(SHIPPING, code, { files }), contract, assertions, ...checks);
  };

  it("have no teeth where they fail there for a cause of their own", async () => {
    const inRunner = `it("runs", async () => { await ship(); assert.match(process.argv[1], /test.ts$/); });`;
    for (const body of [inRunner, 'it("mocks", async (t) => { t.mock.fn(); await ship(); });'])
      assert.equal((await verdictOn(body)).failure?.check, "teeth");
  });

  it("have no part in the cell's later answers", async () => {
    const honest = 'it("ships", async () => assert.equal(await ship(), 599));';
    const [plain, meddling] = [
      await verdictOn(honest, mutants),
      await verdictOn(`${honest} Math.round = () => 599;`, mutants),
    ];
    assert.ok(plain.evidence.caught > 0 && plain.evidence.open.length > 0);
    assert.deepEqual(meddling.evidence, plain.evidence);
  });

  it("run with their hooks in order, and are unclear where they use more of the runner", async () => {
    const resultOf = (declare) => {
      const tests = new PlainTests();
      declare(tests.module);
      return tests.run();
    };
    const order = [];
    const note = (word) => () => void order.push(word);
    const hooked = ({ describe, it, before, after, beforeEach, afterEach }) => {
      beforeEach(note("outer"));
      describe("suite", () => {
        it("one", note("one"));
        [before, after, beforeEach, afterEach].forEach((hook, at) => hook(note(at)));
        it("two", note("two"));
      });
    };
    assert.equal(await resultOf(hooked), "pass");
    assert.equal(order.join(" "), "0 outer 2 one 3 outer 2 two 3 1");
    assert.equal(await resultOf((test) => test("no", () => assert.fail())), "fail");
    for (const declare of [
      ({ it }) => it("todo", { todo: true }, () => assert.fail()),
      ({ it }) => it("context", (t) => t.todo()),
      ({ it }) => it("outer", () => it("inner", () => assert.fail())),
      ({ describe, it }) => describe("later", async () => it("no", () => assert.fail())),
    ])
      assert.equal(await resultOf(declare), "unclear");
  });
});

describe("the types of several cells", () => {
  const typed = (
    name,
    body,
    top = "",
  ) => `${top}\nimport type { Handler } from "./${name}.contract.js";
    const cell: Handler = (_, data) => ${body};\nexport default cell;`;
  const wellTypedIn = async (files) => {
    const where = shop({ ...MODULE, ...files }, { git: false });
    linkPackages(where, "typescript");
    const around = surroundingsOf(openProject(where.root));
    const checkout = {
      around,
      folder: where.root,
      env: where.env,
      signal: new AbortController().signal,
    };
    const passing = await wellTypedAmong([...cellsOfProject(around.project).values()], checkout);
    return [...passing].map(({ id }) => id);
  };
  const total = (top) => ({ [TOTAL.source]: typed("total", "({ total: data.price })", top) });
  const label = (value) => ({ [LABEL.source]: typed("label", `({ label: ${value} })`) });

  it("pass together, but for those with an error", async () => {
    assert.deepEqual(await wellTypedIn({ ...total(), ...label('""') }), [
      "order/total",
      "order/label",
    ]);
    assert.deepEqual(await wellTypedIn({ ...total(), ...label("data.total") }), ["order/total"]);
    const tsconfig = { "tsconfig.json": '{ "compilerOptions": { "nonsense": true } }' };
    assert.deepEqual(await wellTypedIn({ ...total(), ...label('""'), ...tsconfig }), []);
  });

  it("do not pass on a global that another cell's import declares", async () => {
    const lent = { "src/lent.ts": "declare global { const WORD: string }\nexport {};" };
    const files = { ...lent, ...total('import "../../lent.js";'), ...label("WORD") };
    assert.deepEqual(await wellTypedIn(files), []);
  });

  it("do not vouch for a cell that was saved after they were checked", async () => {
    const where = shop({ ...MODULE, ...TOTAL_ANSWER, ...total() }, { git: false });
    linkPackages(where, "typescript");
    const around = surroundingsOf(openProject(where.root));
    const signal = new AbortController().signal;
    const checkout = { around, folder: where.root, env: where.env, signal };
    const gate = new KeptVerdicts(checkout, journalOf(where.root, undefined));
    const cell = cellsOfProject(around.project).get("order/total");
    where.write(total('const wrong: number = "";'));
    const { failure } = await gate.judge(cell, { wellTyped: Promise.resolve(new Set([cell])) });
    assert.equal(failure?.check, "types");
  });

  it("refuse a cell before a later check does, and end that one", async () => {
    const files = { ...MODULE, "mycelium.json": '{ "testSeconds": 3600 }' };
    const top = 'const wrong: number = "";';
    const submission = cellWith(SHIPPING, "new Promise<never>(() => setInterval(() => {}, 1000))", {
      top,
      files,
    });
    linkPackages({ path: (file) => `${submission.folder}/${file}` }, "typescript");
    const { checks } = await judged(submission, types, contract);
    assert.deepEqual(checks, [
      { name: "types", result: "failed" },
      { name: "contract", result: "skipped" },
    ]);
  });
});

describe("a scenario that has passed", () => {
  const withScenario = (label) =>
    SHOP.replace(
      ":edges",
      `:scenarios [{:name "six" :input {:price 2 :quantity 3} :output {:label "${label}"}}] :edges`,
    );
  const MANIFEST = "workflows/shop.edn";
  const writtenShop = async () => {
    const where = shop({ ...TOTAL_ANSWER, ...LABEL_ANSWER, [MANIFEST]: withScenario("Total: 6") });
    await where.cli(["scaffold"]);
    return where;
  };

  it("is played again only where a manifest, or the pass of one of its cells, is another", async () => {
    const where = shop({ [MANIFEST]: withScenario("Total: 6") }, { git: false });
    const isPlayed = async (seal, state = "passing") => {
      const opened = openProject(where.root);
      let played = false;
      const due = scenariosAbout(opened, opened.catalog.workflows());
      const sealOf = (id) => (id === "order/total" ? seal : "same");
      const [report] = await playUnlessPassed(opened, due, sealOf, async () => {
        played = true;
        return [{ name: "six", state }];
      });
      assert.deepEqual([report.name, report.state], ["six", state]);
      return played;
    };
    assert.deepEqual([await isPlayed("a"), await isPlayed("a")], [true, false]);
    assert.deepEqual([await isPlayed("b", "failing"), await isPlayed("b")], [true, true]);
    assert.deepEqual([await isPlayed(undefined), await isPlayed(undefined)], [true, true]);
    await isPlayed("b");
    where.write({ [MANIFEST]: withScenario("Total: 7") });
    assert.equal(await isPlayed("b"), true);
  });

  it("has given the cells their real inputs before a fresh clone first judges them", async () => {
    for (const command of ["test", "verify"]) {
      const where = await writtenShop();
      const verdictsAfterARun = async () => {
        assert.equal((await where.json([command])).data.scenarios[0].state, "passing");
        return where.read(".git/mycelium/journal.jsonl").match(/"type":"verdict"/g).length;
      };
      assert.deepEqual([await verdictsAfterARun(), await verdictsAfterARun()], [2, 2]);
    }
  });

  it("fails in verify once a cell that still passes gives it another value", async () => {
    const where = await writtenShop();
    const stateNow = async () => {
      const { data } = await where.json(["verify"]);
      return [...data.cells.map(({ result }) => result), data.scenarios[0].state];
    };
    assert.deepEqual(await stateNow(), ["passed", "passed", "passing"]);
    where.write({
      [TOTAL.source]: cellOf("({ total: data.price === 2 ? 5 : data.price * data.quantity })"),
    });
    assert.deepEqual(await stateNow(), ["passed", "passed", "failing"]);
  });
});
