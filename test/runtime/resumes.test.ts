import assert from "node:assert/strict";
import { utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { mock } from "node:test";
import { setTimeout as delay } from "node:timers/promises";
import { fileStore, memoryStore } from "../../src/runtime/index.js";
import { killAndResume } from "../support/killed-resumes.js";
import { scratchFolder } from "../support/project.js";
import { DB, ledger, writing } from "./ledger.js";
import { cell, latch, never, nothing, route, throwing, workflow } from "./workflows.js";

const ASK = cell("ask", "{}", "{}", ":resume {:ok :boolean}");
const PAY = cell("pay", "{}", "{:receipt :int}");
const MAIL = cell("mail", "{:receipt :int}");
const LINE = `:cells {:start ${ASK} :pay ${PAY} :mail ${MAIL}} :pipeline [:start :pay :mail]`;
const INNER = `:schema {:input {} :output {:receipt :int}} :cells {:start ${PAY} :mail ${MAIL}} :pipeline [:start :mail]`;
const reset = throwing("ECONNRESET");
const namesOf = (places) => places?.map(({ path }) => path.join(" > "));

/** Each call of a cell is logged, and takes the next of its `turns`, if it has one left. */
function shop(turns = {}, defaults = {}) {
  const log = [];
  const usual = { ask: nothing, pay: () => ({ receipt: 7 }), mail: nothing, ...defaults };
  const cells = Object.entries(usual).map(([name, code]) => [
    name,
    (...given) => (log.push(name), (turns[name]?.shift() ?? code)(...given)),
  ]);
  const open = (body, options) =>
    workflow(body, Object.fromEntries(cells), { others: { inner: INNER }, ...options });
  const halted = async (body = LINE, options = {}, input = {}) => {
    const flow = open(body, options);
    const { id } = await flow.run(input);
    log.length = 0;
    return { id, resume: (...given) => flow.resume(id, ...given) };
  };
  return { log, open, halted };
}

/** Has only the four methods that a store must have. */
const plainStore = () => ({ ...memoryStore(), append: undefined });
const STORES = { memory: memoryStore, file: () => fileStore(scratchFolder()), plain: plainStore };

for (const [kind, makeStore] of Object.entries(STORES)) {
  describe(`a resume with a ${kind} store`, () => {
    const SHAPES = {
      "a line": LINE,
      "a workflow": `:cells {:start ${ASK} :sub :inner} :edges {:start :sub :sub {:success :end :failure :error}}`,
      "a join": `:cells {:start ${ASK} :pay ${PAY} :mail ${cell("mail")}} :joins {:both {:cells [:pay :mail]}}
                 :edges {:start :both :both {:done :end :failure :error}}`,
    };
    for (const [shape, body] of Object.entries(SHAPES)) {
      it(`goes on at the step that threw, in ${shape}`, async () => {
        const { log, halted } = shop({ mail: [reset, reset] });
        const { resume } = await halted(body, { store: makeStore() });
        const { error, resumable, cutOff } = await resume({ ok: true });
        assert.deepEqual([error.cell, resumable, cutOff], ["mail", true, undefined]);
        assert.equal((await resume({ ok: true })).resumable, true);
        const heard = [];
        const { data } = await resume({}, { onStep: ({ cell }) => heard.push(cell) });
        assert.deepEqual([data, log], [{ ok: true, receipt: 7 }, ["pay", "mail", "mail", "mail"]]);
        assert.ok(heard.includes("mail") && !heard.includes("pay"));
        await assert.rejects(resume(), { code: "unknown-run" });
      });
    }

    it("keeps others off between its saves", async () => {
      const [mailing, sent] = [latch(), latch()];
      const { log, halted } = shop({ mail: [() => (mailing.open(), sent.opened)] });
      const { resume } = await halted(LINE, { store: makeStore() });
      const first = resume({ ok: true });
      await mailing.opened;
      await assert.rejects(resume({ ok: true }), { code: "already-resumed" });
      sent.open();
      assert.deepEqual([(await first).status, log], ["completed", ["pay", "mail"]]);
    });
  });
}

describe("a resume that stops halfway", () => {
  it("tells the turns of a loop apart", async () => {
    const seen = [];
    const count = (_, { n }) => (seen.push(n), { n: n + 1 });
    const { halted } = shop({ count: [count, count, reset] }, { count });
    const body = `:input-schema {:n :int} :cells {:start ${ASK} :count ${cell("count", "{:n :int}", "{:n :int}")}}
      :edges {:start :count :count {:again :count :default :end}} :dispatches {:count [[:again #(< (:n %) 4)]]}`;
    const { resume } = await halted(body, {}, { n: 0 });
    await resume({ ok: true });
    const { data, trace } = await resume();
    assert.deepEqual([data.n, seen, trace.length], [4, [0, 1, 2, 3], 5]);
  });

  it("keeps a cell that finishes as the signal aborts", async () => {
    const stop = new AbortController();
    const pay = async () => (stop.abort(), await delay(5), { receipt: 7 });
    const { log, halted } = shop({ pay: [pay] });
    const { resume } = await halted();
    const { error, cutOff } = await resume({ ok: true }, { signal: stop.signal });
    assert.deepEqual([error.kind, error.cell, cutOff], ["cancelled", "mail", undefined]);
    assert.deepEqual([(await resume()).status, log], ["completed", ["pay", "mail"]]);
  });

  it("names a cell that was cut off, then and at the end", async () => {
    const stop = new AbortController();
    const { log, halted } = shop({ mail: [() => never(stop.abort())] });
    const { resume } = await halted();
    const first = await resume({ ok: true }, { signal: stop.signal, graceMs: 0 });
    const second = await resume();
    assert.deepEqual([namesOf(first.cutOff), namesOf(second.cutOff)], [["mail"], ["mail"]]);
    assert.deepEqual([second.status, log], ["completed", ["pay", "mail", "mail"]]);
  });

  it("does not try again a failure that a handler has taken on", async () => {
    const mail = (_, __, { error }) => ({ why: error.cause.message });
    const { log, halted } = shop({ pay: [throwing("declined")], mail: [reset] }, { mail });
    const { resume } = await halted(
      `:cells {:start ${ASK} :pay ${cell("pay", "{}", "{:receipt :int}", ":on-error :mail")} :mail ${cell("mail", "{}", "{:why :string}")}}
       :edges {:start :pay :pay :end :mail :end}`,
    );
    await resume({ ok: true });
    const run = await resume();
    assert.deepEqual([route(run), run.data.why], ["start pay:on-error mail", "declined"]);
    assert.deepEqual(log, ["pay", "mail", "mail"]);
  });

  it("goes on in the last attempt at a workflow that is retried", async () => {
    const { log, halted } = shop({
      pay: [undefined, () => ({ receipt: 8 })],
      mail: [reset, reset],
    });
    const { resume } = await halted(
      `:cells {:start ${ASK} :sub :inner} :edges {:start :sub :sub {:success :end :failure :error}}
       :resilience {:sub {:retry {:max-attempts 2 :wait-ms 1}}}`,
    );
    await resume({ ok: true });
    assert.deepEqual([(await resume()).data.receipt, log.join()], [8, "pay,mail,pay,mail,mail"]);
  });

  it("takes other input only while no step has run on the first", async () => {
    const { halted } = shop({ pay: [reset], mail: [reset] });
    const { resume } = await halted();
    await resume({ ok: true });
    await resume({ ok: false });
    await assert.rejects(resume({ ok: true }), { code: "bad-input", message: /value of :ok/ });
    assert.equal((await resume()).data.ok, false);
  });

  it("is over where the manifest ends it at :error", async () => {
    const { resume } = await shop().halted(
      `:cells {:start ${ASK}} :edges {:start {:yes :end :default :error}} :dispatches {:start [[:yes :ok]]}`,
    );
    assert.equal((await resume({ ok: false })).resumable, undefined);
    await assert.rejects(resume({ ok: true }), { code: "unknown-run" });
  });

  it("follows a mended manifest, unless a finished step is gone from it", async () => {
    const store = memoryStore();
    const { log, open, halted } = shop({ mail: [reset] });
    const { id, resume } = await halted(LINE, { store });
    await resume({ ok: true });
    await assert.rejects(open(LINE.replaceAll(":pay ", ":charge "), { store }).resume(id), {
      code: "changed-workflow",
      message: /no :pay any more/,
    });
    const mended = open(LINE.replaceAll(":mail", ":post"), { store });
    assert.deepEqual(
      [route(await mended.resume(id)), log.join()],
      ["start pay post", "pay,mail,mail"],
    );
  });

  it("takes no step while the store is down, and can go on once it is back", async () => {
    const [store, state] = [plainStore(), { isDown: false }];
    const save = (run) => (state.isDown ? Promise.reject(new Error("disk full")) : store.save(run));
    const { log, halted } = shop({ pay: [() => ((state.isDown = true), { receipt: 7 })] });
    const { resume } = await halted(LINE, { store: { ...store, save } });
    const { error } = await resume({ ok: true });
    assert.deepEqual([error.kind, log], ["not-saved", ["pay"]]);
    state.isDown = false;
    assert.deepEqual(namesOf((await resume()).cutOff), ["pay"]);
  });

  it("stays resumable where onStep throws, or a result is not JSON", async () => {
    const { log, halted } = shop({ pay: [() => ({ receipt: new Date() })], mail: [reset] });
    const { resume } = await halted(LINE.replaceAll(":receipt :int", ":receipt :any"));
    assert.deepEqual(namesOf((await resume({ ok: true })).cutOff), ["pay"]);
    const onStep = ({ cell }) => cell === "pay" && throwing("mine")();
    await assert.rejects(resume({}, { onStep }), /mine/);
    assert.deepEqual([(await resume()).status, log.join()], ["completed", "pay,mail,pay,mail"]);
  });
});

describe("a resume with a transaction", () => {
  const body = (last = MAIL) =>
    `:cells {:start ${ASK} :debit ${cell("debit", "{}", "{}", DB)} :pay ${PAY} :mail ${last}} :pipeline [:start :debit :pay :mail]`;

  it("takes again the steps that were rolled back, and only those", async () => {
    const { db, entries } = ledger();
    const { log, halted } = shop({ mail: [reset] }, { debit: writing("debit") });
    const { resume } = await halted(body(), { resources: { db } });
    assert.deepEqual(
      [namesOf((await resume({ ok: true })).rolledBack), entries()],
      [["debit"], []],
    );
    const { rolledBack } = await resume();
    assert.deepEqual(
      [rolledBack, entries(), log.join()],
      [undefined, ["debit"], "debit,pay,mail,debit,mail"],
    );
  });

  describe("whose step gives another result after its rollback", () => {
    const ORDER = cell("debit", "{}", "{:order :int}", DB);
    const paying = (key) =>
      `:cells {:start ${ASK} :debit ${ORDER} :pay ${cell("pay", key, "{:receipt :int}")} :mail ${MAIL}}`;
    const LINE = ":pipeline [:start :debit :pay :mail]";
    async function rolledBack(body, orders = [1, 2, 3]) {
      const { db, entries } = ledger();
      const debit = (resources) => (
        resources.db.write(`order ${orders[0]}`),
        { order: orders.shift() }
      );
      const { log, halted } = shop(
        { mail: [reset] },
        { debit, pay: (_, { order = 0 }) => ({ receipt: order }) },
      );
      const { resume } = await halted(body, { resources: { db } });
      await resume({ ok: true });
      return { log, entries, resume };
    }

    for (const [outdated, receipt] of [
      ["keep", 1],
      ["rerun", 3],
    ]) {
      it(`stops at the finished step that read it, until it is told to ${outdated}`, async () => {
        const { log, entries, resume } = await rolledBack(`${paying("{:order :int}")} ${LINE}`);
        const { error, resumable } = await resume();
        assert.deepEqual(
          [error.kind, error.cell, error.keys, resumable],
          ["outdated", "pay", ["order"], true],
        );
        assert.deepEqual([entries(), log.join()], [[], "debit,pay,mail,debit"]);
        const { data } = await resume({}, { outdated });
        assert.deepEqual([data.receipt, entries()], [receipt, ["order 3"]]);
      });
    }

    it("goes on where no finished step read it, or it is the same", async () => {
      for (const [input, orders] of [
        ["{}", [1, 2]],
        ["{:order :int}", [1, 1]],
      ]) {
        const { log, resume } = await rolledBack(`${paying(input)} ${LINE}`, orders);
        assert.deepEqual(
          [(await resume()).status, log.join()],
          ["completed", "debit,pay,mail,debit,mail"],
        );
      }
    });

    it("does not end by another way as if the finished step had never run", async () => {
      const { entries, resume } = await rolledBack(`${paying("{}")}
        :edges {:start :debit :debit {:first :pay :default :end} :pay :mail :mail :end}
        :dispatches {:debit [[:first (fn [d] (= 1 (:order d)))]]}`);
      const { error } = await resume();
      assert.deepEqual([error.kind, error.cell, entries()], ["outdated", "pay", []]);
      assert.equal((await resume({}, { outdated: "keep" })).status, "completed");
    });
  });

  it("is not lost where the commit at its next halt is refused", async () => {
    const { db, entries } = ledger();
    const closes = [db.close, (tx) => (db.close(tx, "failed"), reset())];
    const close = (tx, outcome) => (closes.shift() ?? db.close)(tx, outcome);
    const { log, halted } = shop({}, { debit: writing("debit") });
    const { resume } = await halted(body(ASK), { resources: { db: { ...db, close } } });
    const { error, cutOff } = await resume({ ok: true });
    assert.deepEqual([error.kind, namesOf(cutOff)], ["resource", ["debit"]]);
    assert.deepEqual([(await resume()).status, entries()], ["halted", ["debit"]]);
    assert.deepEqual(log, ["debit", "pay", "ask", "debit"]);
  });

  it("does not repeat what was committed, where the store fails just then", async () => {
    const { db, entries } = ledger();
    const store = memoryStore();
    const removes = [() => Promise.reject(new Error("down")), store.remove];
    const { halted } = shop({}, { debit: writing("debit") });
    const { resume } = await halted(body(), {
      resources: { db },
      store: { ...store, remove: (id) => removes.shift()(id) },
    });
    assert.deepEqual(
      [(await resume({ ok: true })).status, (await resume()).status],
      ["completed", "completed"],
    );
    assert.deepEqual(entries(), ["debit"]);
  });
});

describe("a resume whose process is killed", () => {
  it("is taken over each time, from just after its claim on", async () => {
    const kills = [4, 20, 56].map((moment) => [moment, "SIGKILL"]);
    assert.equal(await killAndResume("file", kills), kills.length);
  });
});

describe("a holder on another machine", () => {
  /** Resumes up to the middle of `pay`, and then has the store say that this happens elsewhere. */
  async function heldElsewhere(silentMs) {
    const [store, paying, paid] = [plainStore(), latch(), latch()];
    const { log, halted } = shop({ pay: [() => (paying.open(), paid.opened)] });
    const { id, resume } = await halted(LINE, { store });
    const first = resume({ ok: true });
    await paying.opened;
    const run = await store.load(id);
    Object.assign(run.position.holder, { machine: "other", seenAt: Date.now() - silentMs });
    await store.save(run);
    return { log, resume, finish: () => (paid.open({ receipt: 1 }), first) };
  }

  it("keeps the run while it gives signs of life", async () => {
    const { resume, finish } = await heldElsewhere(50_000);
    await assert.rejects(resume(), { code: "already-resumed" });
    assert.equal((await finish()).status, "completed");
  });

  it("gives them while a cell is at work", async () => {
    const [store, paying, paid] = [memoryStore(), latch(), latch()];
    const { id, resume } = await shop({ pay: [() => (paying.open(), paid.opened)] }).halted(LINE, {
      store,
    });
    const signs = async () =>
      (await store.load(id)).appended.filter(({ kind }) => kind === "alive");
    mock.timers.enable({ apis: ["setTimeout"] });
    try {
      const first = resume({ ok: true });
      await paying.opened;
      const before = (await signs()).length;
      for (let beat = 0; beat < 2; beat++) mock.timers.tick(10_000);
      await new Promise(setImmediate);
      assert.equal((await signs()).length, before + 2);
      paid.open({ receipt: 1 });
      await first;
    } finally {
      mock.timers.reset();
    }
  });

  it("loses it after a minute's silence, and takes no step if it wakes", async () => {
    const { log, resume, finish } = await heldElsewhere(61_000);
    assert.deepEqual(namesOf((await resume()).cutOff), ["pay"]);
    const { now } = Date;
    Date.now = () => now() + 61_000;
    const { error } = await finish().finally(() => (Date.now = now));
    assert.match(error.message, /another resume has taken it over/);
    assert.deepEqual(log, ["pay", "pay", "mail"]);
  });

  it("is assumed behind a claim in a plain store that has stood for a minute", async () => {
    const store = plainStore();
    const { log, halted } = shop();
    const { id, resume } = await halted(LINE, { store });
    await store.claim(id, 1);
    await assert.rejects(resume({ ok: true }), { code: "already-resumed" });
    const later = Date.now() + 61_000;
    const now = mock.method(Date, "now", () => later);
    const both = await Promise.allSettled([resume({ ok: true }), resume({ ok: true })]).finally(
      () => now.mock.restore(),
    );
    assert.deepEqual(
      [both.map(({ status }) => status), log],
      [
        ["fulfilled", "rejected"],
        ["pay", "mail"],
      ],
    );
  });

  it("is assumed behind a claim's file that names no process", async () => {
    const folder = scratchFolder();
    const { id, resume } = await shop().halted(LINE, { store: fileStore(folder) });
    const claim = join(folder, `${id}.1.claim`);
    writeFileSync(claim, "");
    await assert.rejects(resume({ ok: true }), { code: "already-resumed" });
    utimesSync(claim, 1, 1);
    const resumes = await Promise.allSettled([1, 2, 3, 4].map(() => resume({ ok: true })));
    assert.equal(resumes.filter(({ value }) => value?.status === "completed").length, 1);
  });
});

describe("a join in which two members wait", () => {
  const asking = (name, key) => cell(name, "{}", "{}", `:resume {${key} :boolean}`);
  const both = (legal, money) =>
    workflow(
      `:cells {:start ${cell("a")} :legal ${asking("legal", legal)} :money :inner} :joins {:both {:cells [:legal :money]}}
       :edges {:start :both :both {:done :end :failure :error}}`,
      {
        a: nothing,
        legal: nothing,
        money: nothing,
        pay: (_, data) => ({ paid: Object.values(data)[0] }),
      },
      {
        others: {
          inner: `:schema {:input {} :output {:paid :boolean}} :pipeline [:start :pay]
            :cells {:start ${asking("money", money)} :pay ${cell("pay", `{${money} :boolean}`, "{:paid :boolean}")}}`,
        },
      },
    );

  it("resumes the one whose keys are given, in either order, or both at once", async () => {
    const flow = both(":lawful", ":funded");
    const [lawful, funded] = [{ lawful: true }, { funded: false }];
    for (const [inputs, waits] of [
      [[lawful, funded], "both > money > start"],
      [[funded, lawful], "both > legal"],
      [[{ ...lawful, ...funded }], undefined],
    ]) {
      const { id } = await flow.run({});
      const results = [];
      for (const input of inputs) results.push(await flow.resume(id, input));
      assert.equal(namesOf(results[0].waiting)?.join(), waits);
      assert.deepEqual(results.at(-1).data, { lawful: true, paid: false });
    }
  });

  it("resumes neither on input that is wrong for one", async () => {
    const flow = both(":lawful", ":funded");
    const { id } = await flow.run({});
    for (const [input, message] of [
      [{ lawful: true, funded: 1 }, /:funded is 1/],
      [{ lawful: true, fundd: true }, /:fundd is not declared/],
      [{}, /:lawful is missing/],
    ]) {
      await assert.rejects(flow.resume(id, input), { code: "bad-input", message });
    }
  });

  it("resumes the one that is named, where they wait for the same key", async () => {
    const flow = both(":ok", ":ok");
    for (const at of ["money", "both > money", ["both", "money", "start"]]) {
      const { id } = await flow.run({});
      assert.deepEqual(namesOf((await flow.resume(id, { ok: false }, { at })).waiting), [
        "both > legal",
      ]);
      await assert.rejects(
        flow.resume(id, { ok: true }, { at }),
        /names no waiting step.*:both > :legal/,
      );
      assert.deepEqual((await flow.resume(id, { ok: true })).data, { ok: true, paid: false });
    }
  });
});
