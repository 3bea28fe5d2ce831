// The rarer paths of test-first mode. The common ones are in test/build/tdd.test.ts.
import assert from "node:assert/strict";
import { chmodSync } from "node:fs";
import { eventually, writeFiles } from "../support/project.js";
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

describe("a test-first team", function () {
  this.timeout(300_000);

  it("gives a test to what the last gate refuses, and lets no tester drop or fake one", async () => {
    const examples = ":examples [{:input {:total 150} :output {:fee 0}}] :schema";
    const where = post({ "workflows/post.edn": POST.replace(":schema", examples) });
    const team = scriptedTeam(
      plan(SMALL),
      tests(SMALL),
      code("5"),
      NOTHING,
      tests(LARGE),
      tests(SMALL, 'it("passes", () => {});'),
      tests(SMALL, LARGE),
      RIGHT,
      NOTHING,
    );
    const { data } = await where.json(["work", ...team.flags]);
    assert.equal(data.cells[0].state, "passing", data.cells[0].message);
    assert.match(team.brief(5), /^# Be the tester[^]*An example does not hold/);
    assert.match(team.brief(6), /removed, renamed or skipped "A small order pays 5"/);
    assert.match(team.brief(7), /passes, on the stub too/);
  });

  it("has what the user's hook refuses mended by the file's owner", async () => {
    const where = post();
    const hook = "#!/bin/sh\n! git grep --cached TODO test\n";
    where.write({ ".git/hooks/pre-commit": hook });
    chmodSync(where.path(".git/hooks/pre-commit"), 0o755);
    const team = scriptedTeam(
      plan(SMALL),
      tests(SMALL, "// TODO"),
      code("4"),
      RIGHT,
      NOTHING,
      tests(SMALL),
    );
    const { data } = await where.json(["work", ...team.flags]);
    assert.equal(data.cells[0].state, "passing", data.cells[0].message);
    assert.deepEqual(team.roles().slice(4), ["refactorer 1", "tester 1"]);
    assert.equal(phasesIn(where).at(-1), "[MEND] It passes the gate's pre-commit check");
  });

  it("splits a behaviour at an impasse, and gives up at the third", async () => {
    const where = post();
    const stuck = [tests(SMALL, LARGE), NOTHING];
    const team = scriptedTeam(
      ...[plan(behaviour("It all", 20, 5)), tests("oops("), plan(SMALL, LARGE)],
      ...[tests(SMALL), code("5"), NOTHING, ...stuck, plan(LARGE), ...stuck],
      ...[RIGHT, NOTHING],
    );
    const args = ["work", "--attempts", "1", ...team.flags];
    const first = (await where.json(args)).data.cells[0];
    assert.match(
      first.message,
      /^At an impasse on "A large order is free", with 1 behaviour built/,
    );
    assert.equal(team.roles().length, 11);
    assert.equal((await where.json(args)).data.cells[0].state, "passing");
  });

  it("plans anew once a person has accepted a change of contract, and made it", async () => {
    const where = post();
    const seven = behaviour("Postage is 7", 20, 7);
    const team = scriptedTeam(
      changeOfContract("Make it 7."),
      plan(seven),
      tests(seven),
      code("7"),
      NOTHING,
    );
    await where.json(["work", ...team.flags]);
    const { data } = await where.json(["answer", (await inboxOf(where))[0].id, "--accept"]);
    assert.match(data.message, /make that change in workflows\/post.edn/);
    assert.match(
      (await where.json(["work", ...team.flags])).data.cells[0].message,
      /^You accepted/,
    );
    where.write({ "workflows/post.edn": POST.replace("is 5", "is 7") });
    assert.equal((await where.json(["work", "--commit", ...team.plainFlags])).status, 0);
    assert.match(team.brief(2), /^# Be the architect[^]*Postage is 7/);
  });

  it("takes a note from review to the architect, and later a change, which may rewrite a test", async () => {
    const where = post();
    const dearer = behaviour("A small order pays 6", 20, 6);
    const team = scriptedTeam(
      ...[plan(SMALL), tests(SMALL), code("5"), NOTHING],
      ...[plan(LARGE), tests(SMALL, LARGE), RIGHT, NOTHING],
      ...[plan(dearer), tests(dearer, LARGE), code("total < 100 ? 6 : 0"), NOTHING],
    );
    await where.json(["work", "--review", ...team.flags]);
    const again = await where.json([
      "retry",
      "post/fee",
      "--note",
      "And from 100?",
      ...team.plainFlags,
    ]);
    assert.ok(again.data.cells[0].awaitsApproval);
    assert.match(
      team.brief(5),
      /^# Be the architect[^]*Built so far\n\n- A small[^]*And from 100\?/,
    );
    assert.equal((await where.json(["approve", "post/fee"])).data.cells[0].state, "passing");

    const { data } = await where.json(["work", "post/fee", "--change", "Charge 6.", ...team.flags]);
    assert.equal(data.cells[0].state, "passing", data.cells[0].message);
    assert.match(where.git("show", `mycelium/post:${FEE.source}`), /\? 6/);
  });

  it("has a person as its tester, whose test command makes that role's checks", async () => {
    const where = post();
    const team = scriptedTeam(plan(SMALL), RIGHT, NOTHING);
    const launcher = where.start(["work", "--tester", "me", ...team.plainFlags]);
    const { folder } = await eventually(async () => {
      const { worker } = (await where.json(["status"])).data.workflows[0].cells[0];
      return worker?.phase === "waiting" && worker;
    }, "the person's turn");
    writeFiles(folder, { [FEE.test]: tests(SMALL).split("\n").slice(1, -2).join("\n") });
    assert.match(
      (await where.cli(["test", "post/fee"], { cwd: folder })).stdout,
      /RED, for the right/,
    );
    await where.json(["done", "post/fee"]);
    assert.equal((await launcher.ended).status, 0);
  });

  it("is refused in place, and in another language", async () => {
    const { flags } = scriptedTeam();
    const inPlace = await post().json(["work", "--in-place", ...flags]);
    assert.match(inPlace.error.message, /test-first, which reverts work/);
    const foreign = post({ "deps.edn": "{}" });
    assert.match((await foreign.json(["work", ...flags])).error.message, /is for TypeScript cells/);
  });
});
