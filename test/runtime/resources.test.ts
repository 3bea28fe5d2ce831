import assert from "node:assert/strict";
import { nothing, single, throwing } from "./workflows.js";

function logged() {
  const log = [];
  const resource = (name, more = {}) => ({
    open: async (needed) => (
      log.push(`open ${[name, ...Object.values(needed)].join(" on ")}`),
      name
    ),
    close: (value, outcome) => void log.push(`close ${value} ${outcome}`),
    ...more,
  });
  return { log, resource };
}

const requiring = (names, resources, code = nothing) =>
  single("{}", "{}", code, { more: `:requires [${names}]`, resources });

describe("resources", () => {
  it("opens in order and closes in reverse, for each run or once for the process", async () => {
    const { log, resource } = logged();
    const resources = {
      tx: resource("tx", { lifetime: "run", needs: ["pool"] }),
      pool: resource("pool"),
      mail: resource("mail", { lifetime: "run" }),
    };
    const cells = [() => ({ "mycelium/halt": true }), throwing("x")];
    const flow = requiring(":mail :tx", resources, () => cells.shift()());
    await flow.resume((await flow.run({})).id);
    await flow.run({});
    await flow.close();
    const leg = (outcome) => [
      "open tx on pool",
      "open mail",
      `close mail ${outcome}`,
      `close tx ${outcome}`,
    ];
    assert.deepEqual(log, [
      "open pool",
      ...["halted", "completed", "failed"].flatMap(leg),
      "close pool completed",
    ]);
  });

  it("shares a process's resource among workflows, until the last one closes", async () => {
    const { log, resource } = logged();
    const resources = { db: resource("db") };
    const flows = [requiring(":db", resources), requiring(":db", resources)];
    await Promise.all([...flows, ...flows].map((flow) => flow.run({})));
    await flows[0].close();
    assert.deepEqual(log, ["open db"]);
    await flows[1].close();
    assert.deepEqual(log, ["open db", "close db completed"]);
  });

  it("closes what is open when one does not open, and tries again in the next run", async () => {
    const { log, resource } = logged();
    const opens = [throwing("refused"), nothing];
    const flow = requiring(":a :b", {
      a: resource("a", { lifetime: "run" }),
      b: { open: () => opens.shift()() },
    });
    assert.equal((await flow.run({})).error.message, 'The resource "b" did not open: refused');
    assert.deepEqual(log, ["open a", "close a failed"]);
    assert.equal((await flow.run({})).status, "completed");
  });

  it("fails a run whose commit is refused, and rolls the others back", async () => {
    const { log, resource } = logged();
    const { error } = await requiring(":a :b", {
      a: resource("a", { lifetime: "run" }),
      b: resource("b", { lifetime: "run", close: throwing("conflict") }),
    }).run({});
    assert.deepEqual([error.kind, log.at(-1)], ["resource", "close a failed"]);
  });

  it("closes them when the step callback throws", async () => {
    const { log, resource } = logged();
    const flow = requiring(":a", { a: resource("a", { lifetime: "run" }) });
    await assert.rejects(flow.run({}, { onStep: throwing("mine") }), /mine/);
    assert.equal(log.at(-1), "close a failed");
  });

  it("refuses definitions that cannot work", () => {
    const open = nothing;
    assert.throws(() => requiring(":a", { a: {} }), /has no open function/);
    assert.throws(
      () => requiring(":a", { a: { open, lifetime: "request" } }),
      /lifetime "request"/,
    );
    assert.throws(() => requiring(":a", { a: { open, needs: ["a"] } }), /needs itself/);
    const outliving = { a: { open, needs: ["b"] }, b: { open, lifetime: "run" } };
    assert.throws(() => requiring(":a", outliving), /"a" would outlive "b"/);
  });
});
