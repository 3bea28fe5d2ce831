import assert from "node:assert/strict";
import { setTimeout as delay } from "node:timers/promises";
import { blameOf } from "../../src/runtime/blame.js";
import { compile, memoryStore } from "../../src/runtime/index.js";
import { ledger } from "./ledger.js";
import { latch, never } from "./workflows.js";

/** The workflow "main", and others by their ids, from YAML. */
function workflow(main, cells, { others = {}, ...options } = {}) {
  const files = Object.entries({ main, ...others }).map(([id, it]) => [`workflows/${id}.yaml`, it]);
  const manifests = Object.fromEntries(files);
  return compile("main", { manifests, cells, store: memoryStore(), ...options });
}

/** A step that turns each `n` of `ns` into an `m`. */
const listing = ({ each = "", cell = "", rest = "pipeline: [start]", cells = "" } = {}) => `
cells:
  start:
    id: one
    each: { of: ns, as: n, into: ms, ${each} }
    schema: { input: { n: int }, output: { m: int } }
    ${cell}
  ${cells}
${rest}`;
const RESCUE = "rescue: { id: rescue, schema: { output: { why: string } } }";
const rescue = (_, __, { error }) => ({ why: error.message });
const double = (_, { n }) => ({ m: n * 2 });
const upTo = (length) => Array.from({ length }, (_, n) => n);
const paths = (places) => places.map(({ path }) => path.join(" "));

describe("a step with each", () => {
  it("gives the results in order, with no more under way than it allows, and one by default", async () => {
    for (const [each, allowed] of [
      ["concurrency: 3", 3],
      ["", 1],
    ]) {
      let [now, most] = [0, 0];
      const one = async (_, { n }) => {
        most = Math.max(most, ++now);
        await delay(6 - n);
        now--;
        return { m: n * 2 };
      };
      const { data, trace } = await workflow(listing({ each }), { one }).run({ ns: upTo(5) });
      assert.deepEqual(data, { ns: upTo(5), ms: [0, 2, 4, 6, 8].map((m) => ({ m })) });
      assert.deepEqual(
        paths(trace[0].steps),
        upTo(5).map((n) => `start ${n}`),
      );
      assert.equal(most, allowed);
    }
  });

  it("gives an empty list for an empty list, and one key's values with pick", async () => {
    const main = workflow(listing({ each: "pick: m" }), { one: double });
    assert.deepEqual((await main.run({ ns: [] })).data.ms, []);
    assert.deepEqual((await main.run({ ns: [1, 2] })).data.ms, [2, 4]);
  });

  it("reads the map's other keys, leaves a key of the item's name alone, and hands rows on", async () => {
    const main = `
schema:
  input: { rows: "{ id: int, price: int }[]", row: string, rate: int }
  output: { rows: "{ id: int, price: int }[]" }
cells:
  start:
    id: one
    each: { of: rows, as: row, into: rows, pick: row }
    schema:
      input: { row: { price: int }, rate: int }
      output: { row: '{ price: int } & RestOf<"row">' }
pipeline: [start]`;
    const input = {
      rows: [
        { id: 1, price: 2 },
        { id: 2, price: 3 },
      ],
      row: "mine",
      rate: 10,
    };
    const one = (_, { row, rate }) => ({ row: { ...row, price: row.price * rate } });
    const { data } = await workflow(main, { one }).run(input);
    assert.deepEqual(data, {
      ...input,
      rows: [
        { id: 1, price: 20 },
        { id: 2, price: 30 },
      ],
    });
    const { error } = await workflow(main, { one: () => ({ row: { id: 1, price: 0 } }) }).run(
      input,
    );
    assert.match(error.message, /^"start\[1\]" broke its contract: "row" must carry the rest/);
  });

  it("names each item's outcome, whether the cell or a dispatch picks it", async () => {
    const main = (rest) => `
cells:
  start:
    id: one
    each: { of: ns, as: n, into: ms }
    schema: { input: { n: int }, output: { per-transition: { big: { m: int }, failure: {} } } }
edges: { start: { done: end, failure: error } }
${rest}`;
    const one = (_, { n }) =>
      n > 1 ? { m: n, "mycelium/transition": "big" } : { "mycelium/transition": "failure" };
    for (const rest of ["", "dispatches: { start: { big: data.n > 1, failure: data.n <= 1 } }"]) {
      const { data } = await workflow(main(rest), { one }).run({ ns: [1, 2] });
      assert.deepEqual(data.ms, [{ outcome: "failure" }, { outcome: "big", m: 2 }]);
    }
  });

  it("nests, and carries on past an item whose workflow leads its failure to an exit", async () => {
    const main = `
cells: { start: { id: row, each: { of: grid, as: ns, into: rows, concurrency: 2 } } }
pipeline: [start]`;
    const row = listing({
      each: "pick: m",
      cell: "on-error: rescue",
      cells: RESCUE,
      rest: `edges: { start: end/ok, rescue: end/bad }
schema: { output: { per-transition: { ok: { ms: "int[]" }, bad: { why: string } } } }`,
    });
    const one = (_, { n }) => (n < 0 ? Promise.reject(new Error("negative")) : { m: n });
    const compiled = workflow(main, { one, rescue }, { others: { row } });
    const { data } = await compiled.run({ grid: [[1, 2], [3, -4], []] });
    assert.deepEqual(data.rows, [
      { outcome: "ok", ms: [1, 2] },
      { outcome: "bad", why: '"start[1]" > "start[1]" threw: negative' },
      { outcome: "ok", ms: [] },
    ]);
  });

  it("fails with the first item that fails, whichever is faster, and begins no more", async () => {
    const called = [];
    const one = async (_, { n }) => {
      called.push(n);
      await delay(n === 1 ? 10 : n === 0 ? 5 : 0);
      if (n > 0) throw new Error(`no ${n}`);
      return { m: n };
    };
    const result = await workflow(listing({ each: "concurrency: 3" }), { one }).run({
      ns: upTo(9),
    });
    assert.deepEqual(called, [0, 1, 2]);
    assert.equal(result.error.message, '"start[1]" threw: no 1');
    assert.deepEqual(result.error.path, ["start", "1"]);
    assert.deepEqual(
      result.trace[0].steps.map((it) => it.status),
      ["completed", "failed", "failed"],
    );
    assert.deepEqual(result.data, { ns: upTo(9) });
    assert.deepEqual(blameOf(result), {
      id: "one",
      message: result.error.message,
      path: ["start", "1"],
      input: { n: 1 },
      output: undefined,
    });
  });

  it("blames a bad item on the cell that made the list, and a bad result on the item's cell", async () => {
    const main = `
cells:
  start: { id: load, schema: { output: { ns: "unknown[]" } } }
  each: { id: one, each: { of: ns, as: n, into: ms, pick: m }, schema: { input: { n: int }, output: { m: unknown } } }
  use: { id: use, schema: { input: { ms: "int[]" } } }
pipeline: [start, each, use]`;
    const run = (ns) =>
      workflow(main, { load: () => ({ ns }), one: () => ({ m: "x" }), use: () => ({}) }).run({});
    const result = await run([1, "two"]);
    assert.match(result.error.message, /^"each\[1\]" cannot take its input: "n" is "two"/);
    assert.equal(blameOf(result).id, "load");
    assert.equal(blameOf(await run([1])).id, "one");
  });

  it("tries each item again alone, and counts all in one circuit", async () => {
    const tries = [0, 0, 0];
    const one = (_, { n }) => (++tries[n] <= n ? Promise.reject(new Error("busy")) : { m: n });
    const rest = (policy) => `pipeline: [start]\nresilience: { start: { ${policy} } }`;
    const retried = listing({ rest: rest("retry: { max-attempts: 2, wait-ms: 0 }") });
    const { error } = await workflow(retried, { one }).run({ ns: upTo(3) });
    assert.deepEqual(tries, [1, 2, 2]);
    assert.equal(error.message, '"start[2]" failed 2 times; last, "start[2]" threw: busy');

    const breaker = rest("circuit-breaker: { minimum-calls: 2, sliding-window-size: 2 }");
    const down = () => Promise.reject(new Error("down"));
    const main = workflow(listing({ each: "concurrency: 2", rest: breaker }), { one: down });
    await main.run({ ns: [1, 2] });
    assert.equal((await main.run({ ns: [3] })).error.policy, "circuit-breaker");
  });

  it("gives each item its own time, and takes the timeout edge for one that runs out", async () => {
    const rest =
      "timeouts: { start: 20 }\nedges: { start: { done: end, timeout: rescue }, rescue: end }";
    const one = (_, { n }) => (n === 2 ? never() : { m: n });
    const { data } = await workflow(listing({ cells: RESCUE, rest }), { one, rescue }).run({
      ns: upTo(4),
    });
    assert.equal(data.why, '"start[2]" ran out of its 20 ms');
  });

  it("stops when it is cancelled, and tells the items that are under way", async () => {
    const [stop, signals] = [new AbortController(), []];
    const one = (_, __, { signal }) => {
      if (signals.push(signal) === 2) stop.abort();
      return never();
    };
    const main = workflow(listing({ each: "concurrency: 2" }), { one });
    const { error } = await main.run({ ns: upTo(9) }, { signal: stop.signal });
    assert.equal(error.kind, "cancelled");
    assert.deepEqual(
      signals.map(({ aborted }) => aborted),
      [true, true],
    );
  });

  it("refuses a list that would pass maxSteps before its first item, and bounds its trace", async () => {
    let calls = 0;
    const main = workflow(listing({ each: "pick: m" }), { one: (_, { n }) => (calls++, { m: n }) });
    const { error } = await main.run({ ns: upTo(10) }, { maxSteps: 10 });
    assert.equal(error.message, '"start" has 10 items, and would pass the limit of 10 steps');
    assert.equal(calls, 0);
    const { data, trace } = await main.run(
      { ns: upTo(10_000) },
      { maxSteps: 10_001, traceLimit: 2 },
    );
    assert.deepEqual(data.ms, upTo(10_000));
    assert.deepEqual(paths(trace[0].steps), ["start 9998", "start 9999"]);
  });

  it("is a member of a join like any other", async () => {
    const main = `
cells:
  a: { id: one, each: { of: ns, as: n, into: as, pick: m }, schema: { input: { n: int }, output: { m: int } } }
  b: { id: one, each: { of: others, as: n, into: bs, pick: m } }
joins: { start: { cells: [a, b] } }
edges: { start: { done: end } }`;
    const { data } = await workflow(main, { one: double }).run({ ns: [1], others: [2, 3] });
    assert.deepEqual([data.as, data.bs], [[2], [4, 6]]);
  });

  it("masks a list whose items are secrets, and results that are", async () => {
    const main = `
cells:
  start:
    id: one
    each: { of: all, as: password, into: made, pick: token }
    schema: { input: { password: string }, output: { token: string } }
pipeline: [start]`;
    const one = (_, { password }) => {
      if (password === "second-secret") throw new Error(`refused ${password}`);
      return { token: "made-secret" };
    };
    const compiled = workflow(main, { one });
    const failed = await compiled.run({ all: ["first-secret", "second-secret"] });
    const done = await compiled.run({ all: ["first-secret"] });
    assert.equal(failed.error.message, '"start[1]" threw: refused [secret]');
    assert.doesNotMatch(JSON.stringify([failed.error, failed.trace, done.trace]), /-secret/);
    assert.deepEqual(done.data.made, ["made-secret"]);
  });

  describe("in a transaction", () => {
    const RETRY = "resilience: { start: { retry: { max-attempts: 2, wait-ms: 0 } } }";
    const main = listing({
      each: "concurrency: 3",
      cell: "requires: [db]\n    on-error: rescue",
      cells: RESCUE,
      rest: `edges: { start: end, rescue: end }\n${RETRY}`,
    });
    const run = async (options, failures) => {
      const { db, entries } = ledger(options);
      const one = async (resources, { n }) => {
        resources.db.write(`${n}`);
        await delay(1);
        if (n === 1 && failures-- > 0) throw new Error("busy");
        return { m: n };
      };
      const { status } = await workflow(main, { one, rescue }, { resources: { db } }).run({
        ns: upTo(3),
      });
      return [status, ...entries()];
    };

    it("takes back one attempt alone, and the whole list where an item fails", async () => {
      assert.deepEqual(await run({ savepoints: true }, 1), ["completed", "0", "1", "2"]);
      assert.deepEqual(await run({ savepoints: true }, 2), ["completed"]);
    });

    it("commits nothing where it cannot take that back", async () => {
      assert.deepEqual(await run({}, 1), ["failed"]);
    });
  });

  describe("with halts inside it", () => {
    const ASKING = listing({ cell: "resume: { ok: boolean }" });

    it("lets all items wait, and resumes each alone without calling any again", async () => {
      let calls = 0;
      const main = workflow(ASKING, { one: (_, { n }) => (calls++, { m: n }) });
      const { id, waiting } = await main.run({ ns: upTo(4) });
      assert.deepEqual(paths(waiting), ["start 0", "start 1", "start 2", "start 3"]);
      await assert.rejects(
        main.resume(id, { ok: true }),
        /several items wait for it, at "start\[0\]"/,
      );
      await assert.rejects(main.resume(id, { ok: 1 }, { at: "start[1]" }), /"ok" is 1/);
      await main.resume(id, { ok: false }, { at: "start[2]" });
      await assert.rejects(
        main.resume(id, { ok: true }, { at: "start[2]" }),
        /names no waiting step/,
      );
      const next = await main.resume(id, { ok: false }, { at: ["start", 0] });
      assert.deepEqual(paths(next.waiting), ["start 1", "start 3"]);
      const { data } = await main.resume(id, { ok: true }, { at: "start" });
      assert.deepEqual(
        data.ms,
        upTo(4).map((m) => ({ m, ok: m % 2 === 1 })),
      );
      assert.equal(calls, 4);
    });

    it("resumes a workflow's item where it stood, and takes no key that an item does not give", async () => {
      const main =
        "cells: { start: { id: inner, each: { of: ns, as: n, into: ms } } }\npipeline: [start]";
      const inner = `
cells:
  start: { id: one, schema: { input: { n: int }, output: { m: int } } }
  then: { id: then, schema: { input: { m: int }, output: { k: int } } }
pipeline: [start, then]`;
      const one = (_, { n }) => ({ m: n, "mycelium/halt": n === 1 });
      const compiled = workflow(
        main,
        { one, then: (_, { m }) => ({ k: m }) },
        { others: { inner } },
      );
      const { id, waiting } = await compiled.run({ ns: upTo(3) });
      assert.deepEqual(paths(waiting), ["start 1 start"]);
      const { data } = await compiled.resume(id, { m: 7 });
      assert.deepEqual(
        data.ms,
        [0, 7, 2].map((m) => ({ m, k: m })),
      );

      const direct = workflow(listing(), { one });
      const halted = await direct.run({ ns: upTo(2) });
      await assert.rejects(
        direct.resume(halted.id, { ns: [] }),
        /"ns" is not declared by the item's output/,
      );
    });

    it("refuses a saved run whose step has lost its each", async () => {
      const store = memoryStore();
      const { id } = await workflow(ASKING, { one: double }, { store }).run({ ns: [1] });
      const plain = workflow(ASKING.replace(/each: .*/, ""), { one: double }, { store });
      await assert.rejects(plain.resume(id, { ok: true }), { code: "changed-workflow" });
    });
  });

  describe("in a resume that does not finish", () => {
    const main = `
schema: { input: { ns: "int[]" } }
cells:
  start: { id: ask, schema: {}, resume: {} }
  all: { id: inner, each: { of: ns, as: n, into: ms, pick: m, concurrency: 2 } }
pipeline: [start, all]`;
    const inner = `
cells:
  start: { id: first, schema: { input: { n: int } } }
  then: { id: one, schema: { input: { n: int }, output: { m: int } } }
pipeline: [start, then]`;

    it("runs no finished item again, nor a finished step of an item", async () => {
      const calls = [];
      let isDown = true;
      const first = (_, { n }) => void calls.push(`first ${n}`);
      const one = async (_, { n }) => {
        if (n === 2 && isDown) throw new Error("down");
        calls.push(`one ${n}`);
        return { m: n };
      };
      const compiled = workflow(main, { ask: () => ({}), first, one }, { others: { inner } });
      const { id } = await compiled.run({ ns: upTo(6) });
      assert.equal((await compiled.resume(id)).resumable, true);
      isDown = false;
      assert.deepEqual((await compiled.resume(id)).data.ms, upTo(6));
      assert.deepEqual(
        calls.sort(),
        ["first", "one"].flatMap((it) => upTo(6).map((n) => `${it} ${n}`)),
      );
    });

    it("names the item that was cut off", async () => {
      const [stop, begun] = [new AbortController(), latch()];
      const one = (_, { n }) =>
        n === 1 && !stop.signal.aborted ? (begun.open(), never()) : { m: n };
      const compiled = workflow(
        main,
        { ask: () => ({}), first: () => ({}), one },
        { others: { inner } },
      );
      const { id } = await compiled.run({ ns: upTo(2) });
      const resuming = compiled.resume(id, {}, { signal: stop.signal, graceMs: 1 });
      await begun.opened;
      stop.abort();
      assert.deepEqual(paths((await resuming).cutOff), ["all 1 then"]);
      assert.deepEqual((await compiled.resume(id)).data.ms, [0, 1]);
    });
  });
});
