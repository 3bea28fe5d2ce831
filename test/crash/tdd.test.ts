import assert from "node:assert/strict";
import { setTimeout as delay } from "node:timers/promises";
import fc from "fast-check";
import { eventually } from "../support/project.js";
import { branchesOf, isAlive, scriptedAgent } from "../support/shop.js";
import { code, FEE, LARGE, phasesIn, plan, post, SMALL, tests } from "../support/team.js";

const SEED = Number(process.env.CRASH_SEED ?? 1);
const JOURNAL = ".git/mycelium/journal.jsonl";

/** It goes by its role alone, so a turn may be taken twice. Each first coder edits the test. */
const TEAM = `echo $$ >> "$NOTES/pids"
case "$MYCELIUM_ROLE $MYCELIUM_ATTEMPT $MYCELIUM_BEHAVIOUR" in
architect*) ${plan(SMALL, LARGE)};;
tester*small*) ${tests(SMALL)};;
tester*) ${tests(SMALL, LARGE)};;
"coder 1"*) ${tests()};;
coder*small*) ${code("2 + 3")};;
refactorer*small*) ${code("5")};;
*) ${code("total < 100 ? 5 : 0")};;
esac`;

describe(`a test-first launcher that is killed again and again (CRASH_SEED=${SEED})`, () => {
  for (const round of [1, 2, 3]) {
    it(`gets a little further each time, and ends right, in round ${round}`, async () => {
      const where = post();
      const agent = scriptedAgent(TEAM);
      const args = ["work", "--tdd", "--attempts", "9", ...agent.flags];
      const steps = () =>
        where.has(JOURNAL) ? where.read(JOURNAL).match(/"type":"(cycle|judged|refused)"/g) : [];
      const moment = fc.record({ after: fc.integer({ min: 1, max: 5 }), lateMs: fc.nat(120) });
      const moments = fc.sample(fc.noBias(moment), { seed: SEED * 100 + round, numRuns: 20 });
      let kills = 0;
      for (const { after, lateMs } of moments) {
        const due = (steps()?.length ?? 0) + after;
        const { child, ended } = where.start(args);
        await eventually(
          () => child.exitCode !== null || steps()?.length >= due,
          "a step",
          120_000,
        );
        await delay(lateMs);
        child.kill("SIGKILL");
        const { status, stdout } = await ended;
        assert.ok(!status, stdout);
        if (status === 0) break;
        kills++;
        await eventually(() => !agent.note("pids")?.split("\n").some(isAlive), "the agents to end");
      }

      const { status, stdout } = await where.cli(args);
      assert.equal(status, 0, stdout);
      assert.ok(kills >= 5, `Only ${kills} kills met a launcher.`);
      assert.equal(
        where.git("log", "--format=%s", "main..mycelium/post"),
        "feat: write the cell post/fee",
      );
      assert.match(where.git("show", `mycelium/post:${FEE.source}`), /total < 100/);
      assert.match(where.git("show", `mycelium/post:${FEE.test}`), /small order[^]*large order/);
      assert.deepEqual(
        phasesIn(where).filter((subject) => /^\[(RED|GREEN)/.test(subject)),
        [SMALL, LARGE].flatMap(({ title }) => [`[RED] ${title}`, `[GREEN] ${title}`]),
      );
      assert.deepEqual(branchesOf(where), ["main", "mycelium/post"]);
    }).timeout(600_000);
  }
});
