import assert from "node:assert/strict";
import { chmodSync } from "node:fs";
import { eventually } from "../support/project.js";
import { branchesOf } from "../support/shop.js";
import {
  behaviour,
  changeOfContract,
  code,
  FEE,
  LARGE,
  NOTHING,
  phasesIn,
  plan,
  post,
  POST,
  scriptedTeam,
  SMALL,
  tests,
} from "../support/team.js";

const RIGHT = code("total < 100 ? 5 : 0");
const inboxOf = async (where) => (await where.json(["inbox"])).data.messages;

describe("test-first mode", () => {
  it("goes round the cycle for each behaviour, and merges through the ordinary gate", async () => {
    const where = post();
    // It would refuse the first GREEN commit, which never reaches the user's branch.
    where.write({ ".git/hooks/pre-commit": '#!/bin/sh\n! git diff --cached | grep -q "2 + 3"\n' });
    chmodSync(where.path(".git/hooks/pre-commit"), 0o755);
    const edge = behaviour("100 is free `$(x)`", 100, 0, { propose: true });
    const team = scriptedTeam(
      plan(SMALL, LARGE, edge),
      `cp "$MYCELIUM_TEST_FILE" "$NOTES/blank"\n${tests(SMALL)}
      mycelium test post/fee > "$NOTES/red"; echo "I used a total of 20."`,
      code("2 + 3"),
      code("5"),
      tests(SMALL, LARGE),
      RIGHT,
      NOTHING,
      tests(SMALL, LARGE, edge),
    );
    const { data } = await where.json(["work", ...team.flags]);
    assert.equal(data.cells[0].state, "passing", data.cells[0].message);
    assert.deepEqual(
      team.roles().map((line) => line.replace(" 1", "")),
      ["architect", "tester", "coder", "refactorer", "tester", "coder", "refactorer", "tester"],
    );
    assert.doesNotMatch(team.note("blank"), /\bit\(/);
    assert.match(team.note("red"), /RED, for the right reason: "A small order pays 5"/);
    assert.match(team.brief(3), /^# Be the coder/);
    assert.match(team.brief(3), /From the tester[^]*is not written yet[^]*I used a total of 20/);
    assert.doesNotMatch(team.brief(3), /A large order/);

    const ref = /git log (\S+)/.exec(where.git("log", "-1", "--format=%b", "mycelium/post"))[1];
    assert.deepEqual(phasesIn(where, ref), [
      "[PLAN] List 3 behaviours",
      "[RED] A small order pays 5",
      "[GREEN] A small order pays 5",
      "[BLUE] A small order pays 5",
      "[RED] A large order is free",
      "[GREEN] A large order is free",
      "[COVERED] 100 is free `$(x)`",
    ]);
    assert.deepEqual(where.git("diff", "--name-only", "main", "mycelium/post").split("\n"), [
      "src/cells/post/fee.contract.ts",
      FEE.source,
      FEE.test,
    ]);
    assert.deepEqual(branchesOf(where), ["main", "mycelium/post"]);

    // The proposed example has waited for a person.
    assert.equal(where.read("workflows/post.edn"), POST);
    const [proposal] = await inboxOf(where);
    await where.json(["answer", proposal.id, "--accept"]);
    assert.match(
      where.read("workflows/post.edn"),
      /:examples \[\{:input \{:total 100\}\s+:output \{:fee 0\}/,
    );
  });

  it("reverts a test that fails for the wrong reason, a coder who edits it, and a bad tidying", async () => {
    const where = post();
    const team = scriptedTeam(
      plan(SMALL),
      tests('import "./nowhere.js";', SMALL),
      tests('it("is misspelt", () => asert.ok(true));'),
      tests(SMALL),
      `${code("4")}${tests(behaviour(SMALL.title, 20, 4))}echo "The test was too strict."`,
      RIGHT,
      code("0"),
    );
    const { data } = await where.json(["work", ...team.flags]);
    assert.equal(data.cells[0].state, "passing", data.cells[0].message);
    assert.deepEqual(team.roles().slice(1), [
      ...["tester 1", "tester 2", "tester 3", "coder 1", "coder 2", "refactorer 1"],
    ]);
    assert.match(team.brief(3), /do not load: a syntax or import error[^]*\+import "\.\/nowhere/);
    assert.match(team.brief(4), /"is misspelt" fails for the wrong reason[^]*asert is not defined/);
    assert.doesNotMatch(team.brief(5), /reverted\n|earlier attempts/);
    assert.match(team.brief(6), /not the coder's: test\/cells\/post\/fee.test.ts/);
    assert.match(team.brief(6), /It said: "The test was too strict."/);

    const undone = (phase) => [`[REFUSED] ${phase}`, `[REVERT] ${phase}`];
    assert.deepEqual(
      phasesIn(where).map((subject) => subject.replace(/:? (A small|List).*/, "")),
      [
        "[PLAN]",
        ...undone("RED"),
        ...undone("RED"),
        "[RED]",
        ...undone("GREEN"),
        "[GREEN]",
        ...undone("BLUE"),
      ],
    );
    const attempt = where.git("log", "--all", "--patch", "--grep=REFUSED. GREEN");
    assert.match(attempt, /^\+.*"fee":4/m);
    assert.match(where.git("show", `mycelium/post:${FEE.source}`), /total < 100/);
    assert.match(where.git("show", `mycelium/post:${FEE.test}`), /"fee":5/);

    const { data: metrics } = await where.json(["metrics"]);
    assert.deepEqual([metrics.handoffs, metrics.reverts], [4, { of: 7, count: 4 }]);
    assert.deepEqual(metrics.agents, [{ agent: "command", firstAttempts: 4, passed: 1 }]);
  });

  it("meets an impasse with another strategy, and leaves a change of contract to a person", async () => {
    const where = post();
    const wrong = behaviour("Postage is 7", 20, 7);
    const team = scriptedTeam(
      plan(wrong),
      tests(wrong),
      ...[NOTHING, NOTHING, NOTHING],
      changeOfContract("Say that postage is 7."),
      plan(SMALL),
      tests(SMALL),
      RIGHT,
      NOTHING,
    );
    const first = await where.json(["work", ...team.flags]);
    assert.deepEqual([first.status, first.data.cells[0].state], [1, "failing"]);
    assert.match(first.data.cells[0].message, /yours to decide[^]*Say that postage is 7/);
    assert.deepEqual(team.roles().slice(2), ["coder 1", "coder 2", "coder 3", "architect 1"]);
    assert.match(team.brief(5), /refused in the same words, so take another approach/);
    assert.match(team.brief(6), /An impasse: 3 turns of the coder in a row/);
    assert.doesNotMatch(where.git("show", `mycelium/post.post-fee:${FEE.test}`), /Postage is 7/);

    await where.json(["work", ...team.flags]);
    assert.equal(team.roles().length, 6, "no worker starts while the person has not decided");
    const [proposal] = await inboxOf(where);
    await where.json(["answer", proposal.id, "--decline", "It is 5."]);
    const { data } = await where.json(["work", ...team.plainFlags]);
    assert.equal(data.cells[0].state, "passing", data.cells[0].message);
    assert.match(team.brief(7), /This was declined[^]*It is 5\./);
    assert.equal(where.read("workflows/post.edn"), POST);
  });

  it("carries on after a crash in mid-cycle, with the same role and its edits", async () => {
    const where = post();
    const team = scriptedTeam(
      plan(SMALL),
      tests(SMALL),
      `${RIGHT}echo yes > "$NOTES/writing"; await_file never`,
      NOTHING,
      NOTHING,
    );
    const launcher = where.start(["work", ...team.flags]);
    await eventually(() => team.note("writing"), "the coder");
    const [{ worker, reason }] = (await where.json(["status"])).data.workflows[0].cells;
    assert.deepEqual([worker.role, reason], ["coder", "with the coder, behaviour 1 of 1"]);
    launcher.child.kill("SIGKILL");
    await launcher.ended;

    where.commit({ "README.md": "The user goes on working." });
    const { data } = await where.json(["work", ...team.flags]);
    assert.equal(data.cells[0].state, "passing", data.cells[0].message);
    assert.deepEqual(team.roles().slice(2), ["coder 1", "coder 1", "refactorer 1"]);
    assert.match(team.brief(4), /From the tester/);
    assert.deepEqual(phasesIn(where).slice(1), [`[RED] ${SMALL.title}`, `[GREEN] ${SMALL.title}`]);
  });

  it("ends at an impasse where the architect gives no plan that holds", async () => {
    const where = post();
    const team = scriptedTeam(plan(behaviour("Words", 20, "five")), `${plan(SMALL)}${RIGHT}`);
    const { data } = await where.json(["work", "--attempts", "2", ...team.flags]);
    assert.match(
      data.cells[0].message,
      /^At an impasse on its plan[^]*as architect, refused by plan: An example[^]*not the architect's: src/,
    );
  });
});
