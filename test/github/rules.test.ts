import assert from "node:assert/strict";
import { checksOn } from "../../src/github/checks.js";
import { GitHubFailure } from "../../src/github/github.js";
import { excerptAgainst } from "../../src/github/pull-request/blame.js";
import { bodyOf } from "../../src/github/pull-request/body.js";
import { PullRequestWatcher } from "../../src/github/pull-request/watcher.js";
import { mayPass, Remote, remotesOf } from "../../src/github/remotes.js";
import { Journal } from "../../src/journal/journal.js";
import { project, scratchFolder } from "../support/project.js";

const FILE = "src/cells/pay/error.ts";

describe("a failed check's output", () => {
  for (const [line, blames] of [
    [`${FILE}:3: Expected a warning`, true],
    [`${FILE}(3,7): error TS2322`, true],
    [` FAIL  ${FILE} > pays`, true],
    [`    at pay (file:///home/runner/work/shop/${FILE}:3:7)`, true],
    [`D:\\a\\shop\\${FILE.replaceAll("/", "\\")}\n  3:7  error  Unexpected any`, true],
    [`/home/runner/${FILE}\n  3:7  warning  Unexpected any`, false],
    [`${FILE}:3:7: warning: unused`, false],
    [` ✓ ${FILE} (2 tests)`, false],
    [`PASS ${FILE}`, false],
    [` create mode 100644 ${FILE}`, false],
    [`FAIL ${FILE}x`, false],
    [`FAIL my-${FILE}`, false],
  ]) {
    it(`${blames ? "blames" : "spares"} the file in ${JSON.stringify(line)}`, () => {
      assert.equal(excerptAgainst([FILE], [line]), blames ? line : undefined);
    });
  }
});

describe("a pull request's body", () => {
  const accountOf = (doc, count = 1) => ({
    ...{ commit: "abc", workflow: { id: "shop", doc }, changes: [] },
    picture: { id: "shop", nodes: [], edges: [], groups: [] },
    cells: Array.from({ length: count }, (_, index) => ({
      ...{ cell: { id: `cell/${index}` }, attempts: [] },
      verification: { kind: "failing", failure: { summary: doc } },
    })),
  });

  it("keeps a user's text in one code span, where it is no mark, mention or markup", () => {
    const text = "`@all`\n<!-- mycelium: end -->\u2028Closes #1 <img src=x>\u001b[2J";
    const body = bodyOf(accountOf(text), []);
    const span = "`` `@all` <!-- mycelium: end --> Closes #1 <img src=x> [2J ``";
    assert.equal(body.split(span).length, 3);
    assert.equal(bodyOf(accountOf("Plain"), [], body), bodyOf(accountOf("Plain"), []));
  });

  it("loses nothing of a person's where they deleted a mark", () => {
    const edited = `${bodyOf(accountOf("One"), []).replace("<!-- mycelium: end -->", "")}Mine`;
    const twice = bodyOf(accountOf("Three"), [], bodyOf(accountOf("Two"), [], edited));
    assert.equal(twice, `${edited}\n\n${bodyOf(accountOf("Three"), [])}`);
  });

  it("stays within GitHub's limit, and says what it left out", () => {
    const body = bodyOf(accountOf("x".repeat(999), 1000), []);
    assert.ok(body.length <= 65_536);
    assert.match(body, /0 of 1,?000 cells[^]*- and \d+ more/);
  });
});

describe("--merge", () => {
  const passed = { id: 1, name: "ci", status: "completed", conclusion: "success", output: {} };
  const review = (login, state) => ({ id: 1, html_url: "", user: { login }, body: "", state });
  const actions = (status, conclusion) => ({
    id: 1,
    status,
    conclusion,
    app: { slug: "github-actions" },
  });

  /** How six looks at a pull request in this state end, and after how many it was merged. */
  async function outcomeOf({ pull = {}, refusal, integration, ...lists }) {
    const stop = new AbortController();
    const pages = { check_runs: [passed], statuses: [], check_suites: [], reviews: [], ...lists };
    const open = {
      number: 1,
      html_url: "",
      state: "open",
      head: { sha: "abc" },
      base: { ref: "main" },
    };
    let looks = 0;
    const github = {
      async get(path, schema) {
        if (path.includes("permission"))
          return { permission: path.includes("peer") ? "write" : "read" };
        if (++looks === 6) stop.abort();
        return schema.parse({ ...open, mergeable: true, ...pull });
      },
      list: async (path, schema) => schema.parse(path.endsWith("reviews") ? pages.reviews : pages),
      async send() {
        if (refusal) throw new GitHubFailure("Refused.", refusal);
      },
    };
    const journal = new Journal(`${scratchFolder()}/journal.jsonl`);
    const context = { journal, signal: stop.signal, report() {} };
    const target = { github, context, collecting: { tip: async () => "abc" } };
    const filing = {
      pull: { ...open, user: "author" },
      account: { commit: "abc", cells: [], integration },
    };
    const options = { mergeBy: "merge", trusted: [], intervalMs: 0 };
    const { state, obstacle } = await new PullRequestWatcher(target, filing, options).keep();
    return obstacle ?? `${state} at look ${looks}`;
  }

  const WAITS = /The wait was stopped/;
  for (const [what, state, outcome] of [
    ["green", {}, /merged at look 2/],
    ["no check at all", { check_runs: [] }, /merged at look 4/],
    ["a cancelled run", { check_runs: [{ ...passed, conclusion: "cancelled" }] }, /not pass: ci/],
    ["a pending status", { statuses: [{ id: 1, context: "old", state: "pending" }] }, WAITS],
    ["a status in error", { statuses: [{ id: 1, context: "old", state: "error" }] }, /pass: old/],
    ["a job that has no run yet", { check_suites: [actions("in_progress")] }, WAITS],
    [
      "a workflow that cannot start",
      { check_suites: [actions("completed", "startup_failure")] },
      /not pass/,
    ],
    ["an idle app's suite", { check_suites: [{ id: 1, status: "queued" }] }, /merged/],
    [
      "an objection",
      { reviews: [review("peer", "CHANGES_REQUESTED"), review("peer", "COMMENTED")] },
      /requested by peer/,
    ],
    [
      "a lifted objection",
      { reviews: [review("peer", "CHANGES_REQUESTED"), review("peer", "APPROVED")] },
      /merged/,
    ],
    ["a stranger's objection", { reviews: [review("passer-by", "CHANGES_REQUESTED")] }, /merged/],
    ["a branch rule that is unmet", { pull: { mergeable_state: "blocked" } }, WAITS],
    ["a merge that is not worked out", { pull: { mergeable: null } }, WAITS],
    ["a conflict", { pull: { mergeable: false } }, /conflicts/],
    ["a draft", { pull: { draft: true } }, /draft/],
    ["a failing integration test", { integration: { failure: {} } }, /gate has not passed it/],
    ["a branch that moves at the last moment", { refusal: 409 }, WAITS],
    ["a method that is not allowed", { refusal: 405 }, /Refused/],
    ["its closing", { pull: { state: "closed" } }, /closed at look 1/],
  ]) {
    it(`heeds ${what}`, async () => assert.match(await outcomeOf(state), outcome));
  }
});

describe("a failed fetch or push", () => {
  for (const [status, stderr, passes] of [
    [128, "fatal: unable to access 'x': Could not resolve host: x", true],
    [128, "ssh: connect to host x port 22: Connection timed out", true],
    [128, "fatal: unable to access 'x': The requested URL returned error: 429", true],
    [1, "error: RPC failed; HTTP 502 curl 22", true],
    [1, " ! [rejected] a -> a (fetch first)", true],
    [1, "error: RPC failed; HTTP 413 curl 22", false],
    [1, " ! [remote rejected] a -> a (protected branch hook declined)", false],
    [1, "The linter failed\nerror: failed to push some refs to 'x'", false],
    [128, "fatal: Authentication failed for 'x'", false],
    [128, "git@x: Permission denied (publickey).", false],
    [128, "ERROR: Repository not found.", false],
  ]) {
    it(`is ${passes ? "tried again" : "final"} after ${JSON.stringify(stderr)}`, () => {
      assert.equal(mayPass({ status, stderr }), passes);
    });
  }

  it("is judged by git's English words, whatever the user's language", async () => {
    const { env } = process;
    process.env = { ...env, LANGUAGE: "de" };
    const gone = new Remote({ top: project({}).root }, "origin", "shop/gone", scratchFolder());
    await assert.rejects(
      gone.fetch("main").finally(() => (process.env = env)),
      (error) =>
        !(error instanceof GitHubFailure) && /Could not read from remote/.test(error.message),
    );
  });
});

describe("GitHub's side", () => {
  it("takes a failure's annotations and output as evidence, and no warning", async () => {
    const failed = {
      id: 1,
      name: "lint",
      status: "completed",
      conclusion: "failure",
      output: { title: "Two faults" },
    };
    const annotations = ["failure", "warning"].map((level) => ({
      path: FILE,
      start_line: 3,
      annotation_level: level,
      message: level,
    }));
    const pages = { check_runs: [failed], statuses: [], check_suites: [] };
    const list = async (path, schema) =>
      schema.parse(path.endsWith("annotations") ? annotations : pages);
    const [check] = await checksOn({ list }, "abc");
    assert.deepEqual(await check.evidence(), [`${FILE}:3: failure`, "Two faults"]);
  });

  it("pushes to a fork, and files against the repository that it came from", async () => {
    const where = project();
    where.git("remote", "add", "origin", "git@github.localhost:someone/shop.git");
    where.git("remote", "add", "upstream", "http://github.localhost/Acme/shop");
    const home = { name: "shop", owner: { login: "acme" } };
    const { head, base } = await remotesOf({ top: where.root }, { home });
    assert.deepEqual([head.name, head.owner, base.name], ["origin", "someone", "upstream"]);
  });
});
