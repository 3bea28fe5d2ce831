import assert from "node:assert/strict";
import { exampleOfNo, exampleOfYes } from "../../src/build/open-points/example.js";
import { codeDigestOf } from "../../src/gate/verification.js";
import { Journal } from "../../src/journal/journal.js";
import { cellsOfProject } from "../../src/project/cells.js";
import { openProject } from "../../src/project/project.js";
import { describeVouching } from "../../src/status/vouching-words.js";
import { outcomeOf } from "../support/in-process.js";
import { connect } from "../support/mcp.js";
import {
  CODE,
  MANIFEST,
  POST,
  postalAgent,
  postOffice,
  RESERVE,
  SHIPPING,
  shippingWith,
} from "../support/post-office.js";
import { project } from "../support/project.js";
import { statesIn } from "../support/shop.js";
import { startInTerminal } from "../support/terminal.js";

const CONTRACT = "src/cells/order/shipping.contract.ts";
const SOURCE = "src/cells/order/shipping.ts";
const BUNDLE = "src/workflows.bundle.ts";
const JOURNAL = ".git/mycelium/journal.jsonl";

const evidence = (where, input) => outcomeOf(where, "evidence", input);
const cellIn = async (where, target) => (await evidence(where, { target })).data.cells[0];
const statusOf = async (where, id = SHIPPING) =>
  (await outcomeOf(where, "status")).data.workflows[0].cells.find((cell) => cell.id === id);
const atTheBound = ({ open }) => open.find(({ input }) => input.subtotal === 10000);
const pastTheBound = ({ open }) => open.find(({ input }) => input.subtotal > 10000);
const reserved = ({ open }) => open.find(({ transition }) => transition === "reserved");
/** With its journal and its branches. */
const copyOf = (where) => project({}, { from: where.root, git: false });

async function assertNoStaleContract(where) {
  const { files } = (await outcomeOf(where, "scaffold")).data;
  assert.deepEqual(
    files.filter(({ role, action }) => role === "contract" && action !== "kept"),
    [],
  );
}

describe("the open points of cells on the user's branch", () => {
  let start, first, shipping, reserve;
  before(async () => {
    start = postOffice(CODE);
    await outcomeOf(start, "scaffold");
    await outcomeOf(start, "bundle");
    start.commit();
    first = await start.json(["evidence"]);
    [shipping, reserve] = first.data.cells;
    assert.equal(first.ok, true, JSON.stringify(first));
  });

  it("are listed with their counts, and no file changes", async () => {
    assert.equal(start.git("status", "--porcelain"), "");
    assert.ok(shipping.caught > 0 && shipping.caught < shipping.mutants);
    assert.deepEqual(atTheBound(shipping).output, { shipping: 500, total: 10500 });
    const { stdout, stderr } = await start.cli(["evidence"]);
    assert.match(stdout, /✓ order\/shipping +\d+% vouched for by examples.*; \d open points/);
    assert.match(stdout, /Given +subtotal +10000\n +Gives +shipping +500\n +total +10500/);
    assert.match(stdout, /writes +db\.setStock\("mug", 9\)/);
    assert.match(stderr, /^Next: mycelium evidence --yes e\w{6} /);
  });

  it("are counted by status, whose advice leads to them", async () => {
    const { mutants, caught, by, open } = shipping;
    assert.deepEqual((await statusOf(start)).evidence, {
      mutants,
      caught,
      by,
      agreed: 0,
      open: open.length,
    });
    const { stdout, stderr } = await start.cli(["status"]);
    assert.match(stdout, /order\/shipping +passing +verified; \d+% vouched for by examples/);
    assert.match(stderr, /Next: mycelium evidence {2}\(asks about \d open points/);
  });

  it("take a Yes as an example, after which the cell passes, here and in a clone", async () => {
    const where = copyOf(start);
    const [point, withWrites] = [pastTheBound(shipping), reserved(reserve)];
    const { data, next } = await evidence(where, { yes: [point.id, withWrites.id] });
    const { subtotal } = point.input;
    assert.ok(
      where.read(MANIFEST).includes(`# the usual case
        output: { shipping: 500, total: 2500 }
      - input: { subtotal: ${subtotal}, sku: "mug" }
        output: { shipping: 0, total: ${subtotal} }`),
    );
    assert.match(
      where.read(MANIFEST),
      /transition: "reserved"\n +output: \{ left: 9 \}\n +calls: \[\{ db.setStock: \["mug", 9\] \}\]/,
    );
    assert.deepEqual(data.answers.uncommitted.slice(0, 3), [MANIFEST, CONTRACT, BUNDLE]);
    assert.match(next[0].command, /^git add -- workflows\/post.yaml /);
    assert.ok(where.read(BUNDLE).includes(JSON.stringify(where.read(MANIFEST))));

    const [after] = data.cells;
    const others = shipping.open.filter((one) => one !== point);
    assert.deepEqual(
      after.open.map(({ id }) => id),
      others.map(({ id }) => id),
    );
    assert.equal(after.caught, shipping.caught + point.changes.length);
    assert.deepEqual(await statesIn(where), { [SHIPPING]: "passing", [RESERVE]: "passing" });
    await assertNoStaleContract(where);

    where.commit();
    const clone = project({}, { git: false });
    clone.git("clone", where.root, ".");
    assert.equal((await statusOf(clone)).reason, "written, not verified yet");
    const tested = await clone.json(["test"]);
    assert.equal(tested.ok, true);
    const { mutants, caught, open } = tested.data.cells[0].evidence;
    assert.deepEqual([mutants, caught, open], [after.mutants, after.caught, after.open.length]);
    assert.equal(tested.next[0].command, "mycelium evidence");
  });

  it("take no answer once the code or the contract has changed", async () => {
    const { id } = atTheBound(shipping);
    for (const files of [
      shippingWith(">="),
      { [MANIFEST]: POST.replace("500 cents", "600 cents") },
    ]) {
      const where = copyOf(start);
      where.write(files);
      const manifest = where.read(MANIFEST);
      assert.match((await evidence(where, { yes: [id] })).error.message, /is no open point/);
      assert.equal(where.read(MANIFEST), manifest);
      assert.equal((await statusOf(where)).state, "pending");
    }
  });

  it("refuse a right value that the contract does not allow, and name the cause", async () => {
    const [no, other] = [atTheBound(shipping).id, reserved(reserve).id];
    for (const [input, cause] of [
      [{ no }, /--output, --transition or --calls/],
      [{ no, output: "shipping=0" }, /a JSON object/],
      [{ no, output: '{"shipping": 500}' }, /what the cell does now/],
      [{ no, output: '{"shipping": -1}' }, /shipping must be int & Min<0>, and -1 is not/],
      [{ no, output: '{"postage": 0}' }, /no key "postage". It has shipping, total/],
      [{ no: other, transition: "gone" }, /no outcome "gone". It has reserved, sold-out/],
      [{ no: other, transition: "sold-out", output: '{"left": 0}' }, /no key "left"/],
      [{ no: other, calls: '{"db.setStock": 1}' }, /as a list/],
      [{ no: other, calls: '[{"mail.send": []}]' }, /no resource that the cell requires: db/],
    ]) {
      assert.match((await evidence(start, input)).error.message, cause);
    }
    const worker = { ...start, env: { ...start.env, MYCELIUM_CELL: SHIPPING } };
    assert.match((await evidence(worker, { yes: [no] })).error.message, /worker cannot vouch/);
    assert.equal(start.git("status", "--porcelain"), "");
  });

  it("keep a No where no worker can start", async () => {
    const where = copyOf(start);
    const args = ["--no", reserved(reserve).id, "--transition", "sold-out", "--calls", "[]"];
    const { warnings, next } = await where.json(["evidence", ...args]);
    assert.match(warnings[0], /^no worker was started/);
    assert.equal(next[0].command, "mycelium work order/reserve --commit");
    assert.match(
      where.read(MANIFEST),
      /- input: \{ sku: "mug" \}\n +transition: "sold-out"\n +calls: \[\]/,
    );
    assert.equal((await statusOf(where, RESERVE)).reason, "its contract changed");
  });

  it("come last where two workers agreed", async () => {
    const where = copyOf(start);
    const [point] = shipping.open;
    const code = codeDigestOf(cellsOfProject(openProject(where.root)).get(SHIPPING), where.read);
    new Journal(where.path(JOURNAL)).append({
      type: "agreed",
      cell: SHIPPING,
      code,
      changes: point.changes,
    });
    const { stdout } = await where.cli(["evidence"]);
    assert.match(stdout, /; \d+% agreed by two workers; /);
    assert.equal(
      stdout.match(/^e\w{6}: .*/gm).at(-1),
      `${point.id}: ${SHIPPING} (agreed by two workers)`,
    );
  });

  it("have no figure where the verdict has none", async () => {
    const where = copyOf(start);
    const events = where
      .read(JOURNAL)
      .split("\n")
      .filter(Boolean)
      .map((line) => JSON.parse(line));
    where.write({
      [JOURNAL]: events
        .map((event) => `${JSON.stringify({ ...event, evidence: undefined })}\n`)
        .join(""),
    });
    const status = await statusOf(where);
    assert.deepEqual([status.state, status.evidence], ["passing", undefined]);
    assert.equal(describeVouching(status), "evidence not measured yet");
  });

  it("take one key each in a terminal, and a No starts a worker", async () => {
    const where = copyOf(start);
    const agent = postalAgent(shippingWith(">="));
    const terminal = startInTerminal(where, ["evidence", ...agent.flags]);
    const points = [...shipping.open, ...reserve.open];
    const bound = points.indexOf(atTheBound(shipping));
    const prompted = (at) =>
      terminal.shows(new RegExp(`${at + 1} of ${points.length}: [^]*uit: $`));
    for (let at = 0; at < bound; at++) await prompted(at).then(() => terminal.type("y"));
    await prompted(bound);
    for (const [keys, reply] of [
      ["n", /Which is wrong\? \[1\] shipping, \[2\] total: $/],
      ["1", /The right shipping: 500$/],
      ["\x15-1\r", /shipping must be int & Min<0>[^]*total: $/],
      ["1", /The right shipping: -1$/],
      ["\x150\r", /Saved\.[^]*order\/reserve[^]*uit: $/],
      ["s", /uit: s[^]*uit: $/],
    ]) {
      terminal.type(keys);
      await terminal.shows(reply);
    }
    terminal.type("q");
    assert.equal(await terminal.ended, 0, terminal.written());
    assert.match(
      where.read(MANIFEST),
      /subtotal: 10000, sku: "mug" \}\n +output: \{ shipping: 0 \}/,
    );
    assert.equal(where.read(MANIFEST).match(/- input/g).length, 2 + bound);
    assert.deepEqual(agent.calls(), [`${SHIPPING} 1`]);
    assert.match(where.git("show", `mycelium/post:${SOURCE}`), />= 10000/);
    assert.deepEqual((await cellIn(where, RESERVE)).open, reserve.open);
  });

  it("are answered by id over MCP, where the tool says whose answer it is", async () => {
    const where = copyOf(start);
    const { client, call, close } = await connect(where);
    try {
      const { tools } = await client.listTools();
      assert.match(tools.find(({ name }) => name === "evidence").description, /the user's to give/);
      const [one, other] = (await call("evidence", { target: SHIPPING })).data.cells[0].open;
      for (const { id } of [other, one]) {
        assert.equal((await call("evidence", { yes: [id] })).data.answers.confirmed, 1);
      }
      assert.equal((await call("evidence", { yes: [one.id] })).error.code, "not-waiting");
      assert.equal((await statusOf(where)).state, "passing");
    } finally {
      await close();
    }
  });
});

describe("a Yes to work that is not on the user's branch", () => {
  const sayYes = async (where) => {
    const { data } = await evidence(where, {
      yes: [pastTheBound(await cellIn(where, SHIPPING)).id],
    });
    return data.answers.uncommitted;
  };

  it("leaves it ready to land, with no worker and no stale contract file", async () => {
    const [built, agent] = [postOffice(), postalAgent()];
    const { stdout } = await built.cli(["work", SHIPPING, ...agent.flags]);
    assert.match(stdout, /merged into mycelium\/post\.\n +\d+% vouched for by examples/);
    assert.deepEqual(await sayYes(built), [MANIFEST]);
    assert.equal((await statusOf(built)).awaitsLanding, true);
    built.commit();

    const worked = copyOf(built);
    await worked.cli(["work", SHIPPING, ...agent.flags]);
    assert.deepEqual(agent.calls(), [`${SHIPPING} 1`]);
    const landed = await built.cli(["land"]);
    assert.match(
      landed.stdout,
      /Landed mycelium\/post: order\/shipping\n +order\/shipping +\d+% vouched for/,
    );
    assert.equal(worked.git("show", `mycelium/post:${CONTRACT}`), built.read(CONTRACT).trim());
    const { files } = (await outcomeOf(built, "scaffold", { target: SHIPPING })).data;
    assert.equal(files.find(({ file }) => file === CONTRACT).action, "kept");
  });

  it("leaves it waiting for approval, where it was held", async () => {
    const [where, agent] = [postOffice(), postalAgent()];
    await outcomeOf(where, "scaffold");
    await where.cli(["work", SHIPPING, "--commit", "--review", ...agent.flags]);
    const { evidence: before } = await statusOf(where);
    assert.deepEqual(await sayYes(where), [MANIFEST, CONTRACT]);
    const { awaitsApproval, evidence: after } = await statusOf(where);
    assert.deepEqual([awaitsApproval, after.open], [true, before.open - 1]);
    where.commit();
    assert.equal((await where.json(["approve", SHIPPING])).data.cells[0].state, "passing");
    assert.equal((await where.cli(["land"])).status, 0);
    assert.deepEqual(agent.calls(), [`${SHIPPING} 1`]);
    await assertNoStaleContract(where);
  });

  it("leaves it passing in place, where a No has it corrected too, with no commit", async () => {
    const where = postOffice();
    await where.cli(["work", SHIPPING, "--in-place", ...postalAgent().flags]);
    assert.deepEqual(await sayYes(where), [MANIFEST, CONTRACT]);
    assert.equal((await statusOf(where)).state, "passing");
    const { id } = atTheBound(await cellIn(where, SHIPPING));
    const { flags } = postalAgent(shippingWith(">="));
    const { data } = await where.json([
      "evidence",
      "--no",
      id,
      "--output",
      '{"shipping":0}',
      ...flags,
    ]);
    assert.equal(data.launch.cells[0].state, "passing");
    assert.match(where.read(SOURCE), />= 10000/);
    assert.equal(where.git("rev-list", "--count", "--all"), "1");
  });
});

describe("the example that an answer comes to", () => {
  const asked = () => {
    const manifest = `id: pay
cells:
  start:
    id: pay/split
    doc: Splits the total between a card and a gift card.
    schema:
      input: { total: int }
      output: { card: int, gift: int, id: string }
    ensures: [output.card + output.gift === input.total]
dispatches: { start: { large: data.card > 5 } }
edges: { start: { large: end, default: end } }`;
    const { root } = project({ "workflows/pay.yaml": manifest }, { git: false });
    const cell = cellsOfProject(openProject(root)).get("pay/split");
    const output = { card: 7, gift: 3, id: "a1" };
    const contract = cell.contracts[0].digest;
    return [cell, { input: { total: 10 }, output, varying: ["id"], transition: "large", contract }];
  };

  it("leaves out what varies", () => {
    assert.deepEqual(exampleOfYes(...asked()).output, { card: 7, gift: 3 });
    assert.throws(
      () => exampleOfNo(...asked(), { output: { id: "b" } }),
      /differs from call to call/,
    );
  });

  it("keeps to the rules, and takes the outcome that the right value leads to", () => {
    assert.throws(
      () => exampleOfNo(...asked(), { output: { card: 4 } }),
      /rule .*output\.card \+ output\.gift/,
    );
    assert.equal(exampleOfNo(...asked(), { output: { card: 4, gift: 6 } }).transition, "default");
  });
});
