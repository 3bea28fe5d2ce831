import assert from "node:assert/strict";
import { setTimeout as delay } from "node:timers/promises";
import { cell, latch, never, route, throwing } from "../runtime/workflows.js";
import { eventually } from "../support/project.js";
import { comparable, EVENTS_BEFORE_MOVING, stage } from "./stage.js";

/** The options of the workflow :main. `cells` are named without "t/". */
function application(body, cells, { others = {}, ...options } = {}) {
  const manifests = Object.entries({ main: body, ...others }).map(([id, text]) => {
    return [`workflows/${id}.edn`, `{:id :${id} ${text}}`];
  });
  return {
    manifests: Object.fromEntries(manifests),
    cells: Object.fromEntries(Object.entries(cells).map(([name, code]) => [`t/${name}`, code])),
    ...options,
  };
}

const single = (input, output, code, { more = "", rest = "", ...options } = {}) =>
  application(
    `:cells {:start ${cell("a", input, output, more)}} :pipeline [:start] ${rest}`,
    { a: code },
    options,
  );

const APPROVAL = `:cells {:start ${cell("ask", "{}", "{}", ":resume {:ok :boolean}")}
                          :done ${cell("done", "{:ok :boolean}", "{:said :string}")}}
                  :pipeline [:start :done]`;
const approval = { ask: () => ({}), done: (_, { ok }) => ({ said: ok ? "yes" : "no" }) };

describe("a workflow on Temporal", () => {
  let sdk, client, serve, encrypting, historyOf, bundle;
  before(async () => ({ sdk, client, serve, encrypting, historyOf, bundle } = await stage()));

  const onTemporal = (options, use, more) => serve(options, (named) => use(named("main")), more);
  const statusOf = async (id) => (await client.workflow.getHandle(id).describe()).status.name;

  /** The text of every payload in a run's history. */
  async function storedOf(id) {
    const textsIn = (part) => {
      if (part instanceof Uint8Array) return Buffer.from(part).toString();
      return typeof part === "object" && part ? Object.values(part).flatMap(textsIn) : [];
    };
    return textsIn(await historyOf(id)).join("\n");
  }

  /** Plays the same scene on both engines, and gives the results, which must be alike. */
  async function alike(options, viewModel) {
    const local = sdk.compile("main", { ...options, store: sdk.memoryStore() });
    const expected = [await viewModel(local)].flat();
    await local.close();
    const results = [await onTemporal(options, viewModel)].flat();
    assert.deepEqual(results.map(comparable), expected.map(comparable));
    return results;
  }

  it("moves to a new history within a long list, and runs no item twice", async () => {
    const calls = [];
    const code = (_, { n }) => (calls.push(n), { m: n, "mycelium/halt": n === 1 });
    const more = ":each {:of :ns :as :n :into :ms :pick :m :concurrency 8}";
    const ns = Array.from({ length: EVENTS_BEFORE_MOVING / 2 }, (_, n) => n);
    await onTemporal(single("{:n :int}", "{:m :int}", code, { more }), async (main) => {
      const { id, waiting } = await main.run({ ns });
      assert.deepEqual(
        waiting.map(({ path }) => path),
        [["start", "1"]],
      );
      const [start] = (await historyOf(id)).events;
      const { firstExecutionRunId } = start.workflowExecutionStartedEventAttributes;
      const { events } = await client.workflow.getHandle(id, firstExecutionRunId).fetchHistory();
      assert.ok(events.filter((it) => it.activityTaskScheduledEventAttributes).length < ns.length);
      assert.deepEqual((await main.resume(id)).data.ms, ns);
    });
    assert.deepEqual(
      calls.sort((a, b) => a - b),
      ns,
    );
  });

  describe("gives what it gives on one machine", () => {
    it("retries, halts and resumes each item of a list alone", async () => {
      const each = ":each {:of :ns :as :n :into :ms :concurrency 2} :resume {:ok :boolean}";
      const tried = new Set();
      const flaky = (_, { n }) => {
        if (n < 0 || (!tried.delete(n) && tried.add(n))) throw new Error("busy");
        return { m: n * 2 };
      };
      const options = single("{:n :int}", "{:m :int}", flaky, {
        more: each,
        rest: ":resilience {:start {:retry {:max-attempts 2 :wait-ms 1}}}",
      });
      const [halted, half, done, failed] = await alike(options, async (main) => {
        const first = await main.run({ ns: [1, 2, 3] });
        return [
          first,
          await main.resume(first.id, { ok: false }, { at: "start[1]" }),
          await main.resume(first.id, { ok: true }, { at: "start" }),
          await main.run({ ns: [1, -1] }),
        ];
      });
      assert.deepEqual([halted.waiting.length, half.waiting.length], [3, 2]);
      assert.deepEqual(
        done.data.ms,
        [2, 4, 6].map((m) => ({ m, ok: m !== 4 })),
      );
      assert.equal(failed.error.message, ":start[1] failed 2 times; last, :start[1] threw: busy");
    });

    it("names the exit that a run takes, and refuses resources for one run", async () => {
      const options = application(
        `:schema {:input {:n :int} :output [:per-transition {:big {:n :int} :small {}}]}
         :cells {:start ${cell("a", "{:n :int}")}} :edges {:start {:yes :end/big :default :end/small}}
         :dispatches {:start [[:yes #(> (:n %) 9)]]}`,
        { a: () => ({}) },
      );
      const results = await alike(options, async (main) => [
        await main.run({ n: 10 }),
        await main.run({ n: 1 }),
      ]);
      assert.deepEqual(
        results.map(({ exit }) => exit),
        ["big", "small"],
      );
      const main = sdk.temporalWorkflow("main", { client, taskQueue: "none" });
      const brought = { resources: { db: {} } };
      await assert.rejects(main.run({ n: 1 }, brought), /cannot bring resources/);
      await assert.rejects(main.resume("id", {}, brought), /cannot bring resources/);
    });

    it("keeps undeclared keys out of its history, and enforces JSON Schema", async () => {
      const json = {
        $defs: { n: { multipleOf: 2 } },
        items: { $ref: "#/$defs/n" },
        uniqueItems: true,
      };
      const list = `[:fn {:json-schema ${JSON.stringify(JSON.stringify(json))}} any?]`;
      const user = { name: "Ada", motto: "undeclared" };
      const options = single(`{:ns ${list}}`, "{:user {:name :string}}", () => ({ user }));
      const [good, bad] = await alike(options, async (flow) => [
        await flow.run({ ns: [2, 4], approved: true }),
        await flow.run({ ns: [2, 3] }),
      ]);
      assert.deepEqual(good.data, { ns: [2, 4], user: { name: "Ada" } });
      assert.match(bad.error.message, /multiple of 2/);
      const { events } = await client.workflow.getHandle(good.id).fetchHistory();
      const results = events
        .flatMap((event) => event.activityTaskCompletedEventAttributes?.result?.payloads ?? [])
        .map(({ data }) => Buffer.from(data).toString());
      assert.ok(results.includes('{"user":{"name":"Ada"}}'), results.join());
    });

    it("masks secrets, in Temporal's own failures too", async () => {
      const options = single("{:password :string}", "{}", (_, { password }) => {
        throw new Error(`${password} is wrong`);
      });
      await onTemporal(
        options,
        async (flow) => {
          const { id, error } = await flow.run({ password: "hunter2" });
          assert.equal(error.message, ":start threw: [secret] is wrong");
          const { events } = await client.workflow.getHandle(id).fetchHistory();
          const failures = events.flatMap((event) => {
            const { activityTaskFailedEventAttributes: ofCell } = event;
            return (ofCell ?? event.workflowExecutionFailedEventAttributes)?.failure ?? [];
          });
          assert.equal(failures.length, 2);
          for (const { message, stackTrace, applicationFailureInfo } of failures) {
            const details = Buffer.from(applicationFailureInfo.details.payloads[0].data);
            assert.doesNotMatch(message + stackTrace + details, /hunter2/);
          }
        },
        { caller: { allowPlainSecrets: true } },
      );
    });

    it("for interceptors that read what is not declared, change it in place, or throw", async () => {
      const outcomes = [];
      const tx = {
        lifetime: "run",
        open: () => ({}),
        close: (_, outcome) => outcomes.push(outcome),
      };
      const row = (way) => ({ user: { name: way, surname: "Byron" }, at: new Date(0) });
      const options = single(
        "{:way :string}",
        "{:user {:name :string} :at :string}",
        (_, { way }) => row(way),
        {
          more: ":requires [:tx]",
          rest: ":interceptors [{:id :i :scope :all :pre :lower :post :finish}]",
          resources: { tx },
          runResources: "per-cell",
          functions: {
            lower: (input) => void (input.way = input.way.toLowerCase()),
            finish(result) {
              if (result.user.name === "throws") throw new RangeError("no");
              result.user.name += ` ${result.user.surname}`;
              result.at = result.user.name.startsWith("breaks") ? 0 : result.at.toISOString();
            },
          },
        },
      );
      const [good, threw, broke] = await alike(options, async (flow) => {
        const results = [await flow.run({ way: "ADA" }), await flow.run({ way: "throws" })];
        const { error } = await flow.run({ way: "breaks" });
        assert.deepEqual(outcomes.splice(0), ["completed", "failed", "failed"]);
        return [...results, { message: error.message }];
      });
      assert.deepEqual([good.data.user, threw.error.function], [{ name: "ada Byron" }, "finish"]);
      assert.match(broke.message, /broke its contract: :at is 0/);
    });

    it("holds a cell to its rules", async () => {
      const options = single("{:n :int}", "{:m :int}", (_, { n }) => ({ m: Math.min(n * 2, 9) }), {
        more: ":given [(pos? (:n input))] :ensures [(= (:m output) (* 2 (:n input)))]",
      });
      const results = await alike(options, (flow) =>
        Promise.all([1, 0, 5].map((n) => flow.run({ n }))),
      );
      assert.deepEqual(
        results.map(({ error }) => error?.kind),
        [undefined, "cell-input", "cell-output"],
      );
    });

    it("has a prompt answered by the worker's model, with its cost in the trace", async () => {
      const reply = async ({ messages, onUsage }) => {
        onUsage({ costUsd: 1 });
        return { text: messages.length === 1 ? "Hm." : '{"said": "yes"}' };
      };
      const resources = { model: { open: () => ({ reply }) } };
      const options = single("{}", "{:said :string}", undefined, {
        more: ':prompt "Well?"',
        resources,
      });
      const [{ data, trace, usage }] = await alike(options, (flow) => flow.run({}));
      assert.deepEqual([data, trace[0].usage], [{ said: "yes" }, { turns: 2, costUsd: 2 }]);
      assert.equal(usage.costUsd, 2);
      resources.model.open = () => ({ reply: (ask) => reply(ask).then(throwing("down")) });
      const failed = await onTemporal(options, (flow) => flow.run({}));
      assert.equal(failed.usage.costUsd, 1);
    });

    it("for each way in which a cell can end", async () => {
      const ways = {
        fine: () => ({ n: 1 }),
        wrong: () => ({ n: "one" }),
        extra: () => ({ n: 1, m: 2 }),
        text: () => "text",
        threw: () => Promise.reject(Object.assign(new TypeError("no"), { code: "E_NO" })),
        word: () => Promise.reject("a word"),
      };
      const options = single("{:way :string}", "{:n :int}", (_, { way }) => ways[way]());
      const hostile = JSON.parse(`{ "way": "fine", "__proto__": { "x": "</script>" } }`);
      const inputs = [...Object.keys(ways).map((way) => ({ way })), {}, hostile];
      const results = await alike(options, (flow) => Promise.all(inputs.map((i) => flow.run(i))));
      assert.deepEqual(
        results.map(({ status, error }) => error?.kind ?? status),
        "completed cell-output cell-output cell-output threw threw workflow-input completed".split(
          " ",
        ),
      );
      assert.equal(results[4].error.cause.code, "E_NO");
      assert.deepEqual(await Promise.all([0, 4].map((n) => statusOf(results[n].id))), [
        "COMPLETED",
        "FAILED",
      ]);
    });

    it("for an error edge, params, transforms and interceptors", async () => {
      const options = application(
        `:cells {:start ${cell("a", "{:n :int}", "{}", ":on-error :mend")}
                 :mend ${cell("mend", "{}", "{:note :string}", `:params {:by "me"}`)}}
         :edges {:start :end :mend :end}
         :transforms {:mend {:output {:fn :shout :schema {:input {:note :string} :output {:loud :string}}}}}
         :interceptors [{:id :i :scope {:cells [:start]} :pre :double}]`,
        {
          a: (_, { n }) => throwing(`got ${n}`)(),
          mend: (_, __, { error, params }) => ({ note: `${params.by}: ${error.cause.message}` }),
        },
        {
          functions: {
            shout: ({ note }) => ({ loud: note.toUpperCase() }),
            double: ({ n }) => ({ n: 2 * n }),
          },
        },
      );
      const [{ data }] = await alike(options, (flow) => flow.run({ n: 4 }));
      assert.equal(data.loud, "ME: GOT 8");
    });

    it("for a halt in a nested workflow, and for resumes that are refused", async () => {
      const options = application(
        `:cells {:start :inner} :edges {:start {:success :end :failure :error}}`,
        approval,
        {
          others: { inner: APPROVAL },
        },
      );
      const refusal = (error) => ({ code: error.code, is: error instanceof sdk.ResumeError });
      const results = await alike(options, async (flow) => {
        const halted = await flow.run({});
        return [
          halted,
          await flow.resume(halted.id, { ok: "maybe" }).catch(refusal),
          await flow.resume(halted.id, { ok: true }),
          await flow.resume(halted.id, { ok: true }).catch(refusal),
          await flow.resume("no-such-run").catch(refusal),
        ];
      });
      assert.deepEqual(
        results.map(({ status, code }) => status ?? code),
        ["halted", "bad-input", "completed", "unknown-run", "unknown-run"],
      );
    });

    it("for a resume that fails, and one that carries it on", async () => {
      let log;
      const cells = {
        ask: () => ({}),
        pay: () => ({ receipt: log.push("pay") }),
        mail: () => (log.push("mail") === 2 ? throwing("ECONNRESET")() : {}),
      };
      const inner = `:cells {:start ${cell("ask", "{}", "{}", ":resume {:ok :boolean}")}
        :pay ${cell("pay", "{}", "{:receipt :int}")} :mail ${cell("mail")}} :pipeline [:start :pay :mail]`;
      const body = `:cells {:start :inner} :edges {:start {:success :end :failure :error}}`;
      const [failed, done] = await alike(
        application(body, cells, { others: { inner } }),
        async (flow) => {
          log = [];
          const { id } = await flow.run({});
          const first = await flow.resume(id, { ok: true });
          await assert.rejects(flow.resume(id, { ok: false }), { code: "bad-input" });
          return [first, await flow.resume(id)];
        },
      );
      assert.deepEqual(
        [failed.resumable, done.status, log],
        [true, "completed", ["pay", "mail", "mail"]],
      );
    });

    it("for two members that wait, and are resumed one by one", async () => {
      const asking = cell("ask", "{}", "{}", ":resume {:ok :boolean}");
      const body = `:cells {:start ${cell("a")} :l ${asking} :r ${asking}} :edges {:start :parallel/both :parallel/both {:cells [:l :r] :join :end}}`;
      const [one, both] = await alike(
        application(body, { ...approval, a: () => ({}) }),
        async (flow) => {
          const { id } = await flow.run({});
          return [
            await flow.resume(id, { ok: true }, { at: "r" }),
            await flow.resume(id, { ok: true }),
          ];
        },
      );
      assert.deepEqual([one.waiting.map(({ cell }) => cell), both.status], [["l"], "completed"]);
    });

    it("for a retry after a time-out, whether the attempt finishes, throws or hangs", async () => {
      const log = [];
      const ways = { finishes: () => ({}), throws: throwing("late"), hangs: never };
      const slow = async (_, { way }) => {
        log.push(way);
        await delay(150);
        log.push("end");
        return ways[way]();
      };
      const rest = `:resilience {:start {:timeout {:timeout-ms 50} :retry {:max-attempts 2 :wait-ms 1}}}`;
      await alike(single("{:way :string}", "{}", slow, { rest }), async (flow) => {
        const results = [];
        for (const way of Object.keys(ways)) results.push(await flow.run({ way }));
        assert.equal(log.splice(0).join(" "), "finishes end throws end throws end hangs end");
        return results;
      });
    });

    it("for a retry that gives up, and a circuit that stays open for the next run", async () => {
      let calls = 0;
      const rest = `:resilience {:start {:retry {:max-attempts 2 :wait-ms 10}
                                         :circuit-breaker {:minimum-calls 2 :sliding-window-size 2}}}`;
      const options = single("{}", "{}", () => throwing("down")(calls++), { rest });
      const [, second] = await alike(options, async (flow) => [
        await flow.run({}),
        await flow.run({}),
      ]);
      assert.match(
        second.error.message,
        /failed 2 times; last, :start was not called, as its circuit is open/,
      );
      assert.equal(calls, 4, "two on each engine");
    });

    it("for an attempt that runs out of time", async () => {
      const rest = `:resilience {:start {:timeout {:timeout-ms 50}}}`;
      const [{ error }] = await alike(single("{}", "{}", never, { rest }), (flow) => flow.run({}));
      assert.deepEqual([error.kind, error.policy], ["policy", "timeout"]);
    });
  });

  it("sends nothing undeclared of a request or a resume", async () => {
    const options = single("{:request {:headers {:accept :string}}}", "{}", () => ({}), {
      more: ":resume {:by {:name :string}}",
    });
    const headers = { accept: "text/html", cookie: "sid=LEAK", authorization: "Bearer LEAK" };
    await onTemporal(options, async (flow) => {
      const request = new Request("http://app.test/?key=LEAK", { headers });
      const { id } = await (await sdk.fetchHandler(flow)(request)).json();
      const by = { name: "Ada", motto: "LEAK" };
      await assert.rejects(flow.resume(id, { by, note: "LEAK" }), /:note is not declared/);
      assert.deepEqual((await flow.resume(id, { by })).data.by, { name: "Ada" });
      const stored = await storedOf(id);
      assert.match(stored, /text\/html[^]*Ada/);
      assert.doesNotMatch(stored, /LEAK/);
    });
  });

  it("cuts an input by the manifests of today, and needs no worker for that if it has them", async () => {
    const queue = { client, taskQueue: "deployed-anew" };
    const [before, after] = ["{:a :int}", "{:a :int :b :int}"].map((input) =>
      single(input, "{}", () => ({})),
    );
    const [flow, input] = [sdk.temporalWorkflow("main", queue), { a: 1, b: 2, c: "LEAK" }];
    const { error } = await flow.run(input, { signal: AbortSignal.timeout(200) });
    assert.equal(error.kind, "cancelled");
    const id = await sdk
      .temporalWorkflow("main", { ...queue, manifests: before.manifests })
      .start(input);
    assert.doesNotMatch(await storedOf(id), /LEAK/);
    const more = { taskQueue: queue.taskQueue };
    const first = await serve(before, () => Promise.all([flow.result(id), flow.run(input)]), more);
    const second = await serve(after, () => flow.run(input), more);
    assert.deepEqual(
      [...first, second].map(({ data }) => data),
      [{ a: 1 }, { a: 1 }, { a: 1, b: 2 }],
    );
  });

  it("stores a secret only through a codec", async () => {
    const login = single("{:has-password :boolean}", "{:token :string}", () => ({
      token: "hunter2",
    }));
    const input = { "has-password": true };
    await assert.rejects(
      onTemporal(login, (flow) => flow.run(input)),
      /secret under :token.*encryptionCodec/,
    );
    await onTemporal(
      single("{:has-password :boolean :headers :any}", "{}", () => ({})),
      async (flow) => {
        assert.equal((await flow.run({ ...input, headers: { accept: "*" } })).status, "completed");
        await assert.rejects(
          flow.start({ ...input, headers: { cookie: "a=b" } }),
          /secret under :headers/,
        );
      },
    );
    const { id, data } = await onTemporal(login, (flow) => flow.run(input), encrypting);
    assert.equal(data.token, "hunter2");
    assert.doesNotMatch(await storedOf(id), /hunter2/);
  });

  it("spreads a join over several messages, and fails one that no history holds", async () => {
    const joinOf = (count) => {
      const names = Array.from({ length: count }, (_, n) => `:m${n}`);
      const members = names.map((name) => `${name} ${cell("read", "{:text :string}")}`);
      return application(
        `:input-schema {:text :string} :cells {:start ${cell("a")} ${members.join(" ")}}
         :joins {:all {:cells [${names.join(" ")}]}} :edges {:start :all :all {:done :end}}`,
        { a: () => ({}), read: () => ({}) },
      );
    };
    const run = (flow) => flow.run({ text: "x".repeat(1_400_000) });
    const { id, status } = await onTemporal(joinOf(5), run);
    assert.equal(status, "completed");
    await sdk.Worker.runReplayHistory({ workflowBundle: await bundle() }, await historyOf(id));
    const { error } = await onTemporal(joinOf(40), run);
    assert.equal(error.kind, "step-limit");
    assert.match(error.message, /:all > :m\d+ would overfill Temporal's history/);
  });

  it("runs a join's members at once, each as an activity named by its cell", async () => {
    const [left, right] = [latch(), latch()];
    const meet = (own, other, output) => () => (own.open(), other.opened.then(() => output));
    const options = application(
      `:cells {:start ${cell("a")} :l ${cell("l", "{}", "{:l :int}")} :r ${cell("r", "{}", "{:r :int}")}}
       :joins {:both {:cells [:l :r]}} :edges {:start :both :both {:done :end}}`,
      { a: () => ({}), l: meet(left, right, { l: 1 }), r: meet(right, left, { r: 2 }) },
    );
    const { id, data } = await onTemporal(options, (flow) => flow.run({}));
    assert.deepEqual(data, { l: 1, r: 2 });
    const history = await historyOf(id);
    assert.deepEqual(
      history.events.flatMap(
        (e) => e.activityTaskScheduledEventAttributes?.activityType.name ?? [],
      ),
      ["mycelium:load", "t/a", "t/l", "t/r"],
    );
    await sdk.Worker.runReplayHistory({ workflowBundle: await bundle() }, history);
  });

  it("routes on the outcome of a join's member", async () => {
    const options = application(
      `:cells {:start ${cell("a")} :pay ${cell("pay", "{}", "{}", ":transitions [:paid :declined]")}
               :ship ${cell("ship")} :sorry ${cell("sorry")}}
       :joins {:all {:cells [:pay]}}
       :edges {:start :all :all {:done :ship :declined :sorry} :ship :end :sorry :end}`,
      {
        a: () => ({}),
        pay: () => ({ "mycelium/transition": "declined" }),
        ship: never,
        sorry: () => ({}),
      },
    );
    const { trace } = await onTemporal(options, (flow) => flow.run({}));
    assert.deepEqual(
      trace.map(({ next }) => next),
      ["all", "sorry", "end"],
    );
  });

  it("takes the time-out's edge, and aborts the cell's signal", async () => {
    const aborted = latch();
    const options = application(
      `:cells {:start ${cell("a")} :late ${cell("late")}} :timeouts {:start 2000}
       :edges {:start {:ok :end :timeout :late} :late :end}`,
      {
        a: (_, __, { signal }) => never(signal.addEventListener("abort", aborted.open)),
        late: () => ({}),
      },
    );
    await onTemporal(options, async (flow) => {
      assert.equal(route(await flow.run({})), "start:timeout late");
      await aborted.opened;
    });
  });

  it("does not go back to a step whose activity is still running", async () => {
    const log = [];
    const slowAtFirst = async () => {
      if (log.push("start") === 1) await delay(3500);
      log.push("end");
      return { "mycelium/transition": "ok" };
    };
    const body = `:cells {:start ${cell("a")}} :timeouts {:start 3000} :edges {:start {:ok :end :timeout :start}}`;
    const run = await onTemporal(application(body, { a: slowAtFirst }), (flow) => flow.run({}));
    assert.deepEqual(
      [route(run), log.join(" ")],
      ["start:timeout start:ok", "start end start end"],
    );
  });

  it("stops a resume at its caller's signal, and keeps the run", async () => {
    const [stop, log] = [new AbortController(), []];
    const pay = async () => (log.push("pay"), stop.abort(), await delay(1500), {});
    const body = `:cells {:start ${cell("ask", "{}", "{}", ":resume {:ok :boolean}")} :pay ${cell("pay")} :mail ${cell("mail")}}
      :pipeline [:start :pay :mail]`;
    const cells = { ...approval, pay, mail: () => void log.push("mail") };
    await onTemporal(application(body, cells), async (flow) => {
      const { id } = await flow.run({});
      const { error, resumable } = await flow.resume(id, { ok: true }, { signal: stop.signal });
      assert.deepEqual([error.kind, error.cell, resumable], ["cancelled", "mail", true]);
      assert.deepEqual([(await flow.resume(id)).status, log], ["completed", ["pay", "mail"]]);
    });
  });

  it("keeps a resume that failed, through new histories", async () => {
    const seen = [];
    const count = (_, { n }) => (seen.push(n) === 50 ? throwing("down")() : { n: n + 1 });
    const options = application(
      `:input-schema {:n :int} :cells {:start ${cell("ask", "{}", "{}", ":resume {:ok :boolean}")} :count ${cell("count", "{:n :int}", "{:n :int}")}}
       :edges {:start :count :count {:again :count :default :end}} :dispatches {:count [[:again #(< (:n %) 60)]]}`,
      { ...approval, count },
    );
    await onTemporal(options, async (flow) => {
      const { id } = await flow.run({ n: 0 });
      assert.equal((await flow.resume(id, { ok: true })).resumable, true);
      const runIdNow = async () => (await client.workflow.getHandle(id).describe()).runId;
      for (const first = await runIdNow(); (await runIdNow()) === first;) {
        await assert.rejects(flow.resume(id, { ok: false }), { code: "bad-input" });
      }
      assert.deepEqual([(await flow.resume(id, { ok: true })).data.n, seen.length], [60, 61]);
    });
  });

  it("is cancelled by a signal, whether a cell is at work or the run is halted", async () => {
    const stop = new AbortController();
    const working = await onTemporal(
      single("{}", "{}", () => never(stop.abort())),
      (flow) => flow.run({}, { signal: stop.signal }),
    );
    assert.deepEqual([working.error.kind, route(working)], ["cancelled", "start"]);
    await eventually(async () => (await statusOf(working.id)) === "CANCELLED", "the cancellation");
    await onTemporal(application(APPROVAL, approval), async (flow) => {
      const { id } = await flow.run({});
      await client.workflow.getHandle(id).cancel();
      await eventually(async () => (await statusOf(id)) === "CANCELLED", "the cancellation");
      assert.equal((await flow.result(id)).error.kind, "cancelled");
    });
  });

  it("is started and resumed by Temporal's own calls, with nothing of ours", async () => {
    const taskQueue = "plain";
    await onTemporal(
      application(APPROVAL, approval),
      async (flow) => {
        const handle = await client.workflow.start("main", {
          taskQueue,
          workflowId: "p",
          args: [{}],
        });
        assert.deepEqual((await flow.result("p")).waiting[0].keys, ["ok"]);
        await handle.signal("resume", { ok: 1 });
        await handle.signal("resume", { ok: false });
        assert.equal((await handle.result()).result.data.said, "no");
        await assert.rejects(flow.start({}, { id: "p" }), /already started/i);
      },
      { taskQueue },
    );
  });

  it("lets one of several resumes at once win", async () => {
    await onTemporal(application(APPROVAL, approval), async (flow) => {
      const { id } = await flow.run({});
      const all = await Promise.allSettled(
        [true, false, true].map((ok) => flow.resume(id, { ok })),
      );
      assert.equal(all.filter(({ value }) => value?.status === "completed").length, 1);
      assert.equal(all.filter(({ reason }) => reason instanceof sdk.ResumeError).length, 2);
    });
  });

  it("resumes under a changed manifest where the data fits, and says why where not", async () => {
    const queue = { taskQueue: "changing" };
    const { id } = await onTemporal(application(APPROVAL, approval), (flow) => flow.run({}), queue);
    const renamed = `:cells {:start ${cell("ask")}} :pipeline [:start]`;
    const nested = application(
      `:cells {:start :other} :edges {:start {:success :end :failure :error}}`,
      approval,
      { others: { other: renamed } },
    );
    await assert.rejects(
      onTemporal(nested, (flow) => flow.resume(id, { ok: true }), queue),
      { code: "changed-workflow" },
    );
    const longer = APPROVAL.replace(":done {", `:more ${cell("more")} :done {`).replace(
      ":done]",
      ":more :done]",
    );
    const grown = application(longer, { ...approval, more: () => ({}) });
    const result = await onTemporal(grown, (flow) => flow.resume(id, { ok: true }), queue);
    assert.equal(route(result), "start more done");
    await sdk.Worker.runReplayHistory({ workflowBundle: await bundle() }, await historyOf(id));
  });

  it("moves a long loop, and a run that waits, to new histories", async () => {
    const options = application(
      `:cells {:start ${cell("count", "{:n :int}", "{:n :int}")} :ask ${cell("ask", "{}", "{}", ":resume {:ok :boolean}")}}
       :edges {:start {:again :start :enough :ask} :ask :end}
       :dispatches {:start [[:again (fn [d] (< (:n d) 60))] [:enough (constantly true)]]}`,
      { count: (_, { n }) => ({ n: n + 1 }), ask: () => ({}) },
    );
    await onTemporal(options, async (flow) => {
      const { id, data, trace } = await flow.run({ n: 0 });
      assert.deepEqual([data.n, trace.length], [60, 61]);
      const runIdNow = async () => (await client.workflow.getHandle(id).describe()).runId;
      assert.ok((await historyOf(id)).events.length < EVENTS_BEFORE_MOVING + 20);
      for (const first = await runIdNow(); (await runIdNow()) === first;) {
        await assert.rejects(flow.resume(id, {}), { code: "bad-input" });
      }
      assert.equal((await flow.resume(id, { ok: true })).status, "completed");
      assert.equal((await flow.run({ n: 0 }, { maxSteps: 40 })).data.n, 40);
    });
  });

  it("names the key that is too large or not JSON, and shortens a trace that is too long", async () => {
    const ways = { large: "x".repeat(2_100_000), date: new Date(), half: "x".repeat(1_100_000) };
    await onTemporal(
      single("[:map [:way :string] [:w {:optional true} :any]]", "{:v :any}", (_, { way }) => ({
        v: ways[way],
      })),
      async (flow) => {
        for (const [way, why] of [
          ["large", /2100008 bytes/],
          ["date", /instance of Date/],
        ]) {
          const { error } = await flow.run({ way });
          assert.deepEqual([error.kind, error.keys], ["cell-output", ["v"]]);
          assert.match(error.message, why);
        }
        const { status, data, trace } = await flow.run({ way: "half" });
        assert.deepEqual([status, data.v.length, trace], ["completed", 1_100_000, []]);
        const huge = await flow.run({ way: "half", w: "y".repeat(5_000_000) });
        assert.deepEqual([huge.error.kind, huge.error.keys], ["workflow-input", ["w"]]);
        const { error } = await flow.run({ way: "half", w: "y".repeat(1_000_000) });
        assert.deepEqual([error.kind, error.keys], ["not-saved", ["v"]]);
        assert.deepEqual((await flow.run({ way: "half", w: new Date() })).error.keys, ["w"]);
      },
    );
  });

  it("opens a run's resource around each cell, and tries again one that does not open", async () => {
    const events = [];
    const pool = {
      open: () => (events.push("connect") === 1 ? throwing("refused")() : {}),
      close: () => events.push("disconnect"),
    };
    const tx = {
      lifetime: "run",
      needs: ["pool"],
      open: () => ({}),
      close: (_, outcome) => events.push(outcome),
    };
    const code = (given, { ok }) => (ok && given.tx ? {} : throwing("no")());
    const options = single("{:ok :boolean}", "{}", code, {
      more: ":requires [:tx]",
      resources: { pool, tx },
    });
    assert.throws(() => sdk.temporalWorker(options), sdk.CompileError);
    await onTemporal({ ...options, runResources: "per-cell" }, async (flow) => {
      assert.equal((await flow.run({ ok: true })).cutOff, undefined);
      await flow.run({ ok: false });
    });
    assert.deepEqual(events, ["connect", "connect", "completed", "failed", "disconnect"]);

    const breaking = { ...options, cells: { "t/a": () => "text" }, runResources: "per-cell" };
    const refused = await onTemporal(breaking, (flow) => flow.run({ ok: true }));
    assert.deepEqual([refused.error.kind, events.at(-2)], ["cell-output", "failed"]);

    const broken = { ...options, resources: { tx: { open: throwing("refused") } }, maxAttempts: 1 };
    const { error } = await onTemporal(broken, (flow) => flow.run({ ok: true }));
    assert.equal(error.kind, "resource");
    assert.match(error.message, /"tx" did not open: refused/);
  });

  it("says what it cannot serve", async () => {
    const joined = application(
      `:cells {:start ${cell("a")} :l ${cell("l")} :r ${cell("r")}} :joins {:both {:cells [:l :r]}}
       :edges {:start :both :both {:done :end}} :resilience {:both {:bulkhead {:max-concurrent 1}}}`,
      { a: never, l: never, r: never },
    );
    assert.throws(() => sdk.temporalWorker(joined), /the join :both cannot have/);
    const options = single("{}", "{}", never);
    assert.throws(() => sdk.temporalWorker({ ...options, cells: {} }), /t\/a.* is not supplied/);
    assert.throws(
      () => sdk.temporalWorker({ ...options, workflows: ["x"] }),
      /defines the workflow "x"/,
    );
    assert.throws(() => sdk.temporalWorker({ ...options, heartbeatMs: 0 }), /heartbeatMs is 0/);
    await assert.rejects(
      serve(options, (named) => named("other").run({})),
      /does not serve the workflow "other"/,
    );
  });

  it("hands a cell to another worker when its own shuts down", async () => {
    const queue = { taskQueue: "shutting-down" };
    const begun = latch();
    const id = await onTemporal(
      single("{}", "{:n :int}", () => never(begun.open())),
      async (flow) => (await Promise.all([flow.start({}), begun.opened]))[0],
      queue,
    );
    const { data, cutOff } = await onTemporal(
      single("{}", "{:n :int}", () => ({ n: 2 })),
      (flow) => flow.result(id),
      queue,
    );
    assert.deepEqual([data, cutOff.map(({ cell }) => cell)], [{ n: 2 }, ["start"]]);
  });
});
