import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { inspect } from "node:util";
import * as sdk from "@opentelemetry/sdk-trace-base";
import { Catalog } from "../../src/manifest/catalog.js";
import { manifestsInMemory } from "../../src/manifest/files.js";
import { fetchHandler } from "../../src/runtime/index.js";
import { printSchema } from "../../src/schema/print.js";
import { isSecretName } from "../../src/schema/secrets.js";
import { withScratchFolder } from "../../src/system/scratch-folder.js";
import { codesIn, converted, digestsIn, schemaFrom, TOUR } from "../spellings/support.js";
import { cell, nothing, single, workflow } from "./workflows.js";

const PASSWORD = 'hunter2 & "co"';
const textOf = (value) => inspect(value, { depth: 20, maxStringLength: null });
const assertClean = (value) => assert.doesNotMatch(textOf(value), /hunter2|tok-\d/);
const taking = (input, output, code, options = {}) =>
  single(input, output, code, { ...options, rest: `:input-schema ${input} ${options.rest ?? ""}` });

describe("a key's name", () => {
  it("says that it holds a secret by whole words, in any style", () => {
    const secret = `password Password2 DB_PASSWORD passwordHash new-password user/password token
      accessToken access_tokens APIKey x-api-key apikey clientSecret authorization set-cookie
      privateKey credentials sessionId password_confirmation TOKEN_FOR_GITHUB cardNumber cvv`;
    const harmless = `inputTokens token-count tokens max_tokens tokenizer secretary passwordless
      token_type passwordPolicy nextPageToken costPerToken accessKeyId key sortKey author shipping
      passwordChangedAt secretName spinner`;
    assert.deepEqual(
      secret.split(/\s+/).filter((key) => !isSecretName(key)),
      [],
    );
    assert.deepEqual(harmless.split(/\s+/).filter(isSecretName), []);
  });
});

describe("the mark of a secret", () => {
  const manifest = (input) => ({
    "workflows/main.json": JSON.stringify({
      "input-schema": input,
      cells: { start: { id: "t/a", doc: "A cell", schema: { input } } },
      pipeline: ["start"],
    }),
  });
  const MARKED = {
    answer: 'Secret<string> & MinLength<2> & Doc<"Hers.">',
    token: "NotSecret<string>",
    card: "Secret<{ number: int }>",
    rows: "{ code?: Secret<int>[] }[]",
  };

  it("is the same in every spelling", () => {
    const edn = `[:map [:answer {:secret true :doc "Hers."} [:string {:min 2}]] [:token {:secret false} :string] [:card {:secret true} [:map [:number :int]]] [:rows [:vector [:map [:code {:optional true :secret true} [:vector :int]]]]]]`;
    let manifests = manifestsInMemory(manifest(MARKED));
    for (const to of TOUR) {
      const step = converted(manifests, to);
      assert.deepEqual(step.losses, []);
      manifests = step.manifests;
      const { input } = new Catalog(manifests).workflows()[0];
      assert.equal(printSchema(input), edn, to);
    }
    const properties = { a: { "x-secret": true }, b: { format: "password" }, c: {} };
    const { entries } = schemaFrom({ $jsonSchema: { type: "object", properties } });
    assert.deepEqual(
      entries.map(({ secret }) => secret),
      [true, true, undefined],
    );
  });

  it("makes no cell stale", () => {
    const digestOf = (input) => digestsIn(manifestsInMemory(manifest(input)));
    assert.deepEqual(digestOf({ a: "Secret<string>" }), digestOf({ a: "string" }));
  });

  it("is an error where it would mark nothing", () => {
    for (const texts of [
      { "workflows/main.yaml": "schemas: { Code: Secret<string> }\ncells: {}" },
      manifest({ a: "string & Secret" }),
      { "workflows/main.edn": "{:input-schema {:a [:string {:secret true}]} :cells {}}" },
    ]) {
      assert.ok(codesIn(texts).includes("bad-schema"), JSON.stringify(texts));
    }
  });
});

describe("a run's secrets", () => {
  it("reach the cells and the result's data, and no trace, span or trace file", () =>
    withScratchFolder(async (folder) => {
      const exporter = new sdk.InMemorySpanExporter();
      const spanProcessors = [new sdk.SimpleSpanProcessor(exporter)];
      const tracer = new sdk.BasicTracerProvider({ spanProcessors }).getTracer("test");
      const heard = [];
      process.env.MYCELIUM_TRACE_FILE = join(folder, "traces");
      const login = workflow(
        `:input-schema {:user {:name :string :password :string}}
         :cells {:start ${cell("a", "{:user {:password :string}}", "{:grants :any :link :string :inputTokens :int}")}
                 :call ${cell("b", "{:grants :any}", "{}", ":on-error :mend")} :mend ${cell("c")}}
         :edges {:start :call :call :end :mend :end}`,
        {
          a: (_, { user }) => ({
            grants: [{ scope: "read", accessToken: "tok-12345", hasPassword: true }],
            link: `/in?as=${encodeURIComponent(user.password)}`,
            inputTokens: 7,
          }),
          b: (_, { grants }) => {
            throw new Error(`${grants[0].accessToken} has expired`);
          },
          c: (_, __, { error }) => void heard.push(error),
        },
        { tracer },
      );
      delete process.env.MYCELIUM_TRACE_FILE;
      const steps = [];
      const user = { name: "Sam", password: PASSWORD };
      const { data, trace } = await login.run({ user }, { onStep: (step) => steps.push(step) });

      assert.deepEqual([data.user, data.grants[0].accessToken], [user, "tok-12345"]);
      assert.equal(heard[0].input.grants[0].accessToken, "tok-12345");
      assert.equal(heard[0].message, ":call threw: [secret] has expired");
      assert.deepEqual(trace[0].changes, {
        grants: [{ scope: "read", accessToken: "[secret]", hasPassword: true }],
        link: "/in?as=[secret]",
        inputTokens: 7,
      });
      assert.deepEqual(steps, trace);
      const spans = exporter.getFinishedSpans().map(({ status, events }) => ({ status, events }));
      const file = readFileSync(join(folder, "traces"), "utf8");
      for (const told of [trace, spans, file]) {
        assertClean(told);
        assert.match(textOf(told), /\[secret\] has expired/);
      }
    }));

  it("follow the marks, at their own place alone", async () => {
    const output = `[:map [:card [:map [:digits {:secret true} :int]]] [:order [:map [:digits :int]]]
                          [:token {:secret false} :string]]`;
    const made = { card: { digits: 4242 }, order: { digits: 17 }, token: "if" };
    const { trace } = await single("{}", output, () => made).run({});
    assert.deepEqual(trace[0].changes, { ...made, card: { digits: "[secret]" } });
  });

  it("keep their mark in rows that a cell hands on under another key", async () => {
    const subject = single(
      "{:rows [:vector {:n :int}]}",
      "{:next [:vector [:map {:rest-of :rows} [:n :int]]]}",
      (_, { rows }) => ({ next: rows }),
      { rest: ":input-schema {:rows [:vector [:map [:n :int] [:code {:secret true} :int]]]}" },
    );
    const { trace } = await subject.run({ rows: [{ n: 1, code: 42 }] });
    assert.deepEqual(trace[0].changes, { next: [{ n: 1, code: "[secret]" }] });
  });

  it("are in no message, however they are refused or quoted", async () => {
    const long = "hunter2".repeat(20);
    const quoting = (quote) => (_, data) => Promise.reject(quote(data.password));
    const TEXT = "{:password :string}";
    const MARKED = "[:map [:answer {:secret true} :string]]";
    const cases = [
      [taking("{:password [:string {:min 99}]}", "{}", nothing), { password: PASSWORD }],
      [taking("{:password [:string {:max 9}]}", "{}", nothing), { password: long }],
      [taking("{:a [:vector {:password :int}]}", "{}", nothing), { a: [{ password: PASSWORD }] }],
      [taking("{}", "{:token :int}", () => ({ token: "tok-1" })), {}],
      [
        taking(
          TEXT,
          "{}",
          quoting((it) => new Error(JSON.stringify({ it }))),
        ),
        { password: PASSWORD },
      ],
      [
        taking(
          TEXT,
          "{}",
          quoting((it) => new Error("No", { cause: new Error(it) })),
        ),
        { password: long },
      ],
      [
        taking(
          TEXT,
          "{}",
          quoting((it) => it.split(" ")[1]),
        ),
        { password: "Bearer tok-1234567890" },
      ],
      [
        taking(MARKED, "{}", nothing, { more: ':given [(= (:answer input) "x")]' }),
        { answer: long },
      ],
    ];
    for (const [subject, input] of cases) {
      const { error, trace } = await subject.run(input);
      assertClean([error, trace]);
      assert.match(textOf(error), /\[secret\]/);
    }
    const short = await taking("{:pin :string}", "{}", nothing).run({ pin: 123 });
    assert.match(short.error.message, /:pin is \[secret\] \(expected string\)/);
  });

  it("leave what was thrown its class, and the very same where it holds none", async () => {
    const [plain, telling] = [new RangeError("No"), new RangeError(PASSWORD)];
    const causeOf = async (thrown) => {
      const subject = taking("{:password :string}", "{}", () => Promise.reject(thrown));
      return (await subject.run({ password: PASSWORD })).error.cause;
    };
    assert.equal(await causeOf(plain), plain);
    assert.ok((await causeOf(telling)) instanceof RangeError);
    assert.equal(telling.message, PASSWORD);
  });

  it("outlast a halt, in a join too, and are not in a resume's refusal", async () => {
    const subject = workflow(
      `:cells {:start ${cell("s")} :a ${cell("a", "{}", "{:token :string}")}
               :b ${cell("b", "{}", "{}", ":resume {:otp [:string {:min 9}]}")}
               :use ${cell("use", "{:token :string :otp :string}", "{:both :string}")}}
       :joins {:all {:cells [:a :b]}} :edges {:start :all :all {:done :use} :use :end}`,
      {
        s: nothing,
        a: () => ({ token: "tok-12345" }),
        b: nothing,
        use: (_, { token, otp }) => ({ both: `${token} ${otp}` }),
      },
    );
    const { id, trace } = await subject.run({});
    await assert.rejects(subject.resume(id, { otp: "hunter2" }), /:otp is "\[secret\]"/);
    const resumed = await subject.resume(id, { otp: PASSWORD });
    assert.equal(resumed.data.both, `tok-12345 ${PASSWORD}`);
    assertClean([trace, resumed.trace]);
  });

  it("stay masked inside a workflow that an earlier resume has finished", async () => {
    let mails = 0;
    const subject = workflow(
      `:cells {:start ${cell("ask", "{}", "{}", ":resume {:ok :boolean}")} :pay :inner :mail ${cell("mail")}}
       :edges {:start :pay :pay {:success :mail :failure :error} :mail :end}`,
      {
        ask: nothing,
        login: () => ({ token: "tok-12345" }),
        mail: () => assert.ok(mails++ > 0),
      },
      {
        others: {
          inner: `:schema {:input {} :output {}} :pipeline [:start]
                  :cells {:start ${cell("login", "{}", "{:token :string}")}}`,
        },
      },
    );
    const { id } = await subject.run({});
    assert.equal((await subject.resume(id, { ok: true })).resumable, true);
    const { trace } = await subject.resume(id);
    assert.deepEqual(trace[1].steps[0].changes, { token: "[secret]" });
  });

  it("keep a mark that only a later outcome of the workflow has", async () => {
    const output = `[:per-transition {:a {:code :string} :b [:map [:code {:secret true} :string]]}]`;
    const { trace } = await workflow(
      `:schema {:input {} :output ${output}} :edges {:start {:a :end :b :end}}
       :cells {:start ${cell("a", "{}", "[:per-transition {:a {:code :string} :b {:code :string}}]")}}`,
      { a: () => ({ code: "hunter2", "mycelium/transition": "b" }) },
    ).run({});
    assert.deepEqual(trace[0].changes, { code: "[secret]" });
  });

  it("are in no body of an HTTP error", async () => {
    const handle = fetchHandler(taking("{:request {:body {:password :int}}}", "{}", nothing));
    for (const body of ['{"password": "hunter2"}', '{"password": hunter2}']) {
      const headers = { "content-type": "application/json" };
      const response = await handle(
        new Request("http://localhost/", { method: "POST", headers, body }),
      );
      assert.equal(response.status, 400);
      assertClean(await response.text());
    }
  });
});

describe("a loop's trace", () => {
  it("holds a large value whole for its latest steps only, and no half of a secret", async () => {
    const { data, trace } = await workflow(
      `:input-schema {:n :int :password :string}
       :cells {:start ${cell("a", "{:n :int :password :string}", "{:n :int :text :string}")}}
       :edges {:start {:again :start :default :end}} :dispatches {:start [[:again (fn [d] (< (:n d) 30))]]}`,
      {
        a: (_, { n, password }) => ({
          n: n + 1,
          text: "x".repeat(990) + password + "y".repeat(9000),
        }),
      },
    ).run({ n: 0, password: PASSWORD });
    assert.ok(data.text.includes(PASSWORD));
    assert.equal(trace.filter(({ changes }) => changes.text.length > 9000).length, 10);
    assert.match(trace[0].changes.text, /^x+\[secret\]yy… 8,998 more characters$/);
  });
});
