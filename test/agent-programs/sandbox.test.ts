import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { cachePath } from "../../scripts/steps.js";
import { answerWhenAsked } from "../support/questions.js";
import { scriptedAgent, shop, TOTAL, TOTAL_ANSWER } from "../support/shop.js";

/** As in docs/trust.md. */
const BUBBLEWRAP = "bwrap --ro-bind / / --dev /dev --bind {temp} {temp} --bind {folder} {folder}";

describe("the real bubblewrap, as the sandbox", function () {
  this.timeout(600_000);

  it("keeps an agent and a cell's tests from writing elsewhere, and lets the cell be built", async () => {
    const outside = cachePath("agents", `outside-the-sandbox-${process.pid}`);
    const where = shop({ "mycelium.json": JSON.stringify({ sandbox: BUBBLEWRAP.split(" ") }) });
    const agent = scriptedAgent(
      `answer; mycelium ask Which > "$NOTES/heard"; touch '${outside}' 2> "$NOTES/denied"; mycelium test order/total > "$NOTES/tested" 2>&1`,
      {
        [TOTAL.test]: `${TOTAL_ANSWER[TOTAL.test]}
import { writeFileSync } from "node:fs";
it("is confined", () => assert.throws(() => writeFileSync(${JSON.stringify(outside)}, ""), /EROFS/));`,
      },
    );
    void answerWhenAsked(where, "That one.");
    const { data } = await where.json(["work", "order/total", ...agent.flags]);
    assert.deepEqual(
      [data.cells[0].state, data.cells[0].attempts],
      ["passing", 1],
      data.cells[0].message,
    );
    assert.equal(agent.note("heard"), "That one.");
    assert.match(agent.note("denied"), /Read-only file system/);
    assert.match(agent.note("tested"), /✓ order\/total/);
    assert.equal(existsSync(outside), false);
  });
});
