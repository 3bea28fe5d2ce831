import assert from "node:assert/strict";
import { chmodSync, existsSync, readFileSync, utimesSync } from "node:fs";
import { DUMMY_KEY } from "../support/mock-anthropic.js";
import { eventually, project } from "../support/project.js";
import { branchesOf, isAlive, scriptedAgent, shop, TOTAL, TOTAL_ANSWER } from "../support/shop.js";
import { startInTerminal } from "../support/terminal.js";

const JOURNAL = ".git/mycelium/journal.jsonl";
const HANG = 'echo "// half done" >> $MYCELIUM_CELL_FILE; echo $$ > "$NOTES/pid"; sleep 100';

describe("control", function () {
  this.timeout(120_000);

  it("stop ends a worker, changes shows its edits, and only its name cleans them away", async () => {
    const where = shop();
    const agent = scriptedAgent(`echo thinking; ${HANG}`);
    const terminal = startInTerminal(where, ["work", "order/total", ...agent.flags]);
    await terminal.shows(/◐ order\/total {2}being written\s+0\/1 merged, 1 at work/);
    const pid = await eventually(() => agent.note("pid"), "the agent");
    assert.deepEqual((await where.json(["stop", "order/total"])).data.stopped, ["order/total"]);
    assert.equal(isAlive(pid), false);
    assert.equal(await terminal.ended, 1);

    assert.match((await where.cli(["logs", "order/total"])).stdout, /^attempt 1 .*\n│ thinking\n$/);
    assert.match((await where.cli(["changes", "order/total"])).stdout, /^\+\/\/ half done$/m);
    assert.match(
      (await where.cli(["clean"])).stdout,
      /Kept mycelium\/shop.order-total: it holds unmerged/,
    );
    const { data } = await where.json(["clean", "order/total"]);
    const [ref] = /refs\S+/.exec(data.removed[0].why);
    assert.match(where.git("show", `${ref}:${TOTAL.source}`), /half done/);
    assert.equal(existsSync(agent.note("folder")), false);
    await where.cli(["clean"]);
    assert.deepEqual(branchesOf(where), ["main"]);
  });

  it("pause starts no attempt until unpause, and an impasse shows its history", async () => {
    const agent = scriptedAgent("await_file go");
    const second = scriptedAgent("echo second");
    const settings = {
      agentCommand: agent.flags[1],
      retryWith: [{ agentCommand: second.flags[1] }],
    };
    const where = shop({ "mycelium.json": JSON.stringify(settings) });
    const launcher = where.start(["work", "order/total", "--attempts", "2", "--run-dollars", "1"]);
    await eventually(() => agent.note("folder"), "the agent");
    assert.deepEqual((await where.json(["pause"])).data.working, ["order/total"]);
    agent.release("go");
    await eventually(() => launcher.output.stderr.includes("paused until"), "the pause");
    assert.deepEqual(second.calls(), []);
    await where.cli(["unpause"]);
    const { stdout, stderr } = await launcher.ended;
    assert.deepEqual([agent.calls(), second.calls()], [["order/total 1"], ["order/total 2"]]);
    const history = /1\. command, refused by files: .*\n\s+2\. command, refused by files/;
    assert.match(stdout, history);
    assert.match((await where.cli(["status"])).stdout, history);
    assert.match(stderr, /the agent command reports no cost, so runDollars cannot hold it/);
    assert.ok(!stderr.includes("\x1b"));
  });

  it("a verified cell waits for approve through later launches, and retry takes a note", async () => {
    const where = shop();
    const agent = scriptedAgent("answer; echo Unchanged: it has integers.");
    const held = await where.json(["work", "order/total", "--review", ...agent.flags]);
    assert.deepEqual([held.status, held.data.cells[0].awaitsApproval], [0, true]);
    assert.equal((await where.json(["work", "order/total"])).data.cells[0].awaitsApproval, true);
    await where.cli(["retry", "order/total", "--note", "Use `integers`.", ...agent.flags]);
    assert.match(agent.note("brief-1"), /## Notes from the user[^]*> Use `integers`\./);
    assert.equal(where.git("log", "main..mycelium/shop"), "");

    assert.equal((await where.json(["approve", "shop"])).data.cells[0].state, "passing");
    assert.equal(
      where.git("show", `mycelium/shop:${TOTAL.source}`),
      TOTAL_ANSWER[TOTAL.source].trim(),
    );
    assert.equal(agent.calls().length, 2);
    assert.equal((await where.json(["approve", "order/total"])).error.code, "not-waiting");
  });

  it("an outage is said once, and a key reaches no log, brief, journal or hook", async () => {
    const where = shop();
    where.write({ ".git/hooks/pre-commit": '#!/bin/sh\nenv > "$HOME/hook"' });
    chmodSync(where.path(".git/hooks/pre-commit"), 0o755);
    const agent = scriptedAgent(`echo "// $GEMINI_API_KEY" >> $MYCELIUM_CELL_FILE
      [ $MYCELIUM_ATTEMPT = 1 ] || { echo "Refused: $GEMINI_API_KEY"; exit 75; }`);
    const env = { GEMINI_API_KEY: DUMMY_KEY };
    const { stdout, stderr } = await where.cli(["work", "--jobs", "1", ...agent.flags], { env });
    assert.match(stdout, /^○ order\/total, order\/label: .* Refused: \[key\]\n$/);
    assert.equal(agent.calls().length, 2);
    assert.match(agent.note("brief-2"), /holds an agent's API key/);
    const hook = readFileSync(`${where.env.HOME}/hook`, "utf8");
    const log = (await where.cli(["logs", agent.calls()[0].split(" ")[0]])).stdout;
    for (const text of [stderr, log, hook, agent.note("brief-2"), where.read(JOURNAL)]) {
      assert.ok(!text.includes(DUMMY_KEY), text);
    }
  });

  it("doctor names what is wrong, and work refuses a broken sandbox", async () => {
    const where = shop({ "mycelium.json": '{ "sandbox": ["no-such-sandbox"], "agent": "codex" }' });
    where.git("config", "user.name", "");
    const { status, data } = await where.json(["doctor"], { env: { OPENAI_API_KEY: DUMMY_KEY } });
    const errors = data.checks.filter(({ result }) => result === "error").map(({ name }) => name);
    assert.deepEqual([status, errors], [1, ["commits", "agent", "sandbox"]]);
    assert.equal(data.checks.at(-1).message, "set, and not tried: OPENAI_API_KEY");
    assert.match((await where.json(["work", "--agent", "me"])).error.message, /no-such-sandbox/);
    assert.deepEqual(branchesOf(where), ["main"]);
  });
});

describe("beside the user's own git", () => {
  it("reading takes no lock: the user can commit at any moment", async () => {
    const where = shop();
    // With a file's time changed, a git that may take optional locks rewrites the index.
    utimesSync(where.path("workflows/shop.edn"), 1, 1);
    const index = where.read(".git/index");
    await where.cli(["doctor"]);
    assert.equal(where.read(".git/index"), index);

    where.git("branch", "mycelium/shop");
    const reading = where.start(["status"]);
    while (reading.child.exitCode === null) {
      where.commit({ "notes.txt": String(Math.random()) });
      await new Promise((resolve) => setTimeout(resolve, 20));
    }
    assert.equal((await reading.ended).status, 0);
  });

  it("a submodule is named as missing, and stays as it is", async () => {
    const where = shop();
    const library = project({ "a.txt": "a" }).root;
    where.git("clone", library, "vendor/lib");
    where.commit({ ".gitmodules": `[submodule "lib"]\n\tpath = vendor/lib\n\turl = ${library}\n` });
    assert.match(where.git("ls-tree", "HEAD", "vendor/lib"), /^160000 commit/);
    const { status, stderr } = await where.cli(["work", "order/total", ...scriptedAgent().flags]);
    assert.equal(status, 0);
    assert.match(stderr, /the submodules vendor\/lib are missing/);
    assert.equal(where.git("diff", "main", "mycelium/shop", "--", "vendor"), "");
  });
});
