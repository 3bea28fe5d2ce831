import assert from "node:assert/strict";
import { Journal } from "../../src/journal/journal.js";
import { eventually } from "../support/project.js";
import { isAlive, scriptedAgent, shop, TOTAL } from "../support/shop.js";

describe("work --in-place, disturbed", () => {
  it("takes back the pass of a cell that a later worker wrote over", async () => {
    const agent = scriptedAgent(`answer
      if [ $MYCELIUM_CELL = order/label ]; then
        until grep -q '"type":"ended"' .git/mycelium/journal.jsonl; do sleep 0.05; done
        echo 'export default () => ({ total: 0 });' > ${TOTAL.source}
      fi`);
    const { status, data } = await shop().json(["work", "--in-place", ...agent.flags]);
    assert.deepEqual([status, data.cells.map(({ state }) => state)], [1, ["failing", "passing"]]);
  });

  it("lets another launcher take over from one that is suspended past its reservation", async () => {
    const where = shop();
    const slow = scriptedAgent('echo $$ > "$NOTES/pid"; await_file never');
    const first = where.start(["work", "order/total", "--in-place", "--json", ...slow.flags]);
    const pid = await eventually(() => slow.note("pid"), "the first agent");
    const journal = new Journal(where.path(".git/mycelium/journal.jsonl"));
    first.child.kill("SIGSTOP");
    try {
      const { ticket } = journal.read().jobOf("order/total").start;
      const files = journal.read().places((queue) => queue.startsWith("file "));
      assert.deepEqual(
        files.map(({ queue }) => queue),
        [`file ${TOTAL.source}`, `file ${TOTAL.test}`],
      );
      // As if its two minutes had gone by.
      const tickets = [ticket, ...files.map((place) => place.ticket)];
      journal.append({ type: "leased", tickets, until: Date.now() - 1 });
      const second = await where.json(["retry", "order/total", ...scriptedAgent().flags]);
      assert.match(second.data.cells[0].message, /^Verified, in your checkout/);
      assert.ok(!isAlive(pid));
    } finally {
      first.child.kill("SIGCONT");
    }
    assert.match(JSON.parse((await first.ended).stdout).data.cells[0].message, /expired/);
    assert.equal(journal.read().jobOf("order/total").end.result, "merged");
  });
});
