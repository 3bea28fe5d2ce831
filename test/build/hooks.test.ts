// Plain shell hooks. `npm run test:repositories` has the real hook managers.
import assert from "node:assert/strict";
import { chmodSync, readFileSync, rmSync } from "node:fs";
import { messageFor } from "../../src/build/commit-message.js";
import { refuseObjectingHooks } from "../../src/build/hooks/trial.js";
import { requireRepository } from "../../src/git/repository.js";
import { buildContextOf } from "../../src/project/build-context.js";
import { openProject } from "../../src/project/project.js";
import { settingsSchema } from "../../src/project/settings.js";
import { eventually } from "../support/project.js";
import { branchesOf, scriptedAgent, shop, SHOP, statesIn, TOTAL } from "../support/shop.js";

function addHooks(where, folder, hooks) {
  for (const [name, script] of Object.entries(hooks)) {
    where.write({ [`${folder}/${name}`]: `#!/bin/sh\n${script}\n` });
    chmodSync(where.path(`${folder}/${name}`), 0o755);
  }
}

const settingsOf = (settings) => ({ "mycelium.json": JSON.stringify(settings) });
const noteOf = (where, name) => readFileSync(`${where.env.HOME}/${name}`, "utf8").trim();

describe("the user's hooks", () => {
  it("are not blamed for missing the user's own file, which --commit leaves out", async () => {
    const where = shop();
    addHooks(where, ".git/hooks", { "pre-commit": "cat src/money.ts" });
    where.write({
      "workflows/shop.edn": SHOP.replace(":id :order/total", '$& :uses ["src/money.ts"]'),
      "src/money.ts": "export const CENTS = 100;",
    });
    const { error } = await where.json(["work", "--commit", ...scriptedAgent().flags]);
    assert.match(error.message, /so commit src\/money.ts first/);
  });

  it("judge each commit for their branch, with their ignored tools, and no scratch commit", async () => {
    const where = shop({ ".gitignore": "node_modules\n.hooks\ndist\n.env\n" });
    where.write({ ".env": "WORD=FIXME\n", "dist/built": "theirs" });
    addHooks(where, "node_modules/.bin", { lint: '! git diff --cached | grep "^+.*$1"' });
    const listeners = ["post-commit", "post-checkout", "post-merge", "pre-merge-commit"];
    addHooks(where, ".hooks", {
      ...Object.fromEntries(listeners.map((name) => [name, `echo ${name} >> ~/heard`])),
      "reference-transaction": "cat >> ~/refs",
      "prepare-commit-msg": 'printf "\\nOn: %s\\n" $(git symbolic-ref --short HEAD) >> $1',
      "commit-msg": "grep -q '^feat: ' $1",
      "pre-commit": `. ./.env; echo mine > dist/built
        node_modules/.bin/lint $WORD || { echo "Leave no $WORD."; exit 1; }
        if grep -qs quantity ${TOTAL.source} && ! grep -q Licensed ${TOTAL.source}; then
          echo "// Licensed." >> ${TOTAL.source}; exit 1
        fi`,
    });
    where.git("config", "core.hooksPath", ".hooks");
    const agent = scriptedAgent(
      'answer; [ $MYCELIUM_ATTEMPT = 2 ] || echo "// FIXME" >> $MYCELIUM_CELL_FILE',
    );
    const work = await where.cli(["work", "order/total", ...agent.flags]);
    assert.equal(work.status, 0, work.stdout + work.stderr);
    assert.match(agent.note("brief-2"), /pre-commit hook refuses[^]*Leave no FIXME\./);
    assert.equal(where.read("dist/built"), "theirs");
    assert.doesNotMatch(noteOf(where, "refs"), /order-total|history|draft/);

    where.write({ "notes.md": "Mine.\n" });
    where.git("add", "notes.md");
    where.git("-c", "core.hooksPath=none", "commit", "-m", "Add notes");
    const land = await where.cli(["land"]);
    assert.equal(land.status, 0, land.stdout + land.stderr);
    assert.equal(noteOf(where, "heard"), "pre-merge-commit\npost-merge");
    assert.match(where.read(TOTAL.source), /quantity.*\n\/\/ Licensed\.\n$/);
    assert.equal((await statesIn(where))["order/total"], "passing");
    const merge = where.git("rev-list", "--merges", "HEAD");
    assert.equal(
      where.git("show", "--no-patch", "--format=%B", merge, `${merge}^2`),
      "feat: merge mycelium/shop\n\nOn: mycelium/shop\n\nfeat: write the cell order/total\n\nOn: mycelium/shop",
    );
  });

  it("cannot rewrite a cell into one that fails, and judge at landing what they have not seen", async () => {
    const where = shop(settingsOf({ attempts: 1 }));
    addHooks(where, ".git/hooks", {
      "pre-commit": `grep -qs quantity ${TOTAL.source} || exit 0
        echo "export default () => ({ total: 0 });" > ${TOTAL.source}; git add -A`,
    });
    const { flags } = scriptedAgent();
    const { data } = await where.json(["work", "order/total", ...flags]);
    assert.match(data.cells[0].message, /pre-commit hook rewrote it, and then/);
    assert.equal(where.git("rev-list", "--count", "main..mycelium/shop"), "0");

    rmSync(where.path(".git/hooks/pre-commit"));
    assert.equal((await where.json(["work", "order/total", ...flags])).status, 0);
    addHooks(where, ".git/hooks", { "pre-commit": "! git diff --cached | grep -o 'data.price'" });
    const { error } = await where.json(["land"]);
    assert.match(error.message, /pre-commit hook refuses.*\n {2}data\.price/);
    assert.equal(where.has(TOTAL.source), false);
  });

  it("that would refuse any cell stop the work before an agent starts, and name the setting", async () => {
    const where = shop(settingsOf({ commandSeconds: 1 }));
    const agent = scriptedAgent();
    for (const [name, script, expected] of [
      [
        "commit-msg",
        "grep -q SHOP-1 $1 || { echo No ticket; exit 1; }",
        /No ticket\s.*"commitMessage"/,
      ],
      ["pre-commit", "read answer < /dev/tty", /tty[^]*"skipHooks"/],
      ["pre-commit", "sleep 100", /out of time[^]*"commandSeconds"/],
    ]) {
      addHooks(where, ".git/hooks", { [name]: script });
      const { error } = await where.json(["work", ...agent.flags]);
      assert.match(error.message, expected);
    }
    assert.deepEqual([agent.calls(), branchesOf(where)], [[], ["main"]]);
    assert.match((await where.cli(["doctor"])).stdout, /hooks.*"commandSeconds"/);

    where.write(settingsOf({ skipHooks: ["pre-commit"], commitMessage: "SHOP-1 {Subject}" }));
    const { stderr } = await where.cli(["work", "--commit", "--agent-command", "exit 75"]);
    assert.match(stderr, /"skipHooks" keeps these hooks from judging the work: pre-commit/);
    assert.equal(
      where.git("log", "-1", "--format=%s"),
      "SHOP-1 Update the manifests and scaffolds",
    );
  });

  it("are tried with the user's own code, where a cell shares its file", async () => {
    const where = shop({
      "workflows/shop.edn": SHOP.replace(":id :order/total", '$& :impl "src/prices.ts#total"'),
      "src/prices.ts": "export const CENTS = 100;\n",
    });
    addHooks(where, ".git/hooks", {
      "pre-commit": "! git diff --cached --quiet && grep CENTS src/prices.ts",
    });
    const context = buildContextOf(openProject(where.root), await requireRepository(where.root), {
      env: where.env,
      signal: new AbortController().signal,
    });
    const trial = () => refuseObjectingHooks(context, context.cells.get("order/total"));
    await assert.doesNotReject(trial);
    addHooks(where, ".git/hooks", { "pre-commit": "grep DOLLARS src/prices.ts" });
    await assert.rejects(trial, /no cell could be committed/);
  });

  it("that run all tests pass while other cells are stubs", async () => {
    const where = shop();
    await where.cli(["scaffold"]);
    // A stub's test fails, unless it is skipped.
    addHooks(where, ".git/hooks", {
      "pre-commit": `for cell in total label; do
          grep -q "not written" src/cells/order/$cell.ts && grep " it(" test/cells/order/$cell.test.ts && exit 1
        done; exit 0`,
    });
    const work = await where.cli(["work", "--commit", "--jobs=1", ...scriptedAgent().flags]);
    assert.equal(work.status, 0, work.stdout + work.stderr);
    assert.doesNotMatch(where.git("log", "--patch", "mycelium/shop"), /\.skip/);
    assert.equal(where.git("status", "--porcelain"), "");
  });
});

describe("a commit's message", () => {
  const messageOf = (subject, body, settings = {}) =>
    messageFor(settingsSchema.parse(settings), { type: "feat", subject, body });

  it("has no line past 100 characters, and loses no word", () => {
    const [subject, body] = [`write ${"a".repeat(120)}`, "word ".repeat(40)];
    const message = messageOf(subject, body);
    assert.equal(Math.max(...message.split("\n").map(({ length }) => length)), 100);
    assert.equal(
      message.replace(/^.*|\s/, "").replace(/\s/g, ""),
      (subject + body).replace(/\s/g, ""),
    );
  });

  it("follows the setting, with its trailers last", () => {
    const commitMessage = "{type}(cells): {Subject}\n\nRefs: #12";
    assert.equal(
      messageOf("write $& {type}", "Why.", { commitMessage }),
      "feat(cells): Write $& {type}\n\nWhy.\n\nRefs: #12\n",
    );
    assert.throws(() => messageOf("", "", { commitMessage: "{subject} {cell}" }), /only \{type\}/);
  });
});

describe("in a repository that has", () => {
  it("a branch named mycelium, the prefix is set, and unlanded work follows its change", async () => {
    const where = shop();
    const agent = scriptedAgent();
    const work = (...flags) => where.json(["work", "order/total", ...flags, ...agent.flags]);
    where.git("branch", "mycelium");
    assert.match((await work()).error.message, /one named mycelium\. Set "branchPrefix"/);
    where.git("branch", "feature/shop");
    where.commit(settingsOf({ branchPrefix: "feature/" }));
    assert.match((await work()).error.message, /one named feature\/shop\./);

    where.commit(settingsOf({ branchPrefix: "kim.lee/cells/" }));
    assert.equal((await work()).status, 0);
    where.commit(settingsOf({ branchPrefix: "bot/" }));
    assert.equal((await statesIn(where))["order/total"], "passing");
    assert.equal((await work()).status, 0);
    assert.deepEqual(branchesOf(where), ["bot/shop", "feature/shop", "main", "mycelium"]);
    assert.match((await where.cli(["land"])).stdout, /^Landed bot\/shop: order\/total/);
    assert.deepEqual(agent.calls(), ["order/total 1"]);
  });

  it("a required filter that fails, and a lock of another git's, a cell is built", async () => {
    const where = shop({ ".gitattributes": "*.bin filter=big\n", "logo.bin": "pointer\n" });
    const filter = { clean: "grep -v pointer; echo stored", smudge: "false", required: "true" };
    for (const [key, value] of Object.entries(filter))
      where.git("config", `filter.big.${key}`, value);
    where.write({ ".git/packed-refs.lock": "" });
    const agent = scriptedAgent(`answer; touch '${where.path(".git/packed-refs.lock")}'`);
    const launcher = where.start(["work", "order/total", ...agent.flags]);
    await eventually(() => /Waiting for the git/.test(launcher.output.stderr), "its wait");
    rmSync(where.path(".git/packed-refs.lock"));
    // It is taken again, for longer than git alone would wait to delete the cell's branch.
    await eventually(() => where.git("log", "--branches", "--grep=write the cell"), "the merge");
    await new Promise((resolve) => setTimeout(resolve, 1500));
    rmSync(where.path(".git/packed-refs.lock"));
    const { status, stdout, stderr } = await launcher.ended;
    assert.equal(status, 0, stdout + stderr);
    assert.match(
      stderr,
      /filter .*false.* failed, so cells are tried with its files as git stores/,
    );
    assert.deepEqual(branchesOf(where), ["main", "mycelium/shop"]);
  });

  it("a changed `uses` file, --commit takes only the manifest, and names what else differs", async () => {
    const where = shop({ "src/db.ts": "export const version = 1;\n" });
    where.write({
      "workflows/shop.edn": SHOP.replace(
        ":id :order/total",
        ':id :order/total :uses ["src/db.ts"]',
      ),
      "src/db.ts": "export const version = 2;\n",
      "migrations/2.sql": "",
    });
    const agent = scriptedAgent();
    const { error } = await where.json(["work", "--commit", ...agent.flags]);
    assert.match(error.message, /commit src\/db\.ts first.*differ too: migrations\/2\.sql/);
    assert.equal(where.git("show", "--name-only", "--format="), "workflows/shop.edn");
    assert.deepEqual(agent.calls(), []);
  });
});
