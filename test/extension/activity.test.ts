import assert from "node:assert/strict";
import { Activity } from "../../src/extension/control/activity.js";
import { filesNamedIn, firstPlaceIn } from "../../src/extension/testing/place.js";
import { eventually } from "../support/project.js";
import { scriptedAgent, shop, SHOP, TOTAL } from "../support/shop.js";

describe("what the control center is told of work from a shell", () => {
  let store, activity;
  const look = async (mostRuns = 10) => {
    const { data } = await store.json(["status"]);
    return (activity ??= new Activity(data.journal)).read(data, mostRuns);
  };
  const checksOf = ({ checks }) => checks.map(({ name, result }) => `${name} ${result}`).join(", ");

  it("has each attempt's verdict check by check, and the changes as blobs", async () => {
    store = shop();
    const agent = scriptedAgent('answer; [ "$MYCELIUM_ATTEMPT" = 2 ] || touch stray.txt');
    await store.cli(["work", "order/total", ...agent.flags]);
    const { toLand, landable, unbuilt } = await look();
    const [first, second] = toLand[0].attempts;
    assert.match(
      checksOf(first),
      /^ownership failed, keys skipped, files skipped, .*teeth skipped/,
    );
    assert.match(
      checksOf(second),
      /^ownership passed, keys passed, files passed, .*types skipped, .*outcomes passed, .*mutants passed$/,
    );
    assert.deepEqual([landable, unbuilt], [["shop"], 1]);
    assert.ok(toLand[0].endedAt > toLand[0].startedAt);

    const [{ files }] = (await store.json(["changes", "order/total"])).data.changes;
    const { before, after } = files.find(({ path }) => path === TOTAL.source);
    assert.equal(before, undefined);
    assert.match(store.git("cat-file", "blob", after), /price \* data.quantity/);
  });

  it("has a worker's last line, and sees that its launcher was killed", async () => {
    const agent = scriptedAgent("echo one; echo two; await_file never");
    const launcher = store.start(["work", "order/label", ...agent.flags]);
    try {
      await eventually(async () => (await look()).atWork[0]?.line === "two", "its last line");
    } finally {
      launcher.child.kill("SIGKILL");
    }
    await launcher.ended;
    const { atWork, needsPerson, history, hasOlderRuns } = await look(1);
    assert.deepEqual(atWork, []);
    assert.deepEqual([needsPerson[0].state, needsPerson[0].commands[0]], ["interrupted", "retry"]);
    assert.deepEqual([history[0].jobs[0].cell, hasOlderRuns], ["order/label", true]);
  });
});

describe("what the control center is told of a held cell", () => {
  it("follows the status through an edit of its contract, and through its approval", async () => {
    const store = shop();
    await store.cli(["work", "order/total", "--review", ...scriptedAgent().flags]);
    const look = async () => {
      const { data } = await store.json(["status"]);
      return new Activity(data.journal).read(data, 10);
    };
    const [{ state, commands }] = (await look()).needsPerson;
    assert.deepEqual([state, ...commands.slice(0, 3)], ["held", "approve", "reject", "openCode"]);

    store.write({ "workflows/shop.edn": SHOP.replace("Multiplies", "Times") });
    const edited = await look();
    assert.deepEqual([edited.needsPerson, edited.unbuilt], [[], 2]);

    store.write({ "workflows/shop.edn": SHOP.replace("Words the", "Spells the") });
    assert.equal((await store.json(["approve", "order/total"])).status, 0);
    const [{ attempt, mostAttempts }] = (await look()).toLand;
    assert.deepEqual([attempt, mostAttempts], [0, 3]);
  });
});

describe("where a failure is shown", () => {
  const files = ["src/a b.ts", "test/a.test.ts"];
  for (const [output, place] of [
    ["test at test/a.test.ts:4:1\n    at it (file:///p/test/a.test.ts:7:3)", [files[1], 6]],
    ["    at cell (file:///p/src/a%20b.ts:2:9)\n    at /p/test/a.test.ts:7:3", [files[0], 1]],
    ["src/a b.ts(3,9): error TS2322", [files[0], 2]],
    ["test/a.test.ts is missing", undefined],
  ]) {
    it(`reads ${JSON.stringify(output)}`, () => {
      assert.deepEqual(firstPlaceIn(output, files), place && { file: place[0], line: place[1] });
    });
  }

  it("may be a file that the cell imports, and is never a package's", () => {
    const output = "SyntaxError: src/m.ts:4:19: Expression expected.\nnode_modules/a/b.js:1";
    assert.deepEqual(filesNamedIn(output), ["src/m.ts"]);
  });
});
