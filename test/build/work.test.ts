import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { eventually, writeFiles } from "../support/project.js";
import {
  branchesOf,
  cellOf,
  LABEL,
  LABEL_ANSWER,
  scriptedAgent,
  shop,
  SHOP,
  statesIn,
  TOTAL,
  TOTAL_ANSWER,
} from "../support/shop.js";

describe("work", () => {
  it("builds each cell in a worktree of its own, collects them, and lands and runs", async () => {
    const where = shop({ "in.json": '{ "price": 5, "quantity": 3 }' });
    const before = where.git("rev-parse", "HEAD");
    const agent = scriptedAgent('git branch --show-current >> "$NOTES/branches"; answer');

    const work = await where.json(["work", "shop", ...agent.flags]);
    assert.equal(work.status, 0);
    assert.deepEqual(agent.note("branches").split("\n").sort(), [
      "mycelium/shop.order-label",
      "mycelium/shop.order-total",
    ]);
    assert.ok(!agent.note("folder").startsWith(where.root));
    assert.ok(!existsSync(agent.note("folder")));
    assert.deepEqual(branchesOf(where), ["main", "mycelium/shop"]);
    assert.deepEqual(
      [where.git("rev-parse", "HEAD"), where.git("status", "--porcelain")],
      [before, ""],
    );
    assert.deepEqual(
      work.next.map(({ command }) => command),
      ["mycelium land shop", "mycelium evidence"],
    );

    assert.equal((await where.json(["work", "shop", ...agent.flags])).status, 0);
    assert.deepEqual(agent.calls(), ["order/label 1", "order/total 1"]);

    const land = await where.json(["land", "shop"]);
    assert.deepEqual(land.data.landings[0].cells, ["order/total", "order/label"]);
    const run = await where.json(["run", "shop", "--input", "in.json"]);
    assert.equal(run.data.data.label, "Total: 15");
    assert.deepEqual((await where.json(["land", "shop"])).data.landings[0].cells, []);
  });

  it("gives the agent its brief, its variables and a test command that works", async () => {
    const agent = scriptedAgent(`
      cp "$MYCELIUM_BRIEF_FILE" "$NOTES/brief-file"
      mycelium test "$MYCELIUM_CELL"; echo "$? $MYCELIUM_CELL_FILE $MYCELIUM_TEST_FILE" > "$NOTES/before"
      answer
      mycelium test "$MYCELIUM_CELL"; echo $? > "$NOTES/after"`);
    await shop().json(["work", "order/total", ...agent.flags]);
    assert.match(agent.note("brief-1"), /```sh\nmycelium test order\/total\n```/);
    assert.equal(agent.note("brief-file"), agent.note("brief-1"));
    assert.equal(agent.note("before"), `1 ${TOTAL.source} ${TOTAL.test}`);
    assert.equal(agent.note("after"), "0");
  });

  it("reassigns a refused cell, with the error, the input and the output", async () => {
    const agent = scriptedAgent(`answer
      [ $MYCELIUM_ATTEMPT = 2 ] || echo 'export default () => ({ total: "lots" });' > $MYCELIUM_CELL_FILE
      echo "All tests pass!"`);
    const { data } = await shop().json(["work", "order/total", ...agent.flags]);
    assert.deepEqual([data.cells[0].state, data.cells[0].attempts], ["passing", 2]);
    assert.doesNotMatch(agent.note("brief-1"), /refused\n/);
    assert.match(
      agent.note("brief-2"),
      /last attempt was refused[^]*broke its contract[^]*was given:\n\n```js\n\{ price: [^]*returned:\n\n```js\n\{ total: 'lots' \}/,
    );
  });

  it("merges right work from an agent that says it failed", async () => {
    const { status } = await shop().json([
      "work",
      "order/total",
      ...scriptedAgent("answer; exit 3").flags,
    ]);
    assert.equal(status, 0);
  });

  it("ends at an impasse after three attempts, keeps them, and merges the other cell", async () => {
    const where = shop();
    const agent = scriptedAgent(
      'answer; [ $MYCELIUM_CELL = order/label ] || echo "no $MYCELIUM_ATTEMPT" > $MYCELIUM_CELL_FILE',
    );
    const { status, data } = await where.json(["work", ...agent.flags]);
    assert.equal(status, 1);
    assert.match(data.cells[0].message, /impasse after 3 attempts: It does not load/);
    assert.deepEqual(await statesIn(where), { "order/total": "failing", "order/label": "passing" });
    assert.equal(where.git("show", `mycelium/shop.order-total:${TOTAL.source}`), "no 3");
    assert.doesNotMatch(where.git("ls-tree", "-r", "--name-only", "mycelium/shop"), /total/);

    const mender = scriptedAgent();
    assert.equal((await where.json(["work", ...mender.flags])).status, 0);
    assert.match(mender.note("brief-1"), /last attempt was refused/);
  });

  const trespasses = {
    "a new file": "echo x > notes.txt",
    "a committed change": "echo ';;' >> workflows/shop.edn; git commit -qam sly",
    "a change on another branch":
      "git switch -qc mine; git mv workflows/shop.edn moved.edn; git commit -qm sly",
    "a change to its contract": "echo >> src/cells/order/total.contract.ts",
    "a link for its file": 'ln -sf "$NOTES/answers/$MYCELIUM_CELL_FILE" $MYCELIUM_CELL_FILE',
  };
  for (const [trespass, script] of Object.entries(trespasses)) {
    it(`refuses ${trespass}, and undoes it for the next worker`, async () => {
      const where = shop();
      const agent = scriptedAgent(`answer; if [ $MYCELIUM_ATTEMPT = 1 ]; then ${script}; fi`);
      const { data } = await where.json(["work", "order/total", ...agent.flags]);
      assert.deepEqual([data.cells[0].state, data.cells[0].attempts], ["passing", 2]);
      assert.match(agent.note("brief-2"), /The `ownership` check said/);
      assert.deepEqual(where.git("diff", "--name-only", "main", "mycelium/shop").split("\n"), [
        "src/cells/order/total.contract.ts",
        TOTAL.source,
        TOTAL.test,
      ]);
      assert.match(
        where.git("log", "--format=%s", "--glob=refs/mycelium/history"),
        /Attempt 1|sly/,
      );
    });
  }

  it("does not pass a cell on the strength of a file that git ignores", async () => {
    const where = shop({ ".gitignore": "hidden.ts" });
    const agent = scriptedAgent(`answer; mv $MYCELIUM_CELL_FILE src/cells/order/hidden.ts
      echo 'export { default } from "./hidden.js";' > $MYCELIUM_CELL_FILE`);
    const { data } = await where.json(["work", "order/total", "--attempts", "1", ...agent.flags]);
    assert.match(data.cells[0].message, /does not load/);
  });

  it("verifies code that exists before paying for a worker", async () => {
    const where = shop({
      ...TOTAL_ANSWER,
      ...LABEL_ANSWER,
      [LABEL.source]: cellOf("({ label: 1 })"),
    });
    const agent = scriptedAgent();
    const prepared = await where.json(["work", "--prepare", ...agent.flags]);
    assert.deepEqual(
      prepared.data.cells.map(({ state }) => state),
      ["passing", "pending"],
    );
    await where.json(["work", ...agent.flags]);
    assert.deepEqual(agent.calls(), ["order/label 1"]);
    assert.match(agent.note("brief-1"), /\{ label: 1 \}/);
  });

  it("builds again only the cell whose contract changed, and says what changed", async () => {
    const where = shop({ ...TOTAL_ANSWER, ...LABEL_ANSWER });
    await where.json(["test"]);
    where.commit({ "workflows/shop.edn": SHOP.replace("Words the total.", "Words it in French.") });
    await where.json(["test"]);
    assert.deepEqual(await statesIn(where), { "order/total": "passing", "order/label": "pending" });
    const agent = scriptedAgent('cp $MYCELIUM_CELL_FILE "$NOTES/found"; echo Unchanged: oui');
    await where.json(["work", ...agent.flags]);
    assert.deepEqual(agent.calls(), ["order/label 1"]);
    assert.equal(agent.note("found"), LABEL_ANSWER[LABEL.source].trim());
    assert.match(agent.note("brief-1"), /-> Words the total\.\n\+> Words it in French\./);
    assert.equal((await statesIn(where))["order/label"], "passing");
  });

  it("reuses a cell that was verified for another workflow", async () => {
    const where = shop({
      "workflows/quote.edn": "{:cells {:start :order/total} :edges {:start :end}}",
    });
    const agent = scriptedAgent();
    await where.json(["work", "order/total", "--workflow", "shop", ...agent.flags]);
    assert.deepEqual(await statesIn(where, "quote"), { "order/total": "passing" });
    assert.equal((await where.json(["work", "quote"])).status, 0);
    assert.deepEqual(agent.calls(), ["order/total 1"]);
    assert.equal((await where.json(["land"])).status, 0);
    assert.equal(where.read(TOTAL.source), TOTAL_ANSWER[TOTAL.source]);
  });

  it("shares cells and job slots between launchers", async () => {
    const where = shop();
    const agent = scriptedAgent("await_file go; answer");
    const launch = (cell) => where.start(["work", cell, "--jobs", "1", ...agent.flags]);
    const first = launch("order/total");
    await eventually(() => agent.calls().length === 1, "the first agent");
    const second = launch("order/label");
    const phases = async () =>
      (await where.json([])).data.workflows[0].cells.map(({ worker }) => worker?.phase);
    await eventually(async () => (await phases())[1] === "queued", "the second job to queue");
    assert.deepEqual(await phases(), ["agent", "queued"]);

    const third = await where.json(["work", ...agent.flags]);
    assert.deepEqual(
      third.data.cells.map(({ state }) => state),
      ["working", "working"],
    );
    agent.release("go");
    assert.deepEqual([(await first.ended).status, (await second.ended).status], [0, 0]);
    assert.deepEqual(agent.calls(), ["order/label 1", "order/total 1"]);
  });

  it("says what has become of a cell that another launcher held, and has finished since", async () => {
    const where = shop();
    const agent = scriptedAgent('await_file "$(basename "$MYCELIUM_CELL")"; answer');
    const first = where.start(["work", "order/total", ...agent.flags]);
    await eventually(() => agent.calls().length === 1, "the first agent");
    const second = where.json(["work", ...agent.flags]);
    await eventually(() => agent.calls().length === 2, "the second agent");
    agent.release("total");
    await first.ended;
    agent.release("label");
    const { status, data } = await second;
    assert.deepEqual(
      [status, ...data.cells.map(({ state, attempts }) => `${state} ${attempts}`)],
      [0, "passing 0", "passing 1"],
    );
  });

  it("waits for a person's word, again after a refusal", async () => {
    const where = shop();
    assert.equal((await where.json(["done", "order/total"])).error.code, "not-waiting");
    const launcher = where.start(["work", "order/total", "--agent", "me"]);
    const waiting = (attempt) =>
      eventually(async () => {
        const { worker } = (await where.json([])).data.workflows[0].cells[0];
        return worker?.phase === "waiting" && worker.attempt === attempt && worker;
      }, `attempt ${attempt}`);

    const { folder, briefFile } = await waiting(1);
    assert.ok(launcher.output.stderr.includes(briefFile));
    await where.json(["done", "order/total"]);
    await waiting(2);
    writeFiles(folder, TOTAL_ANSWER);
    const [astray] = (await where.json(["test", "order/total"])).next;
    assert.equal(astray.command, `cd ${folder}`);
    await where.json(["done", "order/total"], { cwd: folder });
    assert.equal((await launcher.ended).status, 0);
    const [unlanded] = (await where.json(["run", "shop"])).next;
    assert.equal(unlanded.command, "mycelium land shop");
  });
});
