import assert from "node:assert/strict";
import { existsSync, rmSync, writeFileSync } from "node:fs";
import { crashAndRecover, momentsFrom } from "../support/crashes.js";
import { branchesOf, scriptedAgent, shop } from "../support/shop.js";

/** Its kills fall before, at and after the gate. `npm run test:crash` makes fifty. */
const SEED = 11;

describe("a launcher that is killed outright", function () {
  this.timeout(180_000);

  it("loses nothing, merges nothing twice and leaves nothing behind, after three kills", async () => {
    assert.equal(await crashAndRecover(momentsFrom(SEED, 3)), 3);
  });

  it("between a merge and its tidying leaves no worktree, once work has run again", async () => {
    const where = shop();
    const agent = scriptedAgent();
    const launcher = where.start(["work", "order/total", ...agent.flags]);
    // The hook kills it as the collecting branch moves from one commit to another.
    const hook = `#!/bin/sh
while read -r from to ref; do
  case "$1 $ref $from" in "committed refs/heads/mycelium/shop "*[1-9a-f]*) kill -9 ${launcher.child.pid};; esac
done`;
    writeFileSync(where.path(".git/hooks/reference-transaction"), hook, { mode: 0o755 });
    assert.equal((await launcher.ended).status, null);
    rmSync(where.path(".git/hooks/reference-transaction"));
    assert.ok(existsSync(agent.note("folder")));

    assert.equal((await where.cli(["work", "order/total"])).status, 0);
    assert.equal(existsSync(agent.note("folder")), false);
    assert.deepEqual(branchesOf(where), ["main", "mycelium/shop"]);
    assert.equal(where.git("rev-list", "--count", "main..mycelium/shop"), "1");
  });
});
