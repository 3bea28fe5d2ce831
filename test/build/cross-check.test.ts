import assert from "node:assert/strict";
import { chooseAgents } from "../../src/agents/choose.js";
import { crossCheckIn } from "../../src/build/cross-check/scope.js";
import { Ledger } from "../../src/journal/ledger.js";
import { settingsSchema } from "../../src/project/settings.js";
import { mockAnthropic, say, use } from "../support/mock-anthropic.js";
import { eventually, project } from "../support/project.js";
import { shop, statesIn, TOTAL, TOTAL_ANSWER } from "../support/shop.js";
import { behaviour, code, FEE, plan, scriptedTeam, SMALL, tests } from "../support/team.js";

const POST = `id: post
cells:
  start:
    id: post/fee
    # The doc leaves open what 100 itself pays.
    doc: Postage is 5 up to a total of 100, and free beyond.
    schema:
      input: { total: int }
      output: { fee: int }
edges: { start: end }
`;
const post = (files = {}) => project({ "workflows/post.yaml": POST, ...files });

const TESTS = tests(SMALL, behaviour("A large order is free", 150, 0));
const ABOVE = code("total > 100 ? 0 : 5");
const FROM = code("total >= 100 ? 0 : 5");
const ONCE = ["--attempts", "1"];

/** Each worker takes the next of these scripts. The test says whose turn each must be. */
function workers(...turns) {
  const team = scriptedTeam(...turns);
  const roles = () => team.roles().map((line) => (line.startsWith("second") ? "second" : "first"));
  return { ...team, flags: [...team.plainFlags, ...ONCE], roles };
}

const stateIn = async (where) => (await statesIn(where))["post/fee"];
const inboxOf = async (where) => (await where.json(["inbox"])).data.messages;

describe("the cross-check", function () {
  this.timeout(180_000);

  it("shows the second worker nothing of the first, and merges only the first's code", async () => {
    const where = post();
    const look = `grep -r "first's own" .. > "$NOTES/found"; git log --all -p >> "$NOTES/found"
      cp $MYCELIUM_CELL_FILE "$NOTES/start"`;
    const agent = workers(
      `${ABOVE}${TESTS}echo "// the first's own" >> $MYCELIUM_CELL_FILE; mycelium note "the first's own"`,
      `${look}\n${code("total <= 100 ? 5 : 0")}mycelium test; echo $? > "$NOTES/tested"`,
    );
    const { status, stderr } = await where.cli(["work", "--cross-check", ...agent.flags]);
    assert.equal(status, 0);
    assert.match(stderr, /The cross-check is on: a second worker, command, writes each cell/);
    assert.deepEqual(agent.roles(), ["first", "second"]);
    assert.deepEqual([agent.note("found"), agent.note("tested")], ["", "0"]);
    assert.match(agent.note("start"), /is not written yet/);
    assert.match(agent.brief(2), /Postage is 5[^]*write no tests/);
    assert.doesNotMatch(agent.brief(2), /first's own|fee\.test\.ts/);
    assert.match(where.git("show", `mycelium/post:${FEE.source}`), /first's own/);
    assert.match(where.read(".git/mycelium/journal.jsonl"), /"type":"agreed".*"changes":\["/);
  });

  it("gives each one more turn with the input alone, which is no attempt", async () => {
    const where = post();
    const agent = workers(FROM + TESTS, ABOVE, ":", ABOVE);
    const { data } = await where.json(["work", "--cross-check", ...agent.flags]);
    assert.deepEqual([data.cells[0].state, data.cells[0].attempts], ["passing", 1]);
    assert.deepEqual(agent.roles(), ["first", "second", "second", "first"]);
    for (const turn of [3, 4]) {
      const [told] = /## Another reading differs[^]*?\n## /.exec(agent.brief(turn));
      assert.match(told, /total"?: 100/);
      assert.doesNotMatch(told, /fee/);
    }
    assert.match(where.git("show", `mycelium/post:${FEE.source}`), /total > 100/);
  });

  for (const place of [[], ["--in-place"]]) {
    it(`asks once where they still differ, and nothing passes the cell until then ${place}`, async () => {
      const where = post();
      const agent = workers(FROM + TESTS, ABOVE, ":", ":", ABOVE);
      const work = (...more) => where.json(["work", ...place, ...more, ...agent.flags]);
      assert.equal((await work("--cross-check")).status, 1);
      await work("--no-cross-check");
      await where.json(["test"]);
      await where.json(["land"]);
      assert.equal((await where.json(["approve", "post/fee"])).error.code, "not-waiting");
      assert.equal(await stateIn(where), "pending");
      assert.equal(agent.roles().length, 4);

      const [{ id, text }, ...others] = await inboxOf(where);
      assert.deepEqual(others, []);
      assert.match(
        text,
        /total"?: 100.*\nthe first returns \{"fee":0\}\nthe second returns \{"fee":5\}/,
      );
      assert.equal((await where.json(["answer", id, '{ "fee": "five" }'])).status, 2);
      await where.json(["answer", id, ...(place.length > 0 ? ["5"] : ["--values", "second"])]);
      assert.match(where.read("workflows/post.yaml"), /leaves open[^]*total: 100[^]*fee: 5/);
      assert.equal(await stateIn(where), "pending");

      assert.equal((await work(...(place.length > 0 ? [] : ["--commit"]))).status, 0);
      assert.deepEqual(agent.roles().slice(4), ["first"]);
      assert.equal(await stateIn(where), "passing");
    });
  }

  it("pays no first worker again where its answer is chosen", async () => {
    const where = post();
    const agent = workers(ABOVE + TESTS, FROM, ":", ":", ABOVE);
    await where.json(["work", "--cross-check", ...agent.flags]);
    await where.json(["answer", (await inboxOf(where))[0].id, "first"]);
    assert.equal((await where.json(["work", "--commit", ...agent.flags])).status, 0);
    assert.deepEqual(agent.roles().slice(4), ["second"]);
  });

  it("tells both in words what no example can say, and asks that only once", async () => {
    const where = post({
      "workflows/post.yaml": POST.replace("    schema:", "    on-error: error\n    schema:"),
    });
    const throws = code("total === 100 ? null.fee : total > 100 ? 0 : 5");
    const agent = workers(throws + TESTS, ABOVE, ":", ":", ":", ":");
    await where.json(["work", "--cross-check", ...agent.flags]);
    const [{ id, text }] = await inboxOf(where);
    assert.match(text, /the first throws/);
    assert.match(
      (await where.json(["answer", id, "first"])).data.message,
      /No example can say that/,
    );
    const [cell] = (await where.json(["work", ...agent.flags])).data.cells;
    assert.match(agent.brief(5), /the first throws[^]*The answer:\n\n> first/);
    assert.match(cell.warnings.join(), /you chose the first's answer/);
  });

  it("waits for a second worker that cannot work, and warns of one that fails", async () => {
    const where = post();
    const agent = workers(ABOVE + TESTS, "echo no credit; exit 75", "exit 1");
    const [waiting] = (await where.json(["work", "--cross-check", ...agent.flags])).data.cells;
    assert.equal(waiting.state, "pending");
    assert.match(waiting.message, /second worker cannot work.*no credit/);

    const [merged] = (await where.json(["work", ...agent.flags])).data.cells;
    assert.deepEqual([merged.state, agent.roles()], ["passing", ["first", "second", "second"]]);
    assert.match(merged.warnings.join(), /not cross-checked.*not written yet.*status 1/);
    assert.match((await where.cli(["status"])).stdout, /Warning: It is not cross-checked/);
    assert.doesNotMatch(where.read(".git/mycelium/journal.jsonl"), /"type":"agreed"/);
  });

  it("is taken up again after a launcher dies in it, even in place and without the flag", async () => {
    const where = post();
    const agent = workers(FROM + TESTS, 'touch "$NOTES/hangs"; sleep 100', ABOVE, ":", ":");
    const launcher = where.start(["work", "--in-place", "--cross-check", ...agent.flags]);
    await eventually(() => agent.note("hangs") !== undefined, "the second worker", 120_000);
    launcher.child.kill("SIGKILL");
    await launcher.ended;
    await where.json(["test"]);
    assert.equal(await stateIn(where), "pending");
    await where.json(["work", "--in-place", ...agent.flags]);
    assert.deepEqual(agent.roles(), ["first", "second", "second", "second", "first"]);

    await where.json(["answer", (await inboxOf(where))[0].id, "--decline"]);
    const [cell] = (await where.json(["work", "--in-place", ...agent.flags])).data.cells;
    assert.equal(cell.state, "passing");
    assert.match(cell.warnings.join(), /you left that open/);
  });

  it("is on for a model, with another if one is set, and within the cell's limits", async () => {
    const where = shop({ "mycelium.json": '{ "crossCheck": { "model": "claude-haiku-5-5" } }' });
    const writes = Object.entries(TOTAL_ANSWER).map(([path, content]) => [
      "write_file",
      { path, content },
    ]);
    const { env, requests } = await mockAnthropic(({ messages }) =>
      messages.length > 1 ? say("Done.") : use(...writes),
    );
    const work = ["work", "order/total", "--cell-turns", "2"];
    const { stdout, stderr } = await where.cli(work, { env });
    assert.match(
      stderr,
      /second worker, builtin \(claude-haiku-5-5\), writes each cell that has open points/,
    );
    assert.match(stdout, /second worker cannot work\. The cell's limit of 2 turns is spent/);

    const [cell] = (await where.json(work, { env })).data.cells;
    assert.deepEqual([cell.state, cell.usage.map(({ turns }) => turns)], ["passing", [2]]);
    assert.deepEqual(
      requests.slice(2).map(({ model }) => model),
      ["claude-haiku-5-5", "claude-haiku-5-5"],
    );
    assert.ok(JSON.stringify(requests[3]).includes(`You may write only ${TOTAL.source}.`));
    assert.equal((await where.json(["status"])).data.usage.turns, 4);
  });

  it("gives a test-first team's turn to its architect", async () => {
    const where = post();
    const EDGE = behaviour("100 itself pays", 100, 5);
    const team = scriptedTeam(
      ...[plan(SMALL), TESTS, FROM, ":", ABOVE, ":"],
      ...[plan(EDGE), tests(SMALL, behaviour("A large order is free", 150, 0), EDGE), ABOVE, ":"],
    );
    const { status } = await where.json(["work", "--cross-check", ...team.flags]);
    assert.equal(status, 0);
    assert.deepEqual(team.roles().slice(4, 8), ["second 1", "second 1", "architect 1", "tester 1"]);
    assert.match(team.brief(7), /Another reading differs/);
  });
});

describe("who gets a second worker", () => {
  const COMMAND = { agentCommand: "first" };
  const cases = [
    [{ model: "big" }, {}, "open-points builtin big"],
    [{ model: "big" }, { crossCheck: true }, "always builtin big"],
    [{ model: "big" }, { crossCheckWith: "builtin:small" }, "open-points builtin small"],
    [{ crossCheck: true }, { crossCheck: false }, undefined],
    [{ crossCheck: true, perCell: { "pay/*": { crossCheck: false } } }, {}, undefined],
    [{ crossCheck: false, model: "big" }, { crossCheck: true }, "always builtin big"],
    [COMMAND, {}, undefined],
    [{ ...COMMAND, crossCheck: { model: "big" } }, {}, undefined],
    [{ ...COMMAND, crossCheck: true }, {}, "always command"],
    [{ ...COMMAND, crossCheck: { agent: "builtin", model: "big" } }, {}, "always builtin big"],
    [{ agent: "me" }, {}, undefined],
    [{ agent: "me" }, { crossCheck: true, crossCheckWith: "me" }, "always me"],
  ];
  for (const [written, flags, expected] of cases) {
    it(`${JSON.stringify(written)} with ${JSON.stringify(flags)}: ${expected ?? "nobody"}`, () => {
      const settings = settingsSchema.parse(written);
      const context = {
        project: { settings },
        journal: { read: () => new Ledger() },
        cells: new Map(),
      };
      const scopeOf = crossCheckIn(context, flags);
      const [first, second] = chooseAgents(["pay/refund"], {
        ...{ settings, flags, env: { ANTHROPIC_API_KEY: "dummy" }, attempts: 1 },
        wantsSecond: (cell, agent) => scopeOf(cell, agent) !== undefined,
      }).get("pay/refund");
      const chosen = second && [scopeOf("pay/refund", first), second.name, second.model];
      assert.equal(chosen?.join(" ").trim(), expected);
    });
  }
});
