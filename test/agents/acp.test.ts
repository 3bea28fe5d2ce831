import assert from "node:assert/strict";
import { existsSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { acp, answerCell } from "../../src/agents/acp/acp.js";
import { outcomeOf, whyDenied } from "../../src/agents/acp/permissions.js";
import { chooseDesigner } from "../../src/agents/choose.js";
import { rightsOfWorker } from "../../src/agents/rights.js";
import { shellWord } from "../../src/system/shell-word.js";
import { REPOSITORY, scratchFolder, writeFiles } from "../support/project.js";
import { LABEL_ANSWER, shop, TOTAL_ANSWER } from "../support/shop.js";

const update = (sessionUpdate, rest) => ["session/update", { update: { sessionUpdate, ...rest } }];
const says = (text) => update("agent_message_chunk", { content: { type: "text", text } });
const costs = (amount) =>
  update("usage_update", { used: 1, size: 9, cost: { amount, currency: "USD" } });
const writes = (path, content = "x") => ["fs/write_text_file", { path, content }];
const reads = (path, more) => ["fs/read_text_file", { path, ...more }];

function smallAgent(script) {
  const folder = scratchFolder();
  const answers = join(folder, "answers");
  writeFiles(folder, { answers: "", script: JSON.stringify({ ...script, answers }) });
  const words = [
    process.execPath,
    join(REPOSITORY, "test/support/acp-agent.js"),
    join(folder, "script"),
  ];
  return {
    command: words.map(shellWord).join(" "),
    answers: () =>
      readFileSync(answers, "utf8")
        .split("\n")
        .filter(Boolean)
        .map((line) => JSON.parse(line)),
  };
}

/** A worker's folder, with links that lead to the user's checkout. */
function worktree() {
  const [folder, checkout] = [scratchFolder(), scratchFolder()];
  writeFiles(folder, { "src/own.ts": "1\n2\n3\n", "src/other.ts": "" });
  writeFiles(checkout, { "src/own.ts": "the user's", "node_modules/a.js": "" });
  symlinkSync(join(checkout, "node_modules"), join(folder, "node_modules"));
  symlinkSync(join(checkout, "new.ts"), join(folder, "linked.ts"));
  const whyHidden = (file) => (file === "src/other.ts" ? "It is another cell's." : undefined);
  return { folder, checkout, files: ["src/own.ts", "test/own.ts", "linked.ts"], whyHidden };
}

async function turnOf(agentCommand, { model = undefined, ...more } = {}) {
  const [log, usage] = [[], {}];
  const turn = await acp.find({ use: "work", env: {}, agentCommand, model }).work({
    ...worktree(),
    ...{ cell: "a/b", brief: "Write it.", env: {}, mailbox: "", allowance: {} },
    signal: new AbortController().signal,
    say: (line) => log.push(line),
    meter: (used) => Object.assign(usage, used),
    ...more,
  });
  return { ...turn, log, usage };
}

describe("an agent that speaks the Agent Client Protocol", () => {
  it("builds cells, and one that tells no cost is not stopped by the run's money", async () => {
    const where = shop();
    const files = Object.entries({ ...TOTAL_ANSWER, ...LABEL_ANSWER });
    const { command } = smallAgent({ steps: files.map(([path, text]) => writes(path, text)) });
    const flags = [
      "--agent",
      "acp",
      "--agent-command",
      command,
      "--run-dollars",
      "1",
      "--jobs",
      "1",
    ];
    const { data, warnings } = await where.json(["work", "--no-cross-check", ...flags]);
    assert.deepEqual(
      data.cells.map(({ state, attempts }) => [state, attempts]),
      [
        ["passing", 1],
        ["passing", 1],
      ],
    );
    assert.match(
      warnings.join(),
      /runDollars can hold the agent acp only if its program reports a cost/,
    );
  });

  it("reads and writes only what is its own, and its log and usage are kept", async () => {
    const where = worktree();
    const call = { toolCallId: "1", title: "Writing", kind: "edit", status: "pending" };
    const locations = [{ path: join(where.folder, "src/other.ts") }];
    const options = ["allow_once", "reject_once"].map((kind) => ({
      kind,
      optionId: kind,
      name: kind,
    }));
    const agent = smallAgent({
      steps: [
        ...[says("One "), says("line\u2028é."), update("tool_call", { ...call, locations })],
        ["session/request_permission", { toolCall: { toolCallId: "1" }, options }],
        ...[
          reads("src/own.ts", { line: 2, limit: 1 }),
          reads("test/none.ts"),
          reads("src/other.ts"),
        ],
        ...[
          writes(join(where.folder, "test/own.ts")),
          writes("linked.ts"),
          costs(0.5),
          says("Done."),
        ],
      ],
      answer: { usage: { totalTokens: 130, inputTokens: 10, outputTokens: 30 } },
    });
    const { log, usage, remark, unavailable } = await turnOf(agent.command, where);
    const [asked, line, missing, hidden, written, linked] = agent.answers();
    assert.deepEqual(
      [asked.outcome.optionId, line, written],
      ["reject_once", { content: "2\n" }, {}],
    );
    assert.match([missing, hidden, linked].join(), /not found.*another cell's.*may write only/);
    assert.deepEqual(
      [join(where.folder, "test/own.ts"), join(where.checkout, "new.ts")].map(existsSync),
      [true, false],
    );
    assert.deepEqual(
      log.map((one) => one.replace(/\. [A-Z].*/, "")),
      [
        "One line\u2028é.",
        "Denied: Write src/other.ts",
        "Denied: src/other.ts",
        "Denied: linked.ts",
        "Done.",
      ],
    );
    assert.deepEqual(usage, { turns: 1, costUsd: 0.5, inputTokens: 100, outputTokens: 30 });
    assert.deepEqual([remark, unavailable], [undefined, undefined]);
  });

  it("is allowed its files, its tools and its test command, and nothing else", () => {
    const where = worktree();
    const isAllowed = (call) => whyDenied(call, rightsOfWorker(where), "a/b?") === undefined;
    const edit = (...paths) => ({ kind: "edit", locations: paths.map((path) => ({ path })) });
    const run = (command) => ({ kind: "execute", title: "mycelium test", rawInput: { command } });
    const allowed = [
      ...["src/own.ts", "test/own.ts", `${where.folder}/src/../src/own.ts`].map((path) =>
        edit(path),
      ),
      ...["mycelium test 'a/b?' 2>&1", ["/bin/bash", "-lc", "mycelium test"]].map(run),
      ...["mcp__mycelium-cell__ask", "mycelium-cell/test"].map((title) => ({ title })),
      { kind: "read", rawInput: { path: "src/own.ts" } },
    ];
    const denied = [
      ...["../own.ts", "linked.ts", "node_modules/a.js", "node_modules/../src/own.ts"].map((path) =>
        edit(path),
      ),
      ...[edit(), edit("src/own.ts", "src/other.ts")],
      { ...edit("src/own.ts"), rawInput: { file_path: "src/other.ts" } },
      { kind: "read", content: [{ type: "diff", path: "src/new.ts", newText: "" }] },
      ...["; git commit", "\ngit commit", " > a", " $(ls)", "ing"].map((rest) =>
        run(`mycelium test${rest}`),
      ),
      ...[{ title: "mcp__mycelium__work" }, { ...run("ls"), title: "mycelium-cell/test" }],
      ...[
        { kind: "fetch" },
        { kind: "switch_mode" },
        { kind: "read", rawInput: { path: "src/other.ts" } },
      ],
    ];
    assert.deepEqual([...allowed, ...denied].filter(isAllowed), allowed);
    assert.deepEqual(outcomeOf([{ kind: "allow_always", optionId: "a" }], true), {
      outcome: "cancelled",
    });
  });

  it("is cancelled when it is stopped, or has spent its money", async () => {
    const [stopped, costly] = [1, 2].map(() => smallAgent({ steps: [costs(2)], waits: true }));
    const stop = new AbortController();
    const [, { remark }] = await Promise.all([
      assert.rejects(turnOf(stopped.command, { signal: stop.signal, meter: () => stop.abort() }), {
        name: "AbortError",
      }),
      turnOf(costly.command, { allowance: { costUsd: 1 } }),
    ]);
    assert.match(remark, /all of its money/);
    assert.deepEqual([stopped.answers(), costly.answers()], [["cancelled"], ["cancelled"]]);
  });

  it("fails the attempt at a refusal, and blames no cell for a fault in its set-up", async () => {
    const [refused, signedOut, modelless, mistyped] = await Promise.all([
      turnOf(smallAgent({ answer: { stopReason: "refusal" } }).command),
      turnOf(smallAgent({ isSignedOut: true }).command),
      turnOf(smallAgent({}).command, { model: "large" }),
      turnOf("no-such-agent --acp"),
    ]);
    assert.match(refused.remark, /declined/);
    assert.match(signedOut.unavailable, /Small is not signed in[^]*An API key/);
    assert.match(modelless.unavailable, /offers no choice of model/);
    assert.match(mistyped.unavailable, /does not speak the Agent Client Protocol: .*not found/);
  });

  it("answers an agent cell, and designs on the workers' command", async () => {
    const cwd = scratchFolder();
    const { command } = smallAgent({ steps: [writes("a.txt"), writes("../b.txt"), says("{}")] });
    const request = { prompt: "Go.", signal: new AbortController().signal, onUsage() {} };
    assert.deepEqual(await answerCell({ command, cwd, env: {} }, request), { text: "{}" });
    assert.deepEqual([join(cwd, "a.txt"), join(cwd, "../b.txt")].map(existsSync), [true, false]);
    assert.equal(
      chooseDesigner({}, { agent: "acp", agentCommand: command, design: {} }, {}).name,
      "acp",
    );
  });
});
