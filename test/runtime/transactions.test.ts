import assert from "node:assert/strict";
import { setTimeout as delay } from "node:timers/promises";
import { fetchHandler, memoryStore } from "../../src/runtime/index.js";
import { DB, ledger, writing } from "./ledger.js";
import { cell, nothing, single, throwing, workflow } from "./workflows.js";

const user = (name, more = "") => cell(name, "{}", "{}", `${DB} ${more}`);
const half = async ({ db }) => {
  db.write("half");
  await delay(1);
  throw new Error("declined");
};
const onceThen = (first, later) => {
  const calls = [first];
  return (...given) => (calls.pop() ?? later)(...given);
};
const AROUND = `:start ${user("before")} :after ${user("after")}`;
const HANDLED = `:cells {${AROUND} :debit ${user("debit", ":on-error :after")}}
                 :edges {:start :debit :debit :end :after :end}`;
const INNER = `:cells {:start ${user("debit")} :mail ${cell("mail")}} :pipeline [:start :mail]`;
const joined = (members) => `:cells {${AROUND} :debit ${user("debit")} :other ${user("other")}}
  :joins {:both {:cells ${members}}} :edges {:start :both :both {:done :after :failure :after} :after :end}`;
const slowly =
  (what) =>
  async ({ db }) => (db.write(what), await delay(2), db.write(what));

/** In each, a step fails after a write, and the run goes on. `kept` is what a savepoint saves. */
const WAYS = {
  "throws, and has a handler": { body: HANDLED, debit: () => half },
  "breaks its contract": { body: HANDLED, debit: () => (r) => (r.db.write("half"), "text") },
  "has a transform that throws": {
    body: `${HANDLED} :transforms {:debit {:output {:fn no :schema {:input {} :output {}}}}}`,
    debit: () => writing("half"),
  },
  "runs out of time, and writes later still": {
    body: `:cells {${AROUND} :debit ${user("debit")}} :timeouts {:debit 5}
           :edges {:start :debit :debit {:ok :end :timeout :after} :after :end}`,
    debit:
      () =>
      async ({ db }) => (db.write("half"), await delay(30), db.write("late")),
  },
  "is retried": {
    body: `:cells {${AROUND} :debit ${user("debit", ":on-error :after")}} :resilience {:debit {:retry {:wait-ms 1}}}
           :edges {:start :debit :debit :after :after :end}`,
    debit: () => onceThen(half, writing("debit")),
    kept: ["debit"],
  },
  "is a join that loses a member": { body: joined("[:debit :other]"), debit: () => half },
  "is a workflow whose second cell throws": {
    body: `:cells {${AROUND} :sub :inner} :edges {:start :sub :sub {:success :end :failure :after} :after :end}`,
    debit: () => writing("half"),
  },
  "is an optional member": {
    body: joined("[:debit :other] :optional [:debit]"),
    debit: () => half,
    kept: ["other", "other"],
  },
};

function flowOf({ body, debit }, db, options = {}) {
  const cells = { before: writing("before"), after: writing("after"), other: slowly("other") };
  return workflow(
    body,
    { ...cells, debit: debit(), mail: throwing("down") },
    { resources: { db }, others: { inner: INNER }, functions: { no: throwing("no") }, ...options },
  );
}

describe("a step that fails halfway through a transaction", () => {
  for (const [way, scene] of Object.entries(WAYS)) {
    it(`is undone alone, by a savepoint, where it ${way}`, async () => {
      const { db, entries } = ledger({ savepoints: true });
      const { status } = await flowOf(scene, db).run({});
      assert.deepEqual(
        [status, entries()],
        ["completed", ["before", ...(scene.kept ?? []), "after"]],
      );
    });

    it(`rolls the run back, without one, where it ${way}`, async () => {
      const { db, outcomes, entries } = ledger();
      const { error } = await flowOf(scene, db).run({});
      await delay(35);
      assert.deepEqual([error.kind, outcomes, entries()], ["resource", ["failed"], []]);
    });
  }

  const thrown = WAYS["throws, and has a handler"];

  it("is named in the result, and is no success over HTTP", async () => {
    const flow = flowOf(thrown, ledger().db);
    assert.match(
      (await flow.run({})).error.message,
      /^:debit failed, .*"db" cannot undo.*"failed"/,
    );
    const response = await fetchHandler(flow, { onError: nothing })(new Request("http://shop/"));
    assert.deepEqual([response.status, (await response.json()).error], [503, "resource"]);
  });

  it("is not committed by a halt", async () => {
    const { db, entries } = ledger();
    const body = HANDLED.replace(user("after"), user("after", ":resume {:ok :boolean}"));
    const flow = flowOf({ ...thrown, body }, db);
    const { id, error } = await flow.run({});
    assert.deepEqual([error.kind, entries()], ["resource", []]);
    await assert.rejects(flow.resume(id, { ok: true }), { code: "unknown-run" });
  });

  it("counts where the cell reaches the transaction through another resource", async () => {
    const { db, entries } = ledger();
    const repository = { lifetime: "run", needs: ["tx"], open: ({ tx }) => tx };
    const { error } = await flowOf(thrown, db, { resources: { tx: db, db: repository } }).run({});
    assert.deepEqual([error.kind, entries()], ["resource", []]);
  });

  it("rolls the run back where the savepoint or the way back fails", async () => {
    for (const savepoint of [throwing("full"), () => throwing("full")]) {
      const { db, entries } = ledger();
      const { error } = await flowOf(thrown, { ...db, savepoint }).run({});
      assert.deepEqual([error.kind, entries()], ["resource", []]);
      assert.match(error.message, /full/);
    }
  });

  it("spoils nothing where the cell has no transaction", async () => {
    const { db, entries } = ledger();
    const body = HANDLED.replace(
      user("debit", ":on-error :after"),
      cell("debit", "{}", "{}", ":on-error :after"),
    );
    await flowOf({ body, debit: () => throwing("down") }, db).run({});
    assert.deepEqual(entries(), ["before", "after"]);
  });

  it("takes a resource for a transaction only where its close is told the outcome", async () => {
    const endWith = async (close) => {
      const connection = { lifetime: "run", open: () => ({ write: nothing }), close };
      return (await flowOf(thrown, connection).run({})).status;
    };
    const untold = [undefined, (connection) => connection, (connection) => ({ ...connection })];
    const told = [(...given) => given, (_, outcome = "completed") => outcome, nothing.bind(null)];
    for (const close of untold) assert.equal(await endWith(close), "completed", String(close));
    for (const close of told) assert.equal(await endWith(close), "failed", String(close));
  });
});

describe("a first halt with a transaction", () => {
  it("cannot be resumed until its steps are committed", async () => {
    const [store, ids, refusals] = [memoryStore(), [], []];
    const { db } = ledger();
    const close = async (tx, outcome) => {
      if (outcome === "halted")
        await flow.resume(ids[0]).catch(({ message }) => refusals.push(message));
      db.close(tx, outcome);
    };
    const flow = single("{}", "{}", () => ({ "mycelium/halt": true }), {
      more: DB,
      resources: { db: { ...db, close } },
      store: { ...store, save: (run) => (ids.push(run.id), store.save(run)) },
    });
    const { id } = await flow.run({});
    assert.match(refusals[0], /has not halted: the commit/);
    assert.equal((await flow.resume(id)).status, "completed");
  });
});
