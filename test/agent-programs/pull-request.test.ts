// Longer stories of a pull request, with the real gh. test/github has the usual one.
import assert from "node:assert/strict";
import { mall } from "../support/mall.js";
import { checkRun, mockGitHub, reviewComment } from "../support/mock-github.js";
import { eventually } from "../support/project.js";
import { journalIn } from "../support/questions.js";
import { LABEL, scriptedAgent, shop, TOTAL } from "../support/shop.js";

const WATCH = ["--watch", "--interval", "0.1"];
const MEND = 'echo "// mended" >> "$MYCELIUM_CELL_FILE"';

async function built() {
  const where = shop();
  const hub = await mockGitHub(where);
  await where.cli(["work", ...scriptedAgent().flags]);
  return { where, hub };
}

function says({ output }, pattern) {
  return eventually(() => pattern.test(output.stderr), pattern, 200_000).catch(() =>
    assert.fail(output.stderr),
  );
}

describe("the real gh, over a pull request's life", function () {
  this.timeout(600_000);

  it("files a sub-workflow against its parent, mends it there, and takes the merge in above", async () => {
    const { where, work } = mall({ shop: ["shop/a", "billing"], billing: ["bill/a"] });
    const hub = await mockGitHub(where);
    await work();
    hub.reviewComments.push(reviewComment(1, "author", "src/cells/bill/a.ts", "Explain it."));
    const flags = [...WATCH, "--merge", ...scriptedAgent(MEND).flags];
    const { data, error } = await where.json(["pr", "billing", ...flags]);
    assert.deepEqual(
      [data.branch, data.base, data.state, data.reassigned],
      ["mycelium/shop.billing", "mycelium/shop", "merged", ["bill/a"]],
      error?.message,
    );
    assert.match(hub.pulls[0].body, /1 of 1 cell verified/);

    assert.equal((await where.json(["pr"])).data.base, "main");
    assert.match(hub.pulls[1].body, /2 of 2 cells verified/);
    assert.match(hub.git("show", "mycelium/shop:src/cells/bill/a.ts"), /mended/);
  });

  it("gives a check up after three repairs, and a second watch repeats nothing", async () => {
    const { where, hub } = await built();
    const annotations = [{ path: LABEL.source, annotation_level: "failure", message: "No." }];
    hub.intercept = ({ path }) => {
      const [, sha] = /^commits\/(\w+)/.exec(path) ?? [];
      if (!sha || hub.checkRuns.some(({ head_sha }) => head_sha === sha)) return;
      hub.checkRuns.push(checkRun(hub.checkRuns.length + 1, sha, "failure", { annotations }));
    };
    const agent = scriptedAgent(MEND);
    for (const round of [1, 2]) {
      const watch = where.start(["pr", ...WATCH, ...agent.flags]);
      await says(watch, /These checks do not pass: job 4/);
      assert.match((await where.json(["pr", "--merge"])).error.message, /watches .* already/);
      watch.child.kill("SIGINT");
      assert.equal((await watch.ended).status, 0, `round ${round}`);
      assert.equal(agent.calls().length, 3);
    }
    const [note, ...others] = journalIn(where).read().mail.open();
    assert.match(note.text, /still fails in order\/label, after 3 repairs/);
    assert.deepEqual(others, []);
  });

  it("keeps what someone else pushed, even after the branch is deleted here and built again", async () => {
    const { where, hub } = await built();
    await where.json(["pr"]);
    where.git("switch", "--detach", "mycelium/shop");
    where.commit({ "THEIRS.md": "Theirs\n" }, "Their commit");
    where.git("push", "origin", "HEAD:mycelium/shop");
    where.git("switch", "main");
    await where.json(["pr"]);
    where.git("branch", "-D", "mycelium/shop");
    where.commit({ "README.md": "Later\n" });
    await where.cli(["work", ...scriptedAgent().flags]);

    const { error } = await where.json(["pr"]);
    assert.equal(hub.git("show", "mycelium/shop:README.md"), "Later", error?.message);
    assert.equal(hub.git("show", "mycelium/shop:THEIRS.md"), "Theirs");
  });

  it("publishes no commit made since it began, and a new watch follows a rewritten branch", async () => {
    const { where, hub } = await built();
    where.commit({ "README.md": "A draft\n" });
    await where.cli(["work"]);
    const agent = scriptedAgent(MEND);
    const first = where.start(["--json", "pr", ...WATCH, ...agent.flags]);
    await says(first, /It has no checks/);
    const pushed = hub.git("rev-parse", "mycelium/shop");
    where.write({ "README.md": "Final\n" });
    where.git("commit", "-a", "--amend", "-m", "Reword");
    hub.reviewComments.push(reviewComment(1, "helper[bot]", TOTAL.test, "Test zero."));
    await says(first, /helper\[bot\], who may not push/);
    hub.reviewComments.push(reviewComment(2, "author", TOTAL.source, "Explain it."));
    assert.match(JSON.parse((await first.ended).stdout).error.message, /your checkout has moved/);
    assert.deepEqual([agent.calls(), hub.git("rev-parse", "mycelium/shop")], [[], pushed]);

    hub.reviewComments.push(reviewComment(3, "helper[bot]", LABEL.test, "Test zero."));
    const flags = [...WATCH, "--merge", "--trust", "helper[bot]", ...agent.flags];
    const { data, error } = await where.json(["pr", ...flags]);
    assert.deepEqual(data.reassigned, ["order/total", "order/label"], error?.message);
    assert.equal(hub.git("show", "main:README.md"), "Final");
    assert.doesNotMatch(hub.git("log", "--format=%s", "main"), /Change files/);
  });
});
