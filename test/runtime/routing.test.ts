import assert from "node:assert/strict";
import { cell, latch, never, nothing, route, single, throwing, workflow } from "./workflows.js";

describe("routing", () => {
  const branching = (result) =>
    workflow(
      `:cells {:start ${cell("a", "{}", "{:n :int}")}} :edges {:start {:ok :end :bad :error}}`,
      { a: () => result },
    ).run({});

  it("follows the returned transition, and drops the signal", async () => {
    const run = await branching({ "mycelium/transition": "ok", n: 1 });
    assert.deepEqual([run.status, route(run), run.data], ["completed", "start:ok", { n: 1 }]);
  });

  it("asks no output of an outcome that goes straight to :error", async () => {
    assert.equal((await branching({ "mycelium/transition": "bad" })).error.kind, "error-edge");
  });

  it("fails on a missing or unknown transition, and lists the right ones", async () => {
    for (const transition of [undefined, "okay"]) {
      const { error } = await branching({ "mycelium/transition": transition, n: 1 });
      assert.equal(error.kind, "no-edge");
      assert.match(error.message, /must be one of "ok", "bad"/);
    }
  });

  it("lets the winning dispatch, on the merged map, pick the result's schema", async () => {
    const output = "[:per-transition {:vip {:gift :string} :default {:n :int}}]";
    const flow = (result) =>
      workflow(
        `:input-schema {:vip :boolean} :cells {:start ${cell("a", "{}", output)}}
         :edges {:start {:default :end :vip :end}} :dispatches {:start [[:vip :vip]]}`,
        { a: () => result },
      );
    assert.equal(route(await flow({ gift: "x" }).run({ vip: true })), "start:vip");
    assert.equal(route(await flow({ n: 1 }).run({ vip: false })), "start:default");
    assert.match(
      (await flow({ n: 1 }).run({ vip: true })).error.message,
      /for :vip: :gift is missing/,
    );
  });

  const dispatch = (predicate, x, edges = "{:yes :end :default :end}") =>
    workflow(
      `:cells {:start ${cell("a", "[:map [:x {:optional true} :any]]")}}
       :edges {:start ${edges}} :dispatches {:start [[:yes (fn [d] ${predicate})]]}`,
      { a: nothing },
    ).run({ x });

  for (const [predicate, holding, failing] of [
    ["(:x d)", [0, "", []], [false, null, undefined]],
    ["(:x d 1)", [undefined], [null]],
    ["(= :paid (:x d))", ["paid"], ["open"]],
    ["(not= [1 {:a 2}] (:x d))", [[1]], [[1, { a: 2 }]]],
    ["(= #{1 2} (:x d))", [[2, 1]], [[1, 1]]],
    ["(get-in d [:x :a 0])", [{ a: [1] }], [{ a: [] }, 3, null]],
    ["(:constructor (:x d))", [{ constructor: 1 }], [{}]],
    ["(and (some? (:x d)) (< 1 (:x d) 3))", [2], [null, 1, 3]],
    ["(or (nil? (:x d)) (>= (count (:x d)) 2))", [undefined, "ab"], [[1], { a: 1 }]],
    ["(seq (:x d))", [[0], "a"], [[], "", null, {}]],
    ["(contains? d :x)", [null], [undefined]],
    ["(contains? #{:a :b} (:x d))", ["b"], ["c", 0]],
    ["(not (or (pos? (:x d)) (neg? (:x d))))", [0], [1, -1]],
    ["(true? (:x d))", [true], [1]],
  ]) {
    it(`evaluates ${predicate}`, async () => {
      for (const x of holding) assert.equal(route(await dispatch(predicate, x)), "start:yes");
      for (const x of failing) assert.equal(route(await dispatch(predicate, x)), "start:default");
    });
  }

  it("fails where no dispatch holds, or one cannot be evaluated", async () => {
    const { error } = await dispatch("(:x d)", false, "{:yes :end}");
    assert.match(error.message, /no dispatch holds: :yes \(fn \[d\] \(:x d\)\)/);
    assert.match(
      (await dispatch("(> (:x d) 1)", null)).error.message,
      /:yes .*null is not a number/,
    );
  });
});

describe("error edges", () => {
  const guarded = (a, rest = "", edges = ":end", more = ":on-error :rescue") =>
    workflow(
      `:cells {:start ${cell("a", "{:n :int}", "{:n :int :m :int}", more)}
               :rescue ${cell("rescue", "{:n :int}", "{:why :string}")}}
       :edges {:start ${edges} :rescue :end} ${rest}`,
      { a, rescue: (_, __, { error }) => ({ why: `${error.kind} at ${error.cell}` }) },
    ).run({ n: 1 });

  it("carries the map as it was, and the error, to the handler", async () => {
    assert.deepEqual((await guarded(throwing("x"))).data, { n: 1, why: "threw at start" });
    assert.deepEqual((await guarded(() => ({ n: 2 }))).data, { n: 1, why: "cell-output at start" });
  });

  it("takes an error group's edge", async () => {
    const group = ":error-groups {:all {:cells [:start] :on-error :rescue}}";
    assert.equal(route(await guarded(throwing("x"), group, ":end", "")), "start:on-error rescue");
  });

  it("fails with what was thrown where there is no edge", async () => {
    const cause = { code: 7 };
    const { error, trace } = await single("{}", "{}", () => Promise.reject(cause)).run({});
    assert.deepEqual([error.kind, error.cause, trace[0].status], ["threw", cause, "failed"]);
  });

  it("takes the :timeout edge, and aborts the cell's signal", async () => {
    let signal;
    const slow = (_, __, context) => (({ signal } = { ...context }), never());
    const run = await guarded(slow, ":timeouts {:start 5}", "{:done :end :timeout :rescue}", "");
    assert.deepEqual([route(run), run.data.why], ["start:timeout rescue", "timeout at start"]);
    assert.equal(signal.reason.name, "TimeoutError");
  });
});

describe("stopping a run", () => {
  const loop = (a) =>
    workflow(
      `:cells {:start ${cell("a", "{:n :int}", "{:n :int}", ":on-error :end")}}
       :edges {:start {:again :start :default :end}}
       :dispatches {:start [[:again #(pos? (:n %))]]}`,
      { a },
    );

  it("ends a loop at the step limit, and keeps the latest steps", async () => {
    const run = await loop((_, { n }) => ({ n: n + 1 })).run(
      { n: 0 },
      { maxSteps: 50, traceLimit: 3 },
    );
    assert.deepEqual([run.error.kind, run.data.n], ["step-limit", 50]);
    assert.deepEqual(
      run.trace.map(({ changes }) => changes.n),
      [49, 50, undefined],
    );
  });

  it("hears a signal in a loop of cells that never wait", async () => {
    const options = { maxSteps: Infinity, signal: AbortSignal.timeout(5) };
    assert.equal((await loop(() => ({ n: 1 })).run({ n: 1 }, options)).error.kind, "cancelled");
  });

  it("cancels a cell that ignores its signal, and takes no error edge", async () => {
    const stop = new AbortController();
    const running = loop(() => (stop.abort(), never())).run({ n: 1 }, { signal: stop.signal });
    assert.equal((await running).error.message, ":start was cancelled");
  });

  it("waits for a cancelled cell to tidy up, if given the grace", async () => {
    const [stop, started, events] = [new AbortController(), latch(), []];
    const tidy = async (_, __, { signal }) => {
      await new Promise((resolve) => (signal.addEventListener("abort", resolve), started.open()));
      await new Promise(setImmediate);
      events.push("tidied");
    };
    const running = single("{}", "{}", tidy).run({}, { signal: stop.signal, graceMs: Infinity });
    await started.opened;
    stop.abort();
    events.push((await running).error.kind);
    assert.deepEqual(events, ["tidied", "cancelled"]);
  });

  it("asks a thenable for its result once", async () => {
    let queries = 0;
    const flow = single("{}", "{:n :int}", () => ({ then: (give) => give({ n: ++queries }) }));
    await flow.run({}, { signal: new AbortController().signal });
    assert.equal(queries, 1);
  });

  it("calls no cell when the signal is aborted already", async () => {
    const run = await single("{}", "{}", assert.fail).run({}, { signal: AbortSignal.abort() });
    assert.equal(run.error.kind, "cancelled");
  });
});
