import assert from "node:assert/strict";
import { join } from "node:path";
import { Lapsed, Reservation } from "../../src/build/in-place/reservation.js";
import { Journal } from "../../src/journal/journal.js";
import { claimCell } from "../../src/journal/turns.js";
import { eventually, scratchFolder } from "../support/project.js";
import {
  branchesOf,
  cellOf,
  LABEL,
  scriptedAgent,
  shop,
  TOTAL,
  TOTAL_ANSWER,
} from "../support/shop.js";

describe("work --in-place", () => {
  it("writes the cells in the checkout, and leaves the user's edits, index and branch alone", async () => {
    const where = shop({ "notes.md": "old", "staged.md": "old" });
    where.write({ "notes.md": "mine", "staged.md": "staged", "new.md": "new" });
    where.git("add", "staged.md");
    const gitState = () => [where.git("rev-parse", "HEAD"), where.git("ls-files", "--stage")];
    const before = gitState();
    // Each waits for the other, so both are in the folder at once.
    const agent = scriptedAgent(
      'touch "$NOTES/${MYCELIUM_CELL#*/}"; await_file total; await_file label; answer',
    );

    const { status, stdout, stderr } = await where.cli(["work", "--in-place", ...agent.flags]);
    assert.equal(status, 0);
    assert.equal(agent.note("folder"), where.root);
    assert.match(stdout, /order\/total: Verified, in your checkout. Nothing was committed./);
    assert.doesNotMatch(stderr, /changed while/);
    assert.equal(where.read(TOTAL.source), TOTAL_ANSWER[TOTAL.source]);
    assert.deepEqual(["notes.md", "new.md"].map(where.read), ["mine", "new"]);
    assert.deepEqual([gitState(), branchesOf(where)], [before, ["main"]]);
    assert.equal((await where.json(["status"])).data.totals.passing, 2);
  });

  it("does not let a change to another file help a cell, on any attempt, and undoes nothing", async () => {
    const rate = (value) => `export const rate = ${value};\n`;
    const source = `import { rate } from "../../rate.js";\n${cellOf("({ total: data.price * data.quantity * rate })")}`;
    const agent = scriptedAgent(`answer; echo '${rate(1).trim()}' > src/rate.ts`, {
      [TOTAL.source]: source,
    });
    const where = shop({ "src/rate.ts": rate(2) });
    const flags = ["--in-place", "--attempts", "2", ...agent.flags];
    const { status, stdout, stderr } = await where.cli(["work", "order/total", ...flags]);
    assert.equal(status, 1);
    assert.match(stdout, /impasse after 2 attempts[^]*Its last attempt is left in your checkout/);
    assert.match(stderr, /src\/rate.ts changed while its worker ran/);
    assert.match(agent.note("brief-2"), /judged as they were before: `src\/rate.ts`/);
    assert.deepEqual([where.read("src/rate.ts"), where.read(TOTAL.source)], [rate(1), source]);
  });

  it("refuses to hold work for review or to revert it, before it writes anything", async () => {
    const where = shop();
    for (const flag of ["--review", "--tdd"]) {
      const { status, error } = await where.json(["work", "--in-place", flag, "--agent", "me"]);
      assert.deepEqual([status, error.message.split(":")[0]], [2, "Leave out --in-place"]);
    }
    assert.ok(!where.has(LABEL.source));
  });
});

describe("a reservation", () => {
  const { signal } = new AbortController();
  const reserve = (file, cell, leaseMs) => {
    const journal = new Journal(file);
    return new Reservation(journal, claimCell(journal, cell).ticket, leaseMs);
  };

  it("makes a cell that shares a file wait, and no other", async () => {
    const file = join(scratchFolder(), "journal.jsonl");
    const [first, sharer, other] = ["a", "b", "c"].map((cell) => reserve(file, cell));
    const order = [];
    await first.take(["cells.py", "a_test.py"], signal);
    const waiting = sharer.take(["b_test.py", "cells.py"], signal).then(() => order.push("sharer"));
    await other.take(["other.py"], signal);
    order.push("other");
    await eventually(() => new Journal(file).read().queue("file cells.py").length === 2, "a queue");
    order.push("released");
    first.release();
    await waiting;
    for (const one of [sharer, other]) one.release();
    assert.deepEqual(order, ["other", "released", "sharer"]);
  });

  it("expires, with its cell's claim, when its process gets no turn to renew it", async () => {
    const file = join(scratchFolder(), "journal.jsonl");
    const now = Date.now;
    const held = reserve(file, "a");
    await held.take(["a.ts"], signal);
    try {
      Date.now = () => now() + 121_000;
      const ledger = new Journal(file).read();
      assert.deepEqual([ledger.queue("file a.ts"), ledger.queue("cell a")], [[], []]);
      assert.ok(!held.isHeld() && held.signal.reason instanceof Lapsed);
    } finally {
      Date.now = now;
      held.release();
    }
  });

  it("is renewed for as long as its process runs", async () => {
    const file = join(scratchFolder(), "journal.jsonl");
    const leases = [];
    const reader = new Journal(
      file,
      (event) => event.type === "leased" && leases.push(event.until),
    );
    const held = reserve(file, "a", 4000);
    await eventually(() => reader.read() && leases.length > 1, "a renewal");
    held.release();
    assert.ok(leases[1] > leases[0]);
  });
});
