// A tree of conductors under what may befall it between a launch and a landing.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { answerOf, integrationTestOf, mall, manifestOf, statesOf } from "../support/mall.js";
import { eventually } from "../support/project.js";
import { branchesOf, scriptedAgent } from "../support/shop.js";

const TREE = { shop: ["billing", "post"], billing: ["bill/a", "bill/b"], post: ["post/a"] };
const CELLS = ["bill/a", "bill/b", "post/a"];
const TESTS = Object.assign({}, ...Object.keys(TREE).map((id) => integrationTestOf(TREE, id)));
const JOURNAL = ".git/mycelium/journal.jsonl";

describe("a tree of conductors, disturbed", function () {
  this.timeout(600_000);

  for (const [moment, mark] of [
    ["as a child's cell is merged", '"phase":"merging"'],
    ["as a child's integration test begins", '"queue":"integration mycelium/shop.'],
    ["as a child is folded", '"type":"integrated"'],
    ["once a parent is told", '"type":"concluded"'],
  ]) {
    it(`carries on after its launcher is killed ${moment}`, async () => {
      const { where, agent, work, cellsOn } = mall(TREE, { files: TESTS });
      const first = where.start(["work", "shop", ...agent.flags]);
      await eventually(
        () => where.has(JOURNAL) && where.read(JOURNAL).includes(mark),
        moment,
        120_000,
      );
      first.child.kill("SIGKILL");
      await first.ended;
      assert.equal((await work("shop")).status, 0);
      assert.equal((await where.json(["land"])).status, 0);
      assert.deepEqual(cellsOn("main"), CELLS);
      await where.json(["clean"]);
      assert.deepEqual(branchesOf(where), ["main"]);
    });
  }

  it("stops one child and no other, and folds what is approved", async () => {
    const script = 'answer; [ $MYCELIUM_CELL != bill/b ] || { touch "$NOTES/b"; await_file go; }';
    const { where, agent, work, cellsOn } = mall(TREE, { script });
    const running = work("shop", "--review");
    await eventually(() => agent.note("b") === "", "the worker", 120_000);
    assert.deepEqual((await where.json(["stop", "bill/b"])).data.stopped, ["bill/b"]);
    await running;
    const approved = await where.json(["approve", "shop"]);
    assert.deepEqual(statesOf(approved.data.conductors), {
      "shop.billing": "pending",
      "shop.post": "passing",
      shop: "pending",
    });
    agent.release("go");
    await work("shop");
    assert.equal((await where.json(["approve", "billing"])).status, 0);
    assert.deepEqual(cellsOn("mycelium/shop"), CELLS);
  });

  it("ends with the later code of a shared cell that is changed before either child folds", async () => {
    const tree = { shop: ["east", "west"], east: ["tax/a", "east/a"], west: ["tax/a", "west/a"] };
    const { where, work } = mall(tree);
    await work("tax/a");
    const changer = scriptedAgent("answer", answerOf("tax/a", "({ count: data.count + 2 })", 72));
    const changed = await where.json(["work", "tax/a", "--change", "add two", ...changer.flags]);
    assert.deepEqual([changed.status, changer.calls()], [0, ["tax/a 1"]]);
    // The old test fails on the new code, so the change waits for consent.
    assert.equal(changed.data.cells[0].awaitsApproval, true);
    assert.equal((await where.json(["approve", "tax/a"])).status, 0);
    await work("west/a");
    assert.equal((await work("shop")).status, 0);
    assert.match(where.git("show", "mycelium/shop:src/cells/tax/a.ts"), /\+ 2/);
  });

  it("takes a cell's unfinished work along into a sub-workflow", async () => {
    const script =
      'grep -q half $MYCELIUM_CELL_FILE && answer || echo "// half" >> $MYCELIUM_CELL_FILE';
    const { where, agent, work, cellsOn } = mall({ shop: ["bill/a"] }, { script });
    await work("shop", "--attempts", "1");
    const former = agent.note("folder");
    where.commit({
      "workflows/shop.edn": manifestOf("shop", ["billing"]),
      "workflows/billing.edn": manifestOf("billing", ["bill/a"]),
    });
    assert.equal((await work("shop", "--attempts", "1")).status, 0);
    assert.deepEqual([cellsOn("mycelium/shop"), existsSync(former)], [["bill/a"], false]);
  });

  it("leaves behind the commits that the user has left, in a child that has not folded", async () => {
    const { where, work, cellsOn } = mall(TREE);
    where.commit({ "secret.txt": "left" });
    await work("bill/a");
    where.git("reset", "--hard", "HEAD~1");
    where.commit({ "other.txt": "new" });
    assert.equal((await work("shop")).status, 0);
    await where.json(["land", "shop"]);
    assert.deepEqual([cellsOn("main"), where.has("secret.txt")], [CELLS, false]);
    assert.equal(where.git("log", "--oneline", "--", "secret.txt"), "");
  });

  it("lands a child's cells on their own, and builds none of them again", async () => {
    const { where, agent, work, cellsOn } = mall(TREE);
    await work("bill/a");
    await where.json(["land", "billing"]);
    assert.deepEqual(cellsOn("main"), ["bill/a"]);
    assert.equal((await work("billing", "--workflow", "shop")).status, 0);
    await work("post");
    await where.json(["land"]);
    assert.deepEqual(cellsOn("main"), CELLS);
    assert.deepEqual(agent.calls(), ["bill/a 1", "bill/b 1", "post/a 1"]);
  });

  it("sends a cell that the parent's test blames back to its own conductor", async () => {
    const tree = { shop: ["billing"], billing: ["bill/a"] };
    const flawed = answerOf("bill/a", "({ count: data.count === 7777 ? null : data.count + 1 })");
    const files = { ...flawed, ...integrationTestOf(tree, "shop", { from: 7777 }) };
    const { where, agent, work } = mall(tree, { files });
    const { status, data } = await work("shop");
    assert.deepEqual([status, data.integrations.map(({ passed }) => passed)], [0, [true]]);
    assert.equal(agent.note("branches"), "mycelium/shop.billing.bill-a");
    assert.doesNotMatch(where.git("show", "mycelium/shop:src/cells/bill/a.ts"), /7777/);
  });

  it("never lets a cell and a sub-workflow share a branch", async () => {
    const script = '[ $MYCELIUM_CELL = bill/a ] && answer || echo "// half" >> $MYCELIUM_CELL_FILE';
    const { where, work, cellsOn } = mall(
      { shop: ["pay/all"] },
      { script, answers: answerOf("bill/a") },
    );
    await work("shop", "--attempts", "1");
    assert.ok(branchesOf(where).includes("mycelium/shop.pay-all"));

    const split = { "workflows/pay.edn": manifestOf("pay-all", ["bill/a"]) };
    where.commit({ ...split, "workflows/shop.edn": manifestOf("shop", ["pay/all", "pay-all"]) });
    const refused = await work("shop");
    assert.match(refused.error.message, /^Rename the cell pay\/all or the workflow pay-all/);

    where.commit({ "workflows/shop.edn": manifestOf("shop", ["pay-all"]) });
    assert.equal((await work("shop")).status, 0);
    assert.deepEqual(cellsOn("mycelium/shop"), ["bill/a"]);
    const kept = where.git(
      "for-each-ref",
      "--format=%(refname)",
      "refs/mycelium/history/shop.pay-all/",
    );
    assert.match(where.git("show", `${kept}:src/cells/pay/all.ts`), /half/);
  });
});
