// The real hook managers, linters and Git LFS, set up as their own manuals say.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { rmSync, symlinkSync } from "node:fs";
import { delimiter, join } from "node:path";
import { findGitLfs } from "../../scripts/tools.js";
import { mockGitHub } from "../support/mock-github.js";
import { pathWith, scratchFolder } from "../support/project.js";
import { LABEL, scriptedAgent, shop, statesIn, TOTAL } from "../support/shop.js";
import { install } from "./tools.js";

const TOOLS = {
  husky: "9.1.7",
  lefthook: "2.3.3",
  "@commitlint/cli": "19.8.1",
  "@commitlint/config-conventional": "19.8.1",
  "@biomejs/biome": "2.6.12",
  "lint-staged": "15.5.2",
};
const SHELL_PROGRAMS = pathWith("npx", "dirname", "basename", "uname", "tr", "sed");
const BOTH_PASS = { "order/total": "passing", "order/label": "passing" };
/** Its first try at the total has a statement that Biome refuses, and cannot safely remove. */
const CARELESS = `answer; [ $MYCELIUM_CELL$MYCELIUM_ATTEMPT != order/total1 ] || echo "debugger;" >> $MYCELIUM_CELL_FILE`;

function shopWith(tools, files, more = {}) {
  const manifest = { type: "module", devDependencies: tools, ...more };
  const where = shop({
    ".gitignore": "node_modules\n",
    "package.json": JSON.stringify(manifest),
    "biome.json": JSON.stringify({
      linter: { rules: { recommended: false, suspicious: { noDebugger: "error" } } },
    }),
    ".commitlintrc.json": '{ "extends": ["@commitlint/config-conventional"] }',
    ...files,
  });
  where.env.PATH = [where.env.PATH, SHELL_PROGRAMS].join(delimiter);
  install(where, tools);
  return where;
}

function run(where, program, ...args) {
  return execFileSync(program, args, { cwd: where.root, env: where.env, stdio: "pipe" }).toString();
}

async function succeeds(where, ...args) {
  const { status, stdout, stderr } = await where.cli(args);
  assert.equal(status, 0, stdout + stderr);
  return stdout + stderr;
}

/** Builds and lands with a commit of the user's between, and holds the result to the tools themselves. */
async function buildsWithBiomeAndCommitlint(where) {
  const start = where.git("rev-parse", "HEAD");
  const agent = scriptedAgent(CARELESS);
  await succeeds(where, "work", "--commit", ...agent.flags);
  assert.deepEqual(agent.calls(), ["order/label 1", "order/total 1", "order/total 2"]);
  assert.match(agent.note("brief-2"), /noDebugger/);
  where.git("commit", "--allow-empty", "--no-verify", "-m", "docs: say more");
  await succeeds(where, "land");

  assert.deepEqual(await statesIn(where), BOTH_PASS);
  assert.match(where.read(TOTAL.test), /\t/);
  run(where, "node_modules/.bin/biome", "check", "src", "test");
  run(where, "node_modules/.bin/commitlint", "--from", start);
  assert.equal(where.git("log", "--merges", "--format=%s"), "chore: merge mycelium/shop");
  assert.equal(where.git("status", "--porcelain") + where.git("stash", "list"), "");
}

describe("hooks from", () => {
  it("husky 9 run lint-staged, Biome and commitlint", async () => {
    const where = shopWith(
      TOOLS,
      {
        ".husky/pre-commit": "lint-staged\n",
        ".husky/commit-msg": "npx --no -- commitlint --edit $1\n",
      },
      { "lint-staged": { "*.ts": "biome check --write" } },
    );
    run(where, "node_modules/.bin/husky");
    await succeeds(where, "scaffold");
    await buildsWithBiomeAndCommitlint(where);
  });

  it("lefthook run Biome and commitlint", async () => {
    const where = shopWith(TOOLS, {
      "lefthook.yml": `pre-commit:
  commands:
    check:
      glob: "*.ts"
      run: npx --no -- biome check --write {staged_files}
      stage_fixed: true
commit-msg:
  commands:
    lint:
      run: npx --no -- commitlint --edit {1}
`,
    });
    run(where, "node_modules/.bin/lefthook", "install");
    await buildsWithBiomeAndCommitlint(where);
  });

  it("husky 8 run all tests before each commit and push, while cells are stubs", async () => {
    const scripts = { test: "vitest run" };
    const where = shopWith({ husky: "8.0.3", vitest: "4.1.12" }, {}, { scripts });
    const hub = await mockGitHub(where);
    run(where, "node_modules/.bin/husky", "install");
    run(where, "node_modules/.bin/husky", "add", ".husky/pre-commit", "npm test");
    const prePush = `cat > ~/pushed; grep -q quantity ${TOTAL.source}; npm test; test ! -e ~/frozen`;
    run(where, "node_modules/.bin/husky", "add", ".husky/pre-push", prePush);
    await succeeds(where, "scaffold");
    const script = `answer; sed -i s/node:test/vitest/ $MYCELIUM_TEST_FILE`;
    await succeeds(where, "work", "--commit", "--prepare", "--agent", "me");
    await succeeds(where, "work", "order/total", ...scriptedAgent(script).flags);
    assert.doesNotMatch(where.git("show", `mycelium/shop:${LABEL.test}`), /skip/);

    run(where, "touch", join(where.env.HOME, "frozen"));
    assert.match((await where.json(["pr"])).error.message, /pre-push hook refuses[^]*skipHooks/);
    assert.equal(hub.git("branch", "--list", "mycelium/*"), "");
    rmSync(join(where.env.HOME, "frozen"));
    await succeeds(where, "pr");
    const [ref, tip] = ["refs/heads/mycelium/shop", hub.git("rev-parse", "mycelium/shop")];
    const pushed = run(where, "cat", join(where.env.HOME, "pushed"));
    assert.equal(pushed, `${ref} ${tip} ${ref} ${"0".repeat(40)}\n`);
  });
});

describe("with Git LFS", () => {
  it("cells are built though a file was never fetched, and a push uploads the others", async () => {
    const where = shop();
    const programs = scratchFolder("bin");
    symlinkSync(findGitLfs(), join(programs, "git-lfs"));
    where.env.PATH = [where.env.PATH, programs].join(delimiter);
    const hub = await mockGitHub(where);
    const bare = hub.git("rev-parse", "--absolute-git-dir");
    where.git("config", "lfs.url", `file://${bare}`);
    where.git("lfs", "install");
    where.git("lfs", "track", "*.bin");
    const pointer = `version https://git-lfs.github.com/spec/v1\noid sha256:${"a".repeat(64)}\nsize 9\n`;
    where.commit({ "missing.bin": pointer });
    where.git("push", "--no-verify", "origin", "main");
    where.git("fetch", bare, "main:refs/remotes/origin/main");
    where.commit({ "here.bin": "The real content." });
    where.commit({ "mycelium.json": '{ "commands": ["grep -q real here.bin"] }' });

    const content = where.read("here.bin");
    const work = (cell) => where.cli(["work", cell, "--attempts=1", ...scriptedAgent().flags]);
    where.write({ "here.bin": `${where.git("show", "HEAD:here.bin")}\n` });
    assert.match((await work("order/total")).stdout, /grep -q real/);
    where.git("lfs", "checkout", "here.bin");
    assert.equal(where.read("here.bin"), content);
    await succeeds(where, "work", ...scriptedAgent().flags);
    assert.equal(where.has(".git/lfs/logs"), false);
    await succeeds(where, "pr");
    run(where, "grep", "-rq", "The real content.", join(bare, "lfs"));
    await succeeds(where, "land");
    assert.deepEqual(await statesIn(where), BOTH_PASS);
    assert.equal(where.git("status", "--porcelain"), "");
  });
});

describe("with signing by an SSH key", () => {
  it("each commit that lands is signed", async () => {
    const where = shop();
    where.env.PATH = [where.env.PATH, pathWith("ssh-keygen")].join(delimiter);
    const key = join(where.env.HOME, "key");
    run(where, "ssh-keygen", "-t", "ed25519", "-N", "", "-f", key);
    where.write({ ".git/signers": `test@example.test ${run(where, "cat", `${key}.pub`)}` });
    for (const setting of Object.entries({
      "gpg.format": "ssh",
      "gpg.ssh.allowedSignersFile": where.path(".git/signers"),
      "user.signingKey": key,
      "commit.gpgSign": "true",
      "merge.verifySignatures": "true",
    }))
      where.git("config", ...setting);
    await succeeds(where, "scaffold");
    const secondTry = "[ $MYCELIUM_ATTEMPT = 2 ] && answer || touch stray";
    await succeeds(where, "work", "--commit", ...scriptedAgent(secondTry).flags);
    await succeeds(where, "land");
    assert.equal(where.git("log", "--format=%G?"), "G\nG\nG\nN");
  });
});
