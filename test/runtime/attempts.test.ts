import assert from "node:assert/strict";
import { setTimeout as delay } from "node:timers/promises";
import { cell, latch, never, nothing, route, single, workflow } from "./workflows.js";

const RETRY = ":timeout {:timeout-ms 10} :retry {:max-attempts 3 :wait-ms 1}";
const retried = (code, rest = "") =>
  single("{}", "{}", code, { rest: `:resilience {:start {${RETRY}}} ${rest}` });

/** A cell that takes 40 ms at first and then no time, and logs each call's start and end. */
function slowAtFirst(log, end = nothing) {
  return async (...given) => {
    if (log.push("start") > 1) return void log.push("end");
    await delay(40);
    log.push("end");
    return end(...given);
  };
}
const IN_TURN = ["start", "end", "start", "end"];

describe("an attempt whose time is up", () => {
  it("is not repeated where it finishes after all", async () => {
    const log = [];
    const { status } = await retried(slowAtFirst(log)).run({});
    assert.deepEqual([status, log], ["completed", ["start", "end"]]);
  });

  for (const [how, end] of Object.entries({
    throws: () => Promise.reject(new Error("late")),
    "may have stopped halfway": (_, __, { signal }) => (signal.aborted ? {} : assert.fail()),
  })) {
    it(`ends before the next starts, where it ${how}`, async () => {
      const log = [];
      const { status } = await retried(slowAtFirst(log, end)).run({});
      assert.deepEqual([status, log], ["completed", IN_TURN]);
    });
  }

  it("is the last, where it hangs", async () => {
    let calls = 0;
    const { error } = await retried(() => never(calls++)).run({});
    assert.deepEqual([error.policy, calls], ["retry", 1]);
    assert.match(error.message, /not tried again, as its last attempt is still running/);
  });

  it("is not waited for beyond the step's own time, or a cancellation", async () => {
    const edge = `:cells {:start ${cell("a")}} :edges {:start {:ok :end :timeout :end}}`;
    const patient = ":resilience {:start {:timeout {:timeout-ms 5} :retry {}}}";
    const limited = workflow(`${edge} :timeouts {:start 30} ${patient}`, { a: never });
    assert.equal((await limited.run({})).trace[0].error.kind, "timeout");
    const { error } = await retried(never).run({}, { signal: AbortSignal.timeout(30) });
    assert.equal(error.kind, "cancelled");
  });

  it("ends before an edge leads back to its step", async () => {
    const log = [];
    const ok = async (...given) => (await slow(...given), { "mycelium/transition": "ok" });
    const slow = slowAtFirst(log);
    const body = `:cells {:start ${cell("a")}} :timeouts {:start 10} :edges {:start {:ok :end :timeout :start}}`;
    const run = await workflow(body, { a: ok }).run({});
    assert.deepEqual([route(run), log], ["start:timeout start:ok", IN_TURN]);
  });

  it("ends before a resume starts its step again", async () => {
    const log = [];
    const slow = slowAtFirst(log);
    const ok = async () => (await slow(), { "mycelium/transition": "ok" });
    const body = `:cells {:start ${cell("a")}} :timeouts {:start 10} :edges {:start {:ok :end :timeout :halt}}`;
    const flow = workflow(body, { a: ok });
    const { status } = await flow.resume((await flow.run({})).id);
    assert.deepEqual([status, log], ["completed", IN_TURN]);
  });

  it("ends before the workflow around it is tried again", async () => {
    const log = [];
    const inner = `:cells {:start ${cell("a")}} :pipeline [:start] :resilience {:start {:timeout {:timeout-ms 10}}}`;
    const body = `:cells {:start :inner} :edges {:start {:success :end :failure :error}}
                  :resilience {:start {:retry {:wait-ms 1}}}`;
    const run = await workflow(body, { a: slowAtFirst(log) }, { others: { inner } }).run({});
    assert.deepEqual([run.status, log], ["completed", IN_TURN]);
  });

  it("keeps its place in a bulkhead until it ends", async () => {
    const { open, opened } = latch();
    const rest = ":resilience {:start {:timeout {:timeout-ms 5} :bulkhead {:max-concurrent 1}}}";
    const flow = single("{}", "{}", () => opened, { rest });
    assert.equal((await flow.run({})).error.policy, "timeout");
    assert.equal((await flow.run({})).error.policy, "bulkhead");
    open();
    await delay(0);
    assert.equal((await flow.run({})).status, "completed");
  });
});
