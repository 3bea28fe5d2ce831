import assert from "node:assert/strict";
import { receivedInputsOf } from "../../src/gate/inputs/received.js";
import { runScenarios } from "../../src/gate/scenarios/run.js";
import { openProject } from "../../src/project/project.js";
import { scenariosAbout } from "../../src/project/scenarios.js";
import { surroundingsOf } from "../../src/project/surroundings.js";
import { FIND, KEEP, MANIFESTS, priceAt, RESOURCES } from "../support/bakery.js";
import { project } from "../support/project.js";
import { cellOf, scriptedAgent } from "../support/shop.js";

const ODD = `id: odd
schema:
  input: { what: string, pin: Secret<string> }
  output: { per-transition: { big: { size: int }, small: {} } }
cells:
  start:
    id: odd/act
    requires: [db, mail]
    schema:
      input: { what: string, pin: Secret<string> }
      output: { sizes: "int[]" }
  double:
    id: odd/double
    each: { of: sizes, as: size, into: doubled, pick: twice }
    schema: { input: { size: int }, output: { twice: int } }
  sum:
    id: odd/sum
    schema: { input: { doubled: "int[]" }, output: { size: int } }
edges: { start: double, double: sum, sum: { big: end/big, default: end/small } }
dispatches: { sum: { big: data.size > 5 } }
samples:
  plain: { what: nothing, pin: hunter2-hunter2 }
scenarios:
  - { name: exit, input: { $copy: plain }, exit: small }
  - { name: item, input: { $copy: plain }, output: { doubled: [2, 5, 6] } }
  - { name: throw, input: { $copy: plain, what: throw } }
  - { name: quit, input: { $copy: plain, what: quit } }
  - { name: mail, input: { $copy: plain, what: mail }, status: failed, at: start }
  - name: borrowed
    input: { $copy: plain }
    then: [{ workflow: refund, input: { order-id: { $result: pin } }, status: halted, output: { order-id: A-1 } }]
  - { name: foreseen, input: { $copy: plain, what: throw }, at: start, error: No good }
`;

const ODD_CELLS = {
  "src/cells/odd/act.ts": `export default ({ mail }, { what, pin }) => {
  if (what === "throw") throw new Error("No good: " + pin);
  if (what === "quit") process.exit(console.log("Gone with " + pin));
  if (what === "mail") mail.send();
  return { sizes: [1, 2, 3] };
};`,
  "src/cells/odd/double.ts": cellOf("({ twice: data.size * 2 })"),
  "src/cells/odd/sum.ts": cellOf("({ size: data.doubled.reduce((a, b) => a + b) })"),
};

// The items have a key `fee` of their own, and take different ways. One of those has a helper.
const NESTED = {
  "contracts/half.yaml": `- { id: nest/half, impl: src/half.ts#half, args: [n], returns: half, schema: { input: { n: int }, output: { half: number } } }`,
  "workflows/item.yaml": `id: item
schema: { input: { n: int }, output: { fee: number } }
cells:
  start: { id: item/sort, schema: { input: { n: int }, output: { large: boolean } } }
  high: { id: item/high, uses: [nest/half], schema: { input: { n: int }, output: { fee: number } } }
  low: { id: item/low, schema: { output: { fee: number } } }
edges: { start: { high: high, default: low }, high: end, low: end }
dispatches: { start: { high: data.large } }
`,
  "workflows/nest.yaml": `id: nest
cells:
  start: { id: nest/fee, schema: { output: { fee: int } } }
  list: { id: nest/list, schema: { output: { ns: "int[]" } } }
  all: { id: item, each: { of: ns, as: n, into: fees, pick: fee } }
pipeline: [start, list, all]
scenarios:
  - { name: outer, output: { fee: 2 } }
  - { name: inner, output: { fees: [5, 0] } }
  - { name: helped, output: { fees: [4, 0] } }
`,
  "src/half.ts": "export const half = (n) => n / 2;",
  "src/cells/nest/fee.ts": cellOf("({ fee: 1 })"),
  "src/cells/nest/list.ts": cellOf("({ ns: [8, 1] })"),
  "src/cells/item/sort.ts": cellOf("({ large: data.n > 5 })"),
  "src/cells/item/high.ts": `import { half } from "../../half.js";\n${cellOf("({ fee: half(data.n) })")}`,
  "src/cells/item/low.ts": cellOf("({ fee: 0 })"),
};

describe("scenarios", () => {
  let opened;
  let reports;
  const idsOf = (name) => reports[name].suspects.map(({ id }) => id);

  before(async () => {
    const files = { ...MANIFESTS, ...RESOURCES, ...priceAt(250), ...KEEP, ...FIND, ...ODD_CELLS };
    const late =
      "{ id: late, cells: { start: { id: late/one, schema: {} } }, edges: { start: end }, scenarios: [{ name: unwritten, status: failed, at: start }] }";
    const { root, env } = project(
      { ...files, ...NESTED, "workflows/odd.yaml": ODD, "workflows/late.yaml": late },
      { git: false },
    );
    opened = openProject(root);
    const checkout = {
      around: surroundingsOf(opened),
      folder: root,
      env,
      signal: new AbortController().signal,
    };
    const all = await runScenarios(scenariosAbout(opened, opened.catalog.workflows()), checkout, {
      notPassing: new Set(),
    });
    reports = Object.fromEntries(all.map((report) => [report.name, report]));
  });

  it("keep a secret that a later workflow takes under a plain key", () => {
    assert.match(reports.borrowed.message, /order-id must be "A-1"/);
    assert.doesNotMatch(JSON.stringify(reports.borrowed), /hunter2/);
  });

  it("keep an item's keys apart from the workflow's, and name every item's writers, their helpers and then the forks", () => {
    assert.equal(reports.helped.state, "passing");
    assert.equal(idsOf("outer")[0], "nest/fee");
    assert.deepEqual(idsOf("inner"), [
      "item/low",
      "item/high",
      "nest/half",
      "nest/list",
      "item/sort",
    ]);
  });

  it("pass where a failure is foreseen", () => {
    assert.deepEqual(
      [reports.foreseen.state, reports["no loaf is refused"].state],
      ["passing", "passing"],
    );
  });

  it("name the cells behind a wrong value, from the last writer back", () => {
    const { message, line, suspects } = reports["two loaves"];
    assert.deepEqual([message, line], ["due must be 600, but is 500.", 20]);
    assert.deepEqual(
      suspects.map(({ id, calls }) => [id, calls]),
      [
        ["order/keep", [{ given: '{"total":500}', gave: '{"order-id":"A-1","due":500}' }]],
        ["order/price", [{ given: '{"loaves":2}', gave: '{"total":500}' }]],
      ],
    );
  });

  it("follow a value through a resume, and into the earlier run that left it in a fake", () => {
    assert.match(
      reports["order, then refund"].message,
      /step 3, the resume of refund: amount must be 600, but is 500/,
    );
    assert.deepEqual(idsOf("order, then refund"), ["refund/find", "order/keep", "order/price"]);
  });

  it("trace a wrong exit to the fork, and a wrong item to its own call", () => {
    assert.match(
      reports.exit.message,
      /must complete by the exit small, but completes by the exit big/,
    );
    assert.deepEqual(idsOf("exit"), ["odd/sum", "odd/double", "odd/act"]);
    assert.equal(reports.item.message, "doubled[1] must be 5, but is 4.");
    assert.deepEqual(idsOf("item"), ["odd/double", "odd/act"]);
    assert.equal(reports.item.suspects[0].calls[0].given, '{"size":2}');
  });

  it("blame a cell that throws, and tell no secret", () => {
    assert.equal(reports.throw.culprit, "odd/act");
    assert.doesNotMatch(JSON.stringify([reports, receivedInputsOf(opened, "odd/act")]), /hunter2/);
  });

  it("do not take a missing cell, a missing fake or an exit for the failure that was foreseen", () => {
    const { unwritten, mail, quit } = reports;
    assert.deepEqual([unwritten.state, mail.state, quit.state], ["waiting", "failing", "failing"]);
    assert.match(unwritten.message, /late\/one, which is not written yet/);
    assert.match(mail.message, /the resource mail, which has no fake/);
    assert.match(quit.message, /ended the process/);
  });

  it("give the gate what each cell received", () => {
    assert.deepEqual(receivedInputsOf(opened, "order/keep"), [{ total: 500 }]);
  });
});

describe("a scenario with a wrong value", () => {
  it("stops the landing, until its cells were handed to workers", async () => {
    const where = project(RESOURCES);
    where.write(MANIFESTS);
    const wrong = scriptedAgent("answer", { ...priceAt(250), ...KEEP, ...FIND });
    const built = await where.json(["work", "order", "--commit", ...wrong.flags]);
    const states = ({ data }) => data.scenarios.map(({ state }) => state);
    assert.deepEqual([built.status, states(built)], [1, ["failing", "passing", "waiting"]]);
    assert.deepEqual(wrong.calls(), ["order/keep 1", "order/price 1"]);
    assert.equal(built.next[0].command, "mycelium work order --scenario 'two loaves'");
    assert.equal(where.git("status", "--porcelain"), "");
    assert.match(
      (await where.cli(["land", "order"])).stderr,
      /Nothing was landed[^]*due must be 600/,
    );

    const right = scriptedAgent("answer", { ...priceAt(300), ...KEEP });
    const mended = await where.json(["work", "order", "--scenario", "two loaves", ...right.flags]);
    assert.deepEqual([mended.status, states(mended)], [0, ["passing", "passing", "waiting"]]);
    assert.deepEqual(right.calls(), ["order/keep 1", "order/price 1"]);
    assert.match(
      right.note("brief-1"),
      /wants "due" to be 600, and got 500[^]*{"loaves":2}[^]*{"total":500}/,
    );
    assert.doesNotMatch(right.note("brief-1"), /order\/keep/);
    const landed = await where.cli(["land", "order"]);
    assert.match(landed.stderr, /"order, then refund" cannot run yet/);
    assert.equal(landed.status, 0);

    where.write({
      "workflows/order.yaml": MANIFESTS["workflows/order.yaml"].replace("due: 600", "due: 601"),
    });
    const [order] = (await where.json(["status", "order"])).data.workflows;
    assert.deepEqual(
      [...order.cells, ...order.scenarios].map(({ state }) => state),
      ["passing", "passing", "pending", "passing"],
    );
    const { findings } = await where.json(["verify"]);
    const codes = findings.map(({ code }) => code).filter((code) => code.endsWith("scenario"));
    assert.deepEqual(codes.sort(), ["failing-scenario", "waiting-scenario"]);
    assert.deepEqual((await where.json(["diff"])).data.scenarios, [
      { workflow: "order", name: "two loaves", change: "changed" },
    ]);
  }).timeout(300_000);
});
