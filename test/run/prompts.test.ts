import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { usageOfReply } from "../../src/agents/builtin/prices.js";
import { anthropicModel, codingAgent } from "../../src/agents/models/index.js";
import { fakeReplies, testCell } from "../../src/runtime/index.js";
import { identityOf, isRunning } from "../../src/system/processes/identity.js";
import { cell, route, workflow } from "../runtime/workflows.js";
import { DUMMY_KEY, mockAnthropic, refuse, say } from "../support/mock-anthropic.js";
import { cleanEnvironment, eventually, REPOSITORY, scratchFolder } from "../support/project.js";

const TITLE = "{:title [:string {:max 10}]}";
const GOOD = say('{"title": "Fine"}');
/** The mock's 100 tokens in and 20 out, at the default model's prices. */
const COST = (100 * 2 + 20 * 10) / 1e6;

const ask = (more = "", output = TITLE) =>
  cell("ask", "{:text :string}", output, `:prompt "Name this: {{text}}" ${more}`);
const alone = (definition) => `:cells {:start ${definition}} :pipeline [:start]`;

async function withReplies(replies, body = alone(ask())) {
  const { env, requests } = await mockAnthropic((_, index) => replies[index] ?? replies.at(-1));
  const model = anthropicModel({ apiKey: DUMMY_KEY, baseURL: env.ANTHROPIC_BASE_URL });
  const flow = workflow(body, {}, { resources: { model } });
  return { flow, requests, result: await flow.run({ text: "a {{text}}" }) };
}

describe("a prompt cell", () => {
  it("sends its filled prompt and its schema, and has its cost in the trace", async () => {
    const { result, requests } = await withReplies([
      say('Here {is}:\n```json\n{\n "title": "Fine"\n}\n```'),
    ]);
    assert.equal(result.data.title, "Fine");
    const usage = { turns: 1, inputTokens: 100, outputTokens: 20, costUsd: COST };
    assert.deepEqual([result.trace[0].usage, result.usage], [usage, usage]);
    assert.deepEqual(requests[0].messages, [{ role: "user", content: "Name this: a {{text}}" }]);
    assert.match(requests[0].system, /title: string & MaxLength<10>/);
  });

  const FAULTS = [
    ["prose", say("Sorry?"), /holds no JSON object/],
    ["nothing", say(""), /holds no JSON object/],
    ["malformed", say('{"title": "a",}'), /is not valid JSON/],
    ["cut off", say('{"title": "Fine"}', "max_tokens"), /cut off/],
    ["too long", say('{"title": "Far too long a title"}'), /:title is .*10 or fewer/],
    ["more than is declared", say('{"title": "a", "admin": true}'), /:admin is not declared/],
    ["a halt", say('{"title": "a", "mycelium/halt": true}'), /"mycelium\/halt", which it may not/],
  ];
  for (const [name, reply, error] of FAULTS) {
    it(`shows the model its error, where the reply is ${name}`, async () => {
      const { result, requests } = await withReplies([reply, GOOD]);
      assert.deepEqual(
        [result.status, result.data.title, result.usage.turns],
        ["completed", "Fine", 2],
      );
      const [, said, told] = requests[1].messages;
      assert.equal(said.content, reply.blocks[0].text || "(nothing)");
      assert.match(told.content, error);
    });
  }

  it("gives up after its attempts, which a retry policy does not multiply, and still has its cost", async () => {
    const body = `${alone(ask(":attempts 2"))} :resilience {:start {:retry {:wait-ms 0}}}`;
    const { result, requests } = await withReplies([say("{}")], body);
    assert.deepEqual(
      [result.error.kind, result.error.keys, requests.length],
      ["cell-output", ["title"], 2],
    );
    assert.match(result.error.message, /in 2 attempts. The last .*:title is missing/);
    assert.equal(result.trace[0].usage.costUsd, 2 * COST);
  });

  it("does not ask again after a refusal, and takes its error edge", async () => {
    const { result, requests } = await withReplies(
      [say("I can't.", "refusal")],
      alone(ask(":on-error :end")),
    );
    assert.deepEqual([route(result), requests.length], ["start:on-error", 1]);
    assert.match(result.trace[0].error.message, /declined by the model: I can't/);
  });

  it("waits out a rate limit, and names one that lasts, a bad key and a broken stream", async () => {
    const limit = refuse(429, "rate_limit_error");
    const { result } = await withReplies([limit, limit, GOOD]);
    assert.deepEqual([result.status, result.usage.turns], ["completed", 1]);
    for (const [reply, words, count] of [
      [limit, /rate limit/, 5],
      [refuse(401, "authentication_error"), /refused the key/, 1],
      [refuse(404, "not_found_error"), /no model "claude-sonnet-5-6"/, 1],
      [{ breaksWith: "overloaded_error" }, /overloaded_error/, 5],
    ]) {
      const { result, requests } = await withReplies([reply]);
      assert.deepEqual([result.error.kind, requests.length], ["threw", count]);
      assert.match(result.error.message, words);
    }
  });

  it("asks again for a reply that breaks off, and counts what is known of both", async () => {
    for (const reply of [{ breaksWith: "overloaded_error" }, { ...GOOD, endsEarly: true }]) {
      const { status, usage } = (await withReplies([reply, GOOD])).result;
      assert.deepEqual([status, usage.inputTokens, usage.outputTokens], ["completed", 200, 20]);
    }
    assert.equal((await withReplies([refuse(400, "invalid")])).result.usage, undefined);
  });

  it("is held to the schema of the transition that it chooses", async () => {
    const output = "[:per-transition {:spam {:why :string} :ham {:score :int}}]";
    const body = `:cells {:start ${ask("", output)}} :edges {:start {:spam :end :ham :end}}`;
    const replies = [
      { score: 1 },
      { "mycelium/transition": "spam", score: 1 },
      { "mycelium/transition": "ham", score: 1 },
    ];
    const { result, requests } = await withReplies(
      replies.map((it) => say(JSON.stringify(it))),
      body,
    );
    assert.equal(route(result), "start:ham");
    assert.match(requests[0].system, /"mycelium\/transition": "spam"; why: string/);
    assert.match(requests[2].messages[2].content, /must be one of "spam", "ham"/);
    assert.match(requests[2].messages[4].content, /for :spam: :why is missing/);
  });

  it("passes on its model and limit, and makes up no cost for one that it does not know", async () => {
    const { result, requests } = await withReplies(
      [GOOD],
      alone(ask(':model "other" :max-tokens 50')),
    );
    assert.deepEqual([requests[0].model, requests[0].max_tokens], ["other", 50]);
    assert.deepEqual(result.usage, { turns: 1, inputTokens: 100, outputTokens: 20, unpriced: 1 });
  });

  it("counts its cost once, in a join and across a halt", async () => {
    const other = cell("other", "{}", "{}", ':prompt "Hi"');
    const body = `:cells {:a ${ask(":resume {:ok :boolean}")} :b ${other}}
      :joins {:start {:cells [:a :b]}} :edges {:start {:done :end}}`;
    const { flow, result: halted } = await withReplies([GOOD], body);
    const result = await flow.resume(halted.id, { ok: true });
    assert.deepEqual([halted.usage.turns, result.status, result.usage.turns], [2, "completed", 2]);
    assert.deepEqual(
      result.trace[0].steps.map(({ usage }) => usage.turns),
      [1, 1],
    );
  });

  it("is faked by its id, under its contract, in a run and alone", async () => {
    const model = fakeReplies({ "t/ask": ({ text }) => ({ title: text }) });
    const body = alone(ask(":requires [:fast]"));
    const flow = workflow(body, {}, { resources: { fast: { open: () => model } } });
    assert.equal((await flow.run({ text: "Short" })).data.title, "Short");
    const manifests = { "workflows/main.edn": `{${body}}` };
    const input = { text: "Far too long a title" };
    const { error } = await testCell("t/ask", { manifests, input, resources: { fast: model } });
    assert.deepEqual([error.kind, error.keys], ["cell-output", ["title"]]);
  });

  it("says what is missing, where it has no model", async () => {
    assert.match(
      (await workflow(alone(ask()), {}).run({ text: "" })).error.message,
      /"model".*anthropicModel\(\) from "mycelium\/models"/,
    );
    const errorWith = async (model) =>
      (await workflow(alone(ask()), {}, { resources: { model } }).run({ text: "" })).error.message;
    assert.match(await errorWith({ open: () => ({}) }), /"model" cannot answer a prompt/);
    assert.match(await errorWith(anthropicModel({ apiKey: "" })), /Set ANTHROPIC_API_KEY/);
  });

  it("is priced with its cache, and by the length of its prompt", () => {
    const cached = {
      input_tokens: 0,
      output_tokens: 0,
      cache_creation_input_tokens: 1e6,
      cache_read_input_tokens: 1e6,
    };
    assert.equal(usageOfReply("claude-haiku-4-5-20251001", cached).costUsd, 1.35);
    const costOf = (input_tokens) =>
      usageOfReply("claude-haiku-5-5", { input_tokens, output_tokens: 0 }).costUsd;
    assert.deepEqual([costOf(100_000), costOf(200_000)], [0.01, 0.1]);
  });
});

describe("an agent cell", () => {
  function agentCell(command, terms, output = "{}") {
    const folder = scratchFolder();
    const env = { ...cleanEnvironment(), ANTHROPIC_API_KEY: DUMMY_KEY };
    const resources = { agent: codingAgent({ command, folder, env }) };
    const flow = workflow(alone(ask(`:attempts 2 :agent {${terms}}`, output)), {}, { resources });
    const path = (file) => join(folder, file);
    return { flow, path, read: (file) => readFileSync(path(file), "utf8") };
  }

  it("gets its prompt on stdin, and its verifier the data in files and no key", async () => {
    const verify = "cat $MYCELIUM_INPUT_FILE $MYCELIUM_OUTPUT_FILE > seen; env > env";
    const { flow, path, read } = agentCell(
      `cat > prompt; echo 'Done.\n{"title": "Fine"}'`,
      `:verify "${verify}"`,
      TITLE,
    );
    const text = `"'; touch a; $(touch a) \`touch a\``;
    const result = await flow.run({ text });
    assert.deepEqual([result.data.title, result.usage], ["Fine", { turns: 1, unpriced: 1 }]);
    assert.ok(read("prompt").startsWith(`Name this: ${text}\n`));
    assert.equal(read("seen"), JSON.stringify({ text }) + '{"title":"Fine"}');
    assert.deepEqual([existsSync(path("a")), read("env").includes(DUMMY_KEY)], [false, false]);
  });

  it("is shown why its work failed the command, and is not believed", async () => {
    const terms = ':verify "cat mended"';
    const mending = agentCell("if grep -q 'No such file'; then touch mended; fi", terms);
    assert.equal((await mending.flow.run({ text: "" })).usage.turns, 2);
    assert.ok(existsSync(mending.path("mended")));
    const { error } = await agentCell("echo All tests pass.", terms).flow.run({ text: "" });
    assert.match(error.message, /in 2 attempts.*fails `cat mended`:\ncat: mended: No such file/);
  });

  it("ends with all that it started when its time is up", async () => {
    const { flow, path, read } = agentCell(
      "sleep 60 & echo $! > pid; wait",
      ':verify "true" :timeout-ms 2000',
    );
    const running = flow.run({ text: "" });
    const sleeper = identityOf(
      await eventually(() => existsSync(path("pid")) && Number(read("pid")), "its child"),
    );
    const { error, trace } = await running;
    assert.deepEqual(
      [error.kind, error.message, trace[0].usage],
      ["timeout", ":start ran out of the 2000 ms that its agent has", { turns: 1, unpriced: 1 }],
    );
    await eventually(() => !isRunning(sleeper), "the agent's child to end");
  });

  it("ends with an application that is killed", async () => {
    const folder = scratchFolder();
    const program = `
      import { codingAgent } from "mycelium/models";
      const options = { command: "cat; sleep 60 & echo $! > pid; wait", folder: process.argv[1] };
      const request = { cell: "a", prompt: "", signal: new AbortController().signal, onUsage() {} };
      await codingAgent(options).open().work(request);`;
    const application = spawn(process.execPath, ["--input-type=module", "-e", program, folder], {
      cwd: REPOSITORY,
      env: cleanEnvironment(),
    });
    const file = join(folder, "pid");
    const sleeper = identityOf(
      await eventually(() => existsSync(file) && Number(readFileSync(file, "utf8")), "its child"),
    );
    assert.ok(isRunning(sleeper));
    application.kill("SIGINT");
    await eventually(() => !isRunning(sleeper), "the agent's child to end", 10_000);
  });

  it("fails where the agent does, or there is none", async () => {
    const broken = agentCell(`echo "bad $ANTHROPIC_API_KEY" >&2; exit 3`, ':verify "true"');
    assert.match((await broken.flow.run({ text: "" })).error.message, /status 3. bad \[key\]$/);
    const { error } = await agentCell(undefined, ':verify "true"').flow.run({ text: "" });
    assert.match(error.message, /no coding agent is on the PATH/);
  });
});
