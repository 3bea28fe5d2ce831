import assert from "node:assert/strict";
import { mkdirSync, symlinkSync } from "node:fs";
import { Journal } from "../../src/journal/journal.js";
import { leaveNote } from "../../src/journal/messages.js";
import { REPOSITORY } from "../support/project.js";
import {
  cellOf,
  scriptedAgent,
  shop,
  SHOP,
  statesIn,
  testOf,
  TOTAL,
  TOTAL_ANSWER,
} from "../support/shop.js";
import { code, plan, post, POST, scriptedTeam, SMALL, tests } from "../support/team.js";

const ONCE = ["order/total", "--attempts", "1"];
const DOUBLED = SHOP.replace("by the quantity.", "by the quantity, and doubles it.");

async function staleShop() {
  const where = shop(TOTAL_ANSWER);
  await where.json(["test", "order/total"]);
  where.commit({ "workflows/shop.edn": DOUBLED });
  return where;
}

async function cellAfter(where, args, script) {
  const { data } = await where.json([...args, ...scriptedAgent(script).flags]);
  return data.cells[0];
}

describe("code that is asked to change", function () {
  this.timeout(120_000);

  for (const place of [[], ["--in-place"]]) {
    it(`stays stale until a worker ends well, and changes it or says why not ${place}`, async () => {
      const where = await staleShop();
      const work = (script) => cellAfter(where, ["work", ...ONCE, ...place], script);
      const crashed = await work("echo 'out of memory'; exit 1");
      assert.match(crashed.message, /did not end well.*status 1\. It said: out of memory/);
      assert.match(crashed.message, /look at the agent's set-up/);
      assert.equal((await statesIn(where))["order/total"], "failing");

      const commented = await work('echo "// doubled" >> $MYCELIUM_CELL_FILE; echo Done.');
      assert.match(commented.message, /as it was before its contract changed.*did not say why/);

      const explained = await work("echo 'Unchanged: the caller doubles it.'");
      assert.equal(explained.state, "passing");
      assert.match(explained.warnings.join(), /Its worker says: the caller doubles it\./);
      assert.match((await where.cli(["status"])).stdout, /Warning: .*the caller doubles it/);
      if (place.length === 0)
        assert.match((await where.cli(["land"])).stderr, /order\/total: .*the caller doubles it/);
    });
  }

  it("keeps a rejection, and a held cell's new contract, against a worker that crashes", async () => {
    const where = shop();
    await cellAfter(where, ["work", ...ONCE, "--review"], "answer");
    const rejected = await cellAfter(where, ["retry", ...ONCE], "kill -9 $$");
    assert.deepEqual([rejected.state, rejected.awaitsApproval], ["failing", undefined]);
    assert.match(rejected.message, /before the user sent it back, and its worker did not end well/);
    assert.equal((await where.json(["approve", "order/total"])).error.code, "not-waiting");
    assert.equal((await cellAfter(where, ["work", ...ONCE], "answer")).state, "failing");

    const noted = await cellAfter(
      where,
      ["work", ...ONCE],
      "mycelium note 'It is right as it is.'",
    );
    assert.equal(noted.awaitsApproval, true);
    assert.match(noted.warnings.join(), /It is right as it is\./);
    where.commit({ "workflows/shop.edn": DOUBLED });
    const outdated = await cellAfter(where, ["work", ...ONCE], "exit 1");
    assert.match(outdated.message, /before its contract changed, and its worker did not end well/);
  });

  it("leaves a pull request's feedback open after a worker that crashes", async () => {
    const where = shop(TOTAL_ANSWER);
    await where.json(["test", "order/total"]);
    const journal = new Journal(where.path(".git/mycelium/journal.jsonl"));
    leaveNote(journal, { from: "github", to: "worker", cell: "order/total", text: "Round it." });
    const failure = { check: "github", summary: "Pull request 1 has feedback on it." };
    journal.append({ ...journal.read().verdictsOf("order/total")[0], failure });
    const crashed = await cellAfter(
      where,
      ["work", ...ONCE],
      'echo "// half" >> $MYCELIUM_CELL_FILE; exit 1',
    );
    assert.match(crashed.message, /since its pull request got feedback may be half made/);
    assert.equal(journal.read().mail.open().length, 1);
  });

  it("sends a stale cell back to an architect who plans nothing, and gives no reason", async () => {
    const where = post();
    const first = scriptedAgent(`${code("5")}${tests(SMALL)}`);
    await where.json(["work", ...first.flags]);
    await where.json(["land"]);
    where.commit({ "workflows/post.edn": POST.replace("Postage", "The fee") });
    const team = scriptedTeam(plan(), `${plan()}echo 'Unchanged: only a word differs.'`);
    const { data } = await where.json(["work", ...team.flags]);
    assert.deepEqual(team.roles(), ["architect 1", "architect 1"]);
    assert.match(team.brief(2), /did not say why[^]*starts `Unchanged:`/);
    assert.match(data.cells[0].warnings.join(), /only a word differs/);
  });

  for (const place of [[], ["--in-place"]]) {
    it(`names each old test that a change fails or drops, and waits for consent ${place}`, async () => {
      const zero =
        'it("is free for none", async () => assert.equal((await cell({}, { price: 7, quantity: 0 })).total, 0));';
      const where = shop({ ...TOTAL_ANSWER, [TOTAL.test]: TOTAL_ANSWER[TOTAL.test] + zero });
      const agent = scriptedAgent("answer", {
        [TOTAL.source]: cellOf("({ total: 2 * data.price * data.quantity })"),
        [TOTAL.test]: testOf("total", { price: 7, quantity: 6 }, { total: 84 }),
      });
      const change = ["work", ...ONCE, "--change", "Double it.", ...place, ...agent.flags];
      const named =
        /"works" fails on the new code\.\s+Warning: The old test "is free for none" is gone/;
      const { stdout } = await where.cli(change);
      assert.match(stdout, /waiting for your approval/);
      assert.match(stdout, named);
      assert.match((await where.cli(["status"])).stdout, named);
      if (place.length === 0) assert.equal(where.git("diff", "main", "mycelium/shop"), "");

      assert.equal((await where.json(["approve", "order/total"])).data.cells[0].state, "passing");
      if (place.length === 0) await where.json(["land"]);
      assert.match(where.read(TOTAL.source), /2 \* data/);
    });
  }
});

describe("what the user is told", function () {
  this.timeout(120_000);

  const typos = {
    "clade -p": /clade: (command )?not found/,
    "node agnet.js": /Cannot find module .*agnet\.js/,
    "node --pront 1": /bad option: --pront/,
  };
  it("tries a mistyped command once, and gives its error and advice on the set-up", async () => {
    const where = shop();
    for (const [command, error] of Object.entries(typos)) {
      const { data } = await where.json(["work", "order/total", "--agent-command", command]);
      const [{ state, attempts, message }] = data.cells;
      assert.deepEqual([state, attempts], ["pending", 0]);
      assert.match(message, error);
      assert.match(message, /Correct --agent-command/);
    }
    const { lines } = (await where.json(["logs", "order/total"])).data;
    assert.equal(lines.filter((line) => line.startsWith("attempt")).length, 3);
    assert.equal((await cellAfter(where, ["work", ...ONCE], "answer; clade")).state, "passing");
  });

  const faults = {
    compiler: [
      { [TOTAL.source]: `\nconst n: number = "x";\n${TOTAL_ANSWER[TOTAL.source]}` },
      /total\.ts\(2,7\): error TS2322/,
    ],
    runner: [
      { [TOTAL.test]: testOf("total", { price: 7, quantity: 6 }, { total: 41 }) },
      /total: 41[^]*total\.test\.ts:5/,
    ],
  };
  for (const [who, [files, words]] of Object.entries(faults)) {
    it(`gives the ${who}'s own words, at their line, in work, status and logs`, async () => {
      const where = shop({ ".gitignore": "node_modules" });
      if (who === "compiler") {
        mkdirSync(where.path("node_modules"));
        symlinkSync(`${REPOSITORY}/node_modules/typescript`, where.path("node_modules/typescript"));
      }
      const work = ["work", ...ONCE, ...scriptedAgent("answer", files).flags];
      for (const args of [work, ["status"], ["logs", "order/total"]])
        assert.match((await where.cli(args)).stdout, words);
    });
  }
});
