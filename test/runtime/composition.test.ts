import assert from "node:assert/strict";
import { cell, latch, never, nothing, route, single, throwing, workflow } from "./workflows.js";

describe("joins", () => {
  const joined = (
    code,
    { join = "", edges = "{:done :end :failure :rescue}", more = "", y = "y", ...options } = {},
  ) =>
    workflow(
      `:cells {:start ${cell("start", "{:n :int}")} :rescue ${cell("rescue")}
               :a ${cell("a", "{:n :int}", "{:x :int :n :int}", more)} :b ${cell("b", "{:n :int}", `{:${y} :int}`)}}
       :joins {:both {:cells [:a :b] ${join}}}
       :edges {:start :both :both ${edges} :rescue :end}`,
      {
        start: nothing,
        rescue: nothing,
        a: () => ({ x: 1, n: 9 }),
        b: (_, { n }) => ({ [y]: n }),
        ...code,
      },
      options,
    ).run({ n: 5 });

  it("rejects once where onStep throws for a member while another is at work", async () => {
    const slow = latch();
    const flow = workflow(
      `:cells {:start ${cell("start")} :a ${cell("a")} :b ${cell("b")}}
       :joins {:both {:cells [:a :b]}} :edges {:start :both :both {:done :end}}`,
      { start: nothing, a: () => slow.opened, b: nothing },
    );
    const onStep = ({ cell }) => cell !== "start" && throwing("mine")();
    const unhandled = [];
    const note = (error) => unhandled.push(error);
    process.on("unhandledRejection", note);
    try {
      await assert.rejects(flow.run({}, { onStep }), /mine/);
      slow.open();
      await new Promise(setImmediate);
    } finally {
      process.off("unhandledRejection", note);
    }
    assert.deepEqual(unhandled, []);
  });

  it("runs its members at once, and carries all their outputs", async () => {
    const { open, opened } = latch();
    const run = await joined({
      a: () => opened.then(() => ({ x: 1, n: 9 })),
      b: () => (open(), { y: 2 }),
    });
    assert.deepEqual(run.data, { n: 9, x: 1, y: 2 });
    assert.deepEqual(
      run.trace[1].steps.map(({ path }) => path.join("/")),
      ["both/a", "both/b"],
    );
  });

  it("shows the members of a sequential join the same map", async () => {
    assert.deepEqual((await joined({}, { join: ":strategy :sequential" })).data, {
      n: 9,
      x: 1,
      y: 5,
    });
  });

  it("carries no output on :failure", async () => {
    const run = await joined({ b: () => ({ y: "no" }) });
    assert.deepEqual([route(run), run.data], ["start both:failure rescue", { n: 5 }]);
  });

  it("goes on without an optional member", async () => {
    const run = await joined({ b: throwing("x") }, { join: ":optional [:b]" });
    assert.deepEqual([route(run), run.data], ["start both:done", { n: 9, x: 1 }]);
  });

  it("takes a member's :on-error only where there is no :failure edge", async () => {
    const a = throwing("x");
    const alone = await joined({ a }, { more: ":on-error :rescue", edges: "{:done :end}" });
    assert.equal(route(alone), "start both:on-error rescue");
    assert.equal(
      route(await joined({ a }, { more: ":on-error :end" })),
      "start both:failure rescue",
    );
  });

  it("fails as a whole when its time is up", async () => {
    const { trace } = await joined({ b: never }, { join: ":timeout-ms 5" });
    assert.deepEqual(
      [trace[1].label, trace[1].error.message],
      ["failure", ":both ran out of its 5 ms"],
    );
  });

  it("merges through the application's function", async () => {
    const functions = { sum: ([a, b]) => ({ ...a, x: a.x + b.x }) };
    assert.equal((await joined({}, { y: "x", join: ":merge-fn sum", functions })).data.x, 6);
  });

  it("lets the later member of a parallel group win, whichever ends first", async () => {
    const { data } = await workflow(
      `:cells {:start ${cell("start")} :a ${cell("a", "{}", "{:x :int}")} :b ${cell("b", "{}", "{:x :int}")}}
       :edges {:start :parallel/both :parallel/both {:cells [:a :b] :join :end}}`,
      {
        start: nothing,
        a: () => new Promise((resolve) => setImmediate(resolve, { x: 1 })),
        b: () => ({ x: 2 }),
      },
    ).run({});
    assert.deepEqual(data, { x: 2 });
  });
});

describe("workflows as cells", () => {
  it("keeps its outcome where no trace is kept", async () => {
    const output = "[:per-transition {:paid {} :declined {}}]";
    const payment = `:schema {:input {} :output ${output}} :cells {:start ${cell("pay", "{}", output)}}
                     :edges {:start {:paid :end :declined :end}}`;
    const { data } = await workflow(
      `:cells {:start :payment :ship ${cell("ship", "{}", "{:shipped :boolean}")}}
       :edges {:start {:paid :ship :declined :end :failure :error} :ship :end}`,
      { pay: () => ({ "mycelium/transition": "declined" }), ship: () => ({ shipped: true }) },
      { others: { payment } },
    ).run({}, { traceLimit: 0 });
    assert.deepEqual(data, {});
  });

  const using = (id, failure = ":error") =>
    `:cells {:start :${id}} :edges {:start {:success :end :failure ${failure}}}`;
  const inner = `:schema {:input {:n :int} :output {:out :int}}
    :cells {:start ${cell("a", "[:map [:n :int] [:secret {:optional true} :any]]", "{:scratch :int}")}
            :b ${cell("b", "{:scratch :int}", "{:out :int}")}}
    :pipeline [:start :b]`;
  const others = { middle: using("inner"), inner };
  const a = (_, data) => ({ scratch: Object.keys(data).length });

  it("sees only its input, carries only its output, and nests its trace", async () => {
    const paths = [];
    const flow = workflow(
      `:input-schema {:n :int :secret :int} ${using("middle")}`,
      { a, b: (_, { scratch }) => ({ out: scratch }) },
      { others },
    );
    const run = await flow.run(
      { n: 1, secret: 2 },
      { onStep: ({ path }) => paths.push(path.join("/")) },
    );
    assert.deepEqual(run.data, { n: 1, secret: 2, out: 1 });
    assert.equal(run.trace[0].steps[0].steps[1].id, "t/b");
    assert.deepEqual(paths, ["start/start/start", "start/start/b", "start/start", "start"]);
  });

  it("names the whole path of a failure, and carries the map as it was", async () => {
    const cells = { a, b: throwing("deep") };
    const { error } = await workflow(using("middle"), cells, { others }).run({ n: 1 });
    assert.equal(error.message, ":start > :start > :b threw: deep");
    const rescued = await workflow(using("middle", ":end"), cells, { others }).run({ n: 1 });
    assert.deepEqual([route(rescued), rescued.data], ["start:failure", { n: 1 }]);
  });

  it("carries what all its paths add, where it declares no output", async () => {
    const output = "[:per-transition {:l {:both :int :left :int} :r {:both :int}}]";
    const forked = `:cells {:start ${cell("a", "{}", output)}} :edges {:start {:l :end :r :end}}`;
    const cells = { a: () => ({ "mycelium/transition": "l", both: 1, left: 2 }) };
    const { data } = await workflow(`:input-schema {:left :string} ${using("forked")}`, cells, {
      others: { forked },
    }).run({
      left: "mine",
    });
    assert.deepEqual(data, { left: "mine", both: 1 });
  });

  it("stops, error edges and all, when the time of its step is up", async () => {
    const slow = `:cells {:start ${cell("a", "{}", "{}", ":on-error :b")} :b ${cell("b")}} :edges {:start :end :b :end}`;
    const body = `:cells {:start :slow} :timeouts {:start 5}
      :edges {:start {:success :end :failure :error :timeout :end}}`;
    const run = await workflow(body, { a: never, b: assert.fail }, { others: { slow } }).run({});
    assert.deepEqual([route(run), run.trace[0].steps.length], ["start:timeout", 1]);
  });
});

describe("transforms and interceptors", () => {
  const transformed = (functions) =>
    single("{:cents :int}", "{:tax :int}", (_, { cents }) => ({ tax: cents / 10 }), {
      rest: `:input-schema {:euros :int}
        :transforms {:start {:input {:fn to-cents :schema {:input {:euros :int} :output {:cents :int}}}
                             :output {:fn label :schema {:input {:tax :int} :output {:label :string}}}}}`,
      functions: {
        "to-cents": ({ euros }) => ({ cents: euros * 100 }),
        label: async ({ tax }) => ({ label: `${tax}c` }),
        ...functions,
      },
    }).run({ euros: 2 });

  it("merges each transform's result over the map", async () => {
    assert.deepEqual((await transformed()).data, { euros: 2, cents: 200, tax: 20, label: "20c" });
  });

  it("holds a transform to its schema, and keeps nothing of a step that failed", async () => {
    const { error, data } = await transformed({ label: () => ({ label: 1 }) });
    assert.match(error.message, /the transform label broke its schema: :label is 1/);
    assert.deepEqual(data, { euros: 2 });
  });

  it("applies an edge's transform on that edge alone", async () => {
    const flow = workflow(
      `:cells {:start ${cell("a", "{:go :keyword}")}} :edges {:start {:l :end :r :end}}
       :transforms {:start {:l {:output {:fn mark :schema {:input {} :output {:mark :int}}}}}}`,
      { a: (_, { go }) => ({ "mycelium/transition": go }) },
      { functions: { mark: () => ({ mark: 1 }) } },
    );
    assert.equal((await flow.run({ go: "l" })).data.mark, 1);
    assert.deepEqual((await flow.run({ go: "r" })).data, { go: "r" });
  });

  const intercepted = (functions) =>
    single("{:s :string}", "{:s :string}", (_, { s }) => ({ s: `${s} cell` }), {
      rest: `:interceptors [{:id :a :scope :all :pre one :post one}
                            {:id :b :scope {:id-match "t/*"} :pre two :post two}
                            {:id :c :scope {:id-match "ui/*"} :pre unused}]`,
      functions: {
        one: ({ s }, { cell }) => ({ s: `${s} 1@${cell}` }),
        two: ({ s }) => ({ s: `${s} 2` }),
        ...functions,
      },
    }).run({ s: ">" });

  it("wraps a cell in the interceptors of its scope, the first outermost", async () => {
    assert.equal((await intercepted()).data.s, "> 1@start 2 cell 2 1@start");
  });

  it("validates what an interceptor gives, and names one that throws", async () => {
    assert.equal((await intercepted({ two: () => ({ s: 1 }) })).error.kind, "cell-input");
    assert.match(
      (await intercepted({ two: throwing("no") })).error.message,
      /interceptor two threw: no/,
    );
  });
});
