import assert from "node:assert/strict";
import { setTimeout as delay } from "node:timers/promises";
import { latch, never, nothing, single, throwing } from "./workflows.js";

const under = (policies, code) =>
  single("{:list [:vector :int]}", "{}", code, { rest: `:resilience {:start {${policies}}}` });
const input = { list: [] };
const endOf = async (running) => {
  const { status, error } = await running;
  return error?.policy ?? error?.kind ?? status;
};

describe("resilience", () => {
  it("retries a cell that throws, each time on fresh input", async () => {
    const lengths = [];
    const flaky = (_, { list }) => {
      if (lengths.push(list.push(0)) < 3) throw new Error("flaky");
    };
    assert.equal(
      await endOf(under(":retry {:max-attempts 3 :wait-ms 1}", flaky).run(input)),
      "completed",
    );
    assert.deepEqual(lengths, [1, 1, 1]);
  });

  it("gives up after the last attempt, with its cause", async () => {
    const { error } = await under(":retry {:max-attempts 2 :wait-ms 1}", throwing("down")).run(
      input,
    );
    assert.deepEqual([error.kind, error.policy, error.cause.message], ["policy", "retry", "down"]);
  });

  it("does not retry a broken contract", async () => {
    let calls = 0;
    const end = await endOf(under(":retry {:wait-ms 1}", () => ({ extra: ++calls })).run(input));
    assert.deepEqual([end, calls], ["cell-output", 1]);
  });

  it("times each attempt out alone", async () => {
    let calls = 0;
    const policies = ":timeout {:timeout-ms 5} :retry {:max-attempts 2 :wait-ms 1}";
    const slowAtFirst = (_, __, { signal }) => (calls++ ? {} : delay(60_000, {}, { signal }));
    assert.equal(await endOf(under(policies, slowAtFirst).run(input)), "completed");
    assert.equal(await endOf(under(":timeout {:timeout-ms 5}", never).run(input)), "timeout");
  });

  it("is cancelled in the wait between attempts", async () => {
    const flow = under(":retry {:wait-ms 3600000}", throwing("down"));
    assert.equal(await endOf(flow.run(input, { signal: AbortSignal.timeout(5) })), "cancelled");
  });

  it("opens the circuit at its failure rate, across runs", async () => {
    const calls = [nothing, throwing("down")];
    const policy = ":circuit-breaker {:failure-rate 50 :minimum-calls 2 :sliding-window-size 4}";
    const flow = under(policy, () => calls.shift()());
    const ends = [
      await endOf(flow.run(input)),
      await endOf(flow.run(input)),
      await endOf(flow.run(input)),
    ];
    assert.deepEqual(ends, ["completed", "threw", "circuit-breaker"]);
  });

  it("turns away a call that finds the bulkhead full", async () => {
    const { open, opened } = latch();
    const flow = under(":bulkhead {:max-concurrent 1}", () => opened);
    const first = flow.run(input);
    assert.equal(await endOf(flow.run(input)), "bulkhead");
    open();
    assert.equal(await endOf(first), "completed");
  });

  it("serves the bulkhead's queue past a call that has left it", async () => {
    const { open, opened } = latch();
    const flow = under(":bulkhead {:max-concurrent 1 :max-wait-ms 60000}", () => opened);
    const runs = [{}, { signal: AbortSignal.timeout(5) }, {}].map((options) =>
      flow.run(input, options),
    );
    await runs[1];
    open();
    assert.deepEqual(await Promise.all(runs.map(endOf)), ["completed", "cancelled", "completed"]);
  });

  it("turns away a call beyond the rate, or holds it for the next period", async () => {
    const three = (period, patience) => {
      const limit = `:limit-for-period 2 :limit-refresh-period-ms ${period} :timeout-ms ${patience}`;
      const flow = under(`:rate-limiter {${limit}}`, nothing);
      return Promise.all([1, 2, 3].map(() => endOf(flow.run(input))));
    };
    assert.deepEqual(await three(60_000, 1), ["completed", "completed", "rate-limiter"]);
    assert.deepEqual(await three(10, 60_000), ["completed", "completed", "completed"]);
  });
});
