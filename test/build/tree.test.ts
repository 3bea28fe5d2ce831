import assert from "node:assert/strict";
import { integrationTestOf, mall, statesOf } from "../support/mall.js";
import { mockAnthropic, say } from "../support/mock-anthropic.js";
import { branchesOf } from "../support/shop.js";

const four = (name) => ["a", "b", "c", "d"].map((letter) => `${name}/${letter}`);
const commandsOf = ({ next }) => next.map(({ command }) => command);

describe("a tree of conductors", () => {
  it("folds three workflows of four cells up into one branch that passes", async function () {
    this.timeout(300_000);
    const tree = {
      shop: [...four("shop"), "billing", "post"],
      billing: four("bill"),
      post: four("post"),
    };
    const tests = Object.keys(tree).map((id) => integrationTestOf(tree, id));
    const files = Object.assign({ "in.json": '{ "count": 0 }' }, ...tests);
    const { where, agent, work, cellsOn } = mall(tree, { files });

    const result = await work();
    assert.equal(result.status, 0);
    assert.deepEqual(
      agent.note("branches").split("\n").sort(),
      ["billing.bill", "post.post", "shop"].flatMap((stem) =>
        four(stem).map((name) => `mycelium/shop.${name.replace("/", "-")}`),
      ),
    );
    assert.deepEqual(statesOf(result.data.conductors), {
      "shop.billing": "passing",
      "shop.post": "passing",
      shop: "passing",
    });
    const tested = result.data.integrations.map(({ workflow, passed }) => `${workflow} ${passed}`);
    assert.deepEqual([tested.pop(), ...tested.sort()], ["shop true", "billing true", "post true"]);
    assert.equal(cellsOn("mycelium/shop").length, 12);
    assert.deepEqual(commandsOf(result), ["mycelium land shop", "mycelium evidence"]);

    const { stdout } = await where.cli(["status"]);
    assert.match(
      stdout,
      /^shop .*\n( {2}✓ shop\/.*\n){4} {2}✓ billing \(mycelium\/shop\.billing\): folded into mycelium\/shop\n( {4}✓ bill\/.*\n){4} {2}✓ post /,
    );
    await where.json(["clean"]);
    assert.deepEqual(branchesOf(where), ["main", "mycelium/shop"]);
  });

  it("keeps a child that fails out of its parent, and folds it once it is mended", async () => {
    const tree = { shop: ["billing", "post"], billing: ["bill/a", "bill/b"], post: ["post/a"] };
    const script = '[ $MYCELIUM_CELL = bill/b ] && [ ! -e "$NOTES/mended" ] || answer';
    const { where, agent, work, cellsOn } = mall(tree, { script });

    const failed = await work("shop", "--attempts", "1");
    assert.equal(failed.status, 1);
    assert.deepEqual(
      failed.data.conductors.map(({ message }) => message),
      ["Held up by bill/b.", "Folded into mycelium/shop.", "Held up by billing."],
    );
    assert.deepEqual(cellsOn("mycelium/shop"), ["post/a"]);
    const [status] = (await where.json(["status", "shop"])).data.workflows;
    assert.deepEqual(
      status.cells.map((cell) => [cell.state, cell.awaitsLanding, cell.awaitsFolding]),
      [
        ["passing", false, true],
        ["failing", false, undefined],
        ["passing", true, undefined],
      ],
    );
    const { changes } = (await where.json(["changes", "billing"])).data;
    assert.deepEqual(
      changes.map(({ branch }) => branch),
      ["mycelium/shop.billing", "mycelium/shop.billing.bill-b"],
    );
    const { landings } = (await where.json(["land"])).data;
    assert.deepEqual(
      landings.flatMap(({ cells }) => cells),
      ["post/a"],
    );
    await where.json(["clean"]);
    assert.deepEqual(branchesOf(where).slice(1), [
      "mycelium/shop",
      "mycelium/shop.billing",
      "mycelium/shop.billing.bill-b",
    ]);

    agent.release("mended");
    const retried = await where.json(["retry", "bill/b", ...agent.flags]);
    assert.deepEqual(statesOf(retried.data.conductors), {
      "shop.billing": "passing",
      shop: "passing",
    });
    assert.deepEqual(cellsOn("mycelium/shop"), ["bill/a", "bill/b", "post/a"]);
  });

  it("builds what lies past the depth limit on the deepest branch, and still tests it", async () => {
    const tree = { shop: ["one"], one: ["two"], two: ["three"], three: ["deep/a"] };
    const files = integrationTestOf(tree, "three", { extra: 1 });
    const { where, agent, cellsOn } = mall(tree, { files });
    const { status, stdout, stderr } = await where.cli(["work", "shop", ...agent.flags]);
    assert.equal(status, 1);
    assert.equal(agent.note("branches"), "mycelium/shop.one.two.deep-a");
    assert.match(
      stderr,
      /Past the depth limit of 2: the cells of three are built on mycelium\/shop.one.two/,
    );
    assert.match(
      stdout,
      /✗ two: Its integration test, test\/workflows\/three.test.ts, fails.\n✗ one: Held up by two/,
    );
    assert.deepEqual(cellsOn("mycelium/shop.one"), []);
    const after = await where.json(["status"]);
    const { conductors } = after.data.workflows.find(({ id }) => id === "shop");
    assert.deepEqual(Object.values(statesOf(conductors)), ["failing", "failing", "failing"]);
    assert.deepEqual(commandsOf(after), ["mycelium work shop", "mycelium evidence"]);
  });

  it("is folded up by whichever launcher ends last, with a sub-workflow that two parents use", async () => {
    const tree = { shop: ["east", "west"], east: ["east/a", "tax"], west: ["tax"], tax: ["tax/a"] };
    const { agent, work, cellsOn } = mall(tree);
    const prepared = await work("shop", "--prepare");
    const results = await Promise.all(
      prepared.data.cells.map(({ id, workflow }) => work(id, "--workflow", workflow)),
    );
    assert.deepEqual(
      results.map(({ status }) => status),
      [0, 0],
    );
    assert.deepEqual(agent.calls(), ["east/a 1", "tax/a 1"]);
    assert.deepEqual(cellsOn("mycelium/shop.west.tax").includes("tax/a"), true);
    assert.deepEqual(cellsOn("mycelium/shop"), ["east/a", "tax/a"]);
  });

  it("shares one job and one budget among all its conductors", async () => {
    const tree = { shop: ["billing", "post"], billing: ["bill/a"], post: ["post/a"] };
    const { where } = mall(tree);
    const api = await mockAnthropic(() => say("I would rather not."));
    const flags = "--agent builtin --jobs 1 --attempts 2 --run-turns 3".split(" ");
    const { data } = await where.json(["work", "shop", ...flags], { env: api.env });
    assert.equal(api.requests.length, 3);
    // With one job, the first cell had both its attempts before the other had any.
    const [first, second] = data.cells.toSorted((one, other) => other.attempts - one.attempts);
    assert.deepEqual([first.attempts, first.state, second.attempts], [2, "failing", 1]);
    assert.match(second.message, /The run's limit of 3 turns is spent/);
  });

  it("briefs a conductor on its own cells, and on other workflows only by their contracts", async () => {
    const tree = { shop: ["shop/a", "billing"], billing: ["bill/a", "tax"], tax: ["tax/a"] };
    const { where } = mall(tree);
    const { text } = (await where.json(["brief", "billing", "--workflow", "shop"])).data;
    assert.match(text, /gather on `mycelium\/shop.billing`[^]*folded into `mycelium\/shop`/);
    assert.match(
      text,
      /# The workflow `tax`[^]*> Counts for tax.[^]*type Output = \{\s+count: number/,
    );
    assert.match(text, /The inside of bill\/a/);
    assert.doesNotMatch(text, /tax\/a|shop\/a/);
  });
});
