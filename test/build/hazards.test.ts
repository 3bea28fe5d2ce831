import assert from "node:assert/strict";
import { appendFileSync, mkdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { eventually, project } from "../support/project.js";
import {
  branchesOf,
  cellOf,
  isAlive,
  scriptedAgent,
  shop,
  SHOP,
  statesIn,
  TOTAL,
  TOTAL_ANSWER,
} from "../support/shop.js";

const JOURNAL = ".git/mycelium/journal.jsonl";
const workOnTotal = (where, agent, options) =>
  where.json(["work", "order/total", ...agent.flags], options);

/** An agent that has made an edit, started processes of its own, and now hangs. */
async function hangingWork(where) {
  const agent = scriptedAgent(`echo "// half done" >> $MYCELIUM_CELL_FILE
    node -e 'const c = require("child_process").spawn("sleep", ["100"], { detached: true, stdio: "ignore" });
             c.unref(); console.log(c.pid)' > "$NOTES/escaped"
    sleep 100 & echo $$ $! $(cat "$NOTES/escaped") > "$NOTES/pids"; wait`);
  const launcher = where.start(["work", "order/total", ...agent.flags]);
  const pids = (await eventually(() => agent.note("pids"), "the agent")).split(" ");
  assert.deepEqual(pids.map(isAlive), [true, true, true]);
  const allEnded = () => eventually(() => !pids.some(isAlive), "the agent's processes to end");
  return { launcher, allEnded, folder: agent.note("folder") };
}

describe("nothing is lost", () => {
  const brokenCommits = {
    "signing is broken": [
      "git config commit.gpgsign true",
      (where) => where.git("config", "commit.gpgsign", "false"),
      /gpg/,
    ],
    "no name is set": [
      'git config user.name ""',
      (where) => where.git("config", "--unset", "user.name"),
      /empty ident name/,
    ],
  };
  for (const [fault, [breakIt, mendIt, gitSays]] of Object.entries(brokenCommits)) {
    it(`when ${fault} during work: the edits stay, and go to the gate once it is mended`, async () => {
      const where = shop();
      const agent = scriptedAgent(`answer; ${breakIt}`);
      const { status, data } = await workOnTotal(where, agent);
      assert.equal(status, 1);
      assert.match(data.cells[0].message, gitSays);
      assert.equal(
        readFileSync(join(agent.note("folder"), TOTAL.source), "utf8"),
        TOTAL_ANSWER[TOTAL.source],
      );
      const { error } = await workOnTotal(where, agent);
      assert.match(error.message, /^Git cannot commit in your name.*"user.name".*"commit.gpgSign"/);
      assert.match(error.message, gitSays);
      mendIt(where);
      assert.equal((await workOnTotal(where, agent)).status, 0);
      assert.deepEqual(agent.calls(), ["order/total 1"]);
    });
  }

  for (const signal of ["SIGKILL", "SIGHUP"]) {
    it(`on ${signal}: the agent's processes end, and work carries on from its edits`, async () => {
      const where = shop();
      const { launcher, allEnded } = await hangingWork(where);
      assert.equal((await statesIn(where))["order/total"], "working");
      launcher.child.kill(signal);
      await Promise.all([launcher.ended, allEnded()]);
      appendFileSync(where.path(JOURNAL), '{"version":1,"type":"pha');
      assert.equal((await statesIn(where))["order/total"], "pending");

      const agent = scriptedAgent('cp $MYCELIUM_CELL_FILE "$NOTES/found"; answer');
      assert.equal((await workOnTotal(where, agent)).status, 0);
      assert.match(agent.note("found"), /half done/);
    });
  }

  it("when a running worker's worktree is deleted: it shows as stopped", async () => {
    const where = shop();
    const { launcher, allEnded, folder } = await hangingWork(where);
    rmSync(folder, { recursive: true });
    assert.match((await launcher.ended).stdout, /Its worktree was deleted/);
    await allEnded();
    assert.equal((await statesIn(where))["order/total"], "pending");
  });

  it("when an attempt's time is up: the agent ends, and its work is still judged", async () => {
    const where = shop({ "mycelium.json": '{ "attemptMinutes": 0.03 }' });
    const agent = scriptedAgent('answer; echo $$ > "$NOTES/pid"; sleep 100');
    assert.equal((await workOnTotal(where, agent)).status, 0);
    assert.equal(isAlive(agent.note("pid")), false);
  });

  it("when a branch has lost its worktree: the branch is reused", async () => {
    const where = shop();
    const first = scriptedAgent('echo "// first try" > $MYCELIUM_CELL_FILE');
    await where.json(["work", "order/total", "--attempts", "1", ...first.flags]);
    rmSync(first.note("folder"), { recursive: true });
    where.commit({ "later.txt": "moved on" });
    const second = scriptedAgent(
      '{ cat $MYCELIUM_CELL_FILE; git show HEAD:later.txt; } > "$NOTES/found"; answer',
    );
    assert.equal((await workOnTotal(where, second)).status, 0);
    assert.equal(second.note("found"), "// first try\nmoved on");
  });

  it("when the collecting branch is checked out: that checkout moves with it", async () => {
    const where = shop();
    where.git("worktree", "add", "-b", "mycelium/shop", "../review");
    await workOnTotal(where, scriptedAgent());
    assert.equal(where.git("-C", "../review", "status", "--porcelain"), "");
    assert.ok(where.has(`../review/${TOTAL.source}`));
  });

  it("when the user writes the cell meanwhile: their code is kept", async () => {
    const where = shop();
    const agent = scriptedAgent("[ $MYCELIUM_ATTEMPT = 2 ] || { await_file go; answer; }");
    const launcher = where.start(["work", "order/total", ...agent.flags]);
    await eventually(() => agent.note("folder"), "the agent");
    const mine = cellOf("({ total: data.quantity * data.price })");
    where.commit({ ...TOTAL_ANSWER, [TOTAL.source]: mine });
    await where.json(["work", "order/label", "--prepare", ...agent.flags]);
    agent.release("go");
    await launcher.ended;
    assert.equal(where.git("show", `mycelium/shop:${TOTAL.source}`), mine.trim());
  });

  it("when an agent runs npm ci: the user's packages are untouched, and .env is never committed", async () => {
    const where = shop({
      "package.json": '{ "name": "shop" }',
      "package-lock.json":
        '{ "name": "shop", "lockfileVersion": 3, "packages": { "": { "name": "shop" } } }',
      "mycelium.json": '{ "copy": [".env"] }',
      ".gitignore": "node_modules/",
    });
    where.write({
      "node_modules/times/index.js": "module.exports = (a, b) => a * b;",
      ".env": "SECRET=1",
    });
    const agent = scriptedAgent(
      'npm ci --offline --no-audit; echo $? $(cat .env) > "$NOTES/seen"; answer',
      {
        [TOTAL.source]: `import times from "times";\n${cellOf("({ total: times(data.price, data.quantity) })")}`,
      },
    );
    assert.equal((await workOnTotal(where, agent)).status, 0);
    assert.equal(agent.note("seen"), "0 SECRET=1");
    assert.ok(where.has("node_modules/times/index.js"));
    assert.doesNotMatch(where.git("log", "--all", "--name-only", "--format="), /\.env/);
  });

  it("in one package of a monorepo, on an awkward path: tests load the worktree's own code", async () => {
    const where = project(
      {
        "apps/my shop/workflows/shop.edn": SHOP,
        "packages/math/index.js": "module.exports = (a, b) => a * b;",
        ".gitignore": "node_modules",
      },
      { name: `Zoë's "repo" $HOME` },
    );
    mkdirSync(where.path("node_modules/@shop"), { recursive: true });
    symlinkSync("../../packages/math", where.path("node_modules/@shop/math"));
    where.write({ "packages/math/index.js": 'throw new Error("the main checkout was loaded");' });
    const agent = scriptedAgent("answer", {
      [TOTAL.source]: `import times from "@shop/math";\n${cellOf("({ total: times(data.price, data.quantity) })")}`,
    });
    const cwd = where.path("apps/my shop");
    assert.equal((await workOnTotal(where, agent, { cwd })).status, 0);
    assert.match(agent.note("folder"), /apps\/my shop$/);
    where.git("restore", ".");
    assert.equal((await where.json(["land"], { cwd })).status, 0);
    assert.ok(where.has(`apps/my shop/${TOTAL.source}`));
  });

  it("with many cells at once, whose ids mean something to git and the shell", async () => {
    const ids = ["-rf", "a/..", "x/y?", "lock", "é/ü*", "a/$HOME&", "HEAD", "a/b.lock"];
    const names = ids.map((_, index) => (index === 0 ? ":start" : `:c${index}`));
    const cells = ids.map(
      (id, index) => `${names[index]} {:id :${id} :schema {:input {} :output {}}}`,
    );
    const where = project({
      "workflows/w.edn": `{:id :-w..x :cells {${cells.join("\n")}} :pipeline [${names.join(" ")}]}`,
    });
    const agent = scriptedAgent('echo "export default () => ({});" > "$MYCELIUM_CELL_FILE"');
    const { data } = await where.json(["work", "--jobs", "8", "--attempts", "1", ...agent.flags]);
    assert.deepEqual(
      data.cells.map(({ id, state }) => [id, state]),
      ids.map((id) => [id, "passing"]),
    );
    assert.match(branchesOf(where).join(), /^main,mycelium\/w-x-\w+$/);
  }).timeout(120_000);

  it("a journal from a newer release is refused by name, and left as it is", async () => {
    const where = shop();
    where.write({ [JOURNAL]: '{"version":2,"type":"novel"}\n' });
    const { status, error } = await workOnTotal(where, scriptedAgent());
    assert.deepEqual([status, error.code], [2, "newer-format"]);
    assert.equal(where.read(JOURNAL), '{"version":2,"type":"novel"}\n');
  });
});
