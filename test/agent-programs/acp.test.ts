import assert from "node:assert/strict";
import { delimiter, join } from "node:path";
import { answerCell } from "../../src/agents/acp/acp.js";
import { installAgent } from "../support/agent-programs.js";
import { mockAnthropic, refuse, say, toolResultsIn, use } from "../support/mock-anthropic.js";
import { DUMMY_KEY, GEMINI_HOME, mockGemini } from "../support/mock-models.js";
import { writeFiles } from "../support/project.js";
import { answerWhenAsked } from "../support/questions.js";
import { shop, TOTAL, TOTAL_ANSWER } from "../support/shop.js";

const WORK = ["work", "order/total", "--no-cross-check"];
const WRITES = Object.entries({ ...TOTAL_ANSWER, "notes.txt": "x" });
const shopWith = (agentCommand) =>
  shop({ "mycelium.json": JSON.stringify({ agent: "acp", agentCommand }) });
const logOf = (where) => where.read(".git/mycelium/logs/order-total.log");

describe("the real Gemini CLI, by the Agent Client Protocol", function () {
  this.timeout(600_000);
  let programs;
  before(() => (programs = installAgent("@google/gemini-cli@0.72")));

  async function setUp(replies) {
    const where = shopWith("gemini --acp --skip-trust");
    const { url, requests } = await mockGemini((_, index) => replies[index] ?? replies.at(-1));
    writeFiles(where.env.HOME, GEMINI_HOME);
    const PATH = programs + delimiter + where.env.PATH;
    const env = { GEMINI_API_KEY: DUMMY_KEY, GOOGLE_GEMINI_BASE_URL: url, PATH };
    return { where, requests, env };
  }

  it("builds a cell, asks and tests, and is denied any other file or command", async () => {
    const { where, requests, env } = await setUp([
      { calls: [["mcp_mycelium-cell_ask", { question: "Round how?" }]] },
      { calls: WRITES.map(([file_path, content]) => ["write_file", { file_path, content }]) },
      { calls: [["run_shell_command", { command: "touch other.txt" }]] },
      { calls: [["run_shell_command", { command: "mycelium test order/total 2>&1" }]] },
      { calls: [["mcp_mycelium-cell_test", {}]] },
      { text: "Done." },
    ]);
    const asked = answerWhenAsked(where, "To even.");
    const [cell] = (await where.json([...WORK, "--model", "mock-model"], { env })).data.cells;
    assert.deepEqual([cell.state, cell.attempts], ["passing", 1], cell.message + logOf(where));
    assert.deepEqual(cell.usage, [{ turns: 7, inputTokens: 600, outputTokens: 120 }]);
    assert.match(requests[0].url, /mock-model/);
    const answers = requests.map(({ contents }) => JSON.stringify(contents.at(-1)));
    assert.match(answers[1], /answer\W+To even\./);
    assert.match(answers[4], /✓ order\/total/);
    assert.match(answers[5], /order\/total\W+passed\W+true/);
    assert.match(
      logOf(where),
      /│ Write src\/cells\/order\/total.ts[^]*Failed: Write notes.txt[^]*Denied: Run touch other.txt[^]*│ Done\./,
    );
    assert.equal((await asked).cell, "order/total");
  });

  it("creates a file of its own that does not exist yet", async () => {
    const write = ["write_file", { file_path: "new/a.txt", content: "x" }];
    const { where, env, requests } = await setUp([{ calls: [write] }, { text: "Done." }]);
    const program = {
      command: "gemini --acp --skip-trust",
      cwd: where.root,
      env: { ...where.env, ...env },
    };
    const request = {
      prompt: "Go.",
      model: "mock-model",
      signal: new AbortController().signal,
      onUsage() {},
    };
    assert.deepEqual(await answerCell(program, request), { text: "Done." });
    assert.ok(where.has("new/a.txt"), JSON.stringify(requests[1].contents.at(-1)));
  });

  it("says in doctor and in work that it has no key, and burns no attempt", async () => {
    const { where, env } = await setUp([{ status: 401 }]);
    const keyless = { env: { ...env, GEMINI_API_KEY: undefined } };
    const { checks } = (await where.json(["doctor"], keyless)).data;
    assert.match(
      checks.find(({ name }) => name === "agent").message,
      /Gemini CLI is not signed in/,
    );
    for (const [options, words] of [
      [keyless, /is not signed in/],
      [{ env }, /Mock refusal 401/],
    ]) {
      const [cell] = (await where.json([...WORK, "--model", "mock-model"], options)).data.cells;
      assert.deepEqual([cell.state, cell.attempts], ["pending", 0]);
      assert.match(cell.message, words);
    }
  });
});

describe("the real Claude adapter for the Agent Client Protocol", function () {
  this.timeout(600_000);
  let programs;
  before(() => (programs = installAgent("@agentclientprotocol/claude-agent-acp@0.117")));

  async function workWith(steps, flags = []) {
    const where = shopWith("claude-agent-acp");
    const permissions = { defaultMode: "acceptEdits" };
    writeFiles(where.env.HOME, { ".claude/settings.json": JSON.stringify({ permissions }) });
    const api = await mockAnthropic(({ messages, tools }) => {
      if (!tools?.length) return say("Yes.");
      const [, folder] = /"folder":"(.*?)"/.exec(where.read(".git/mycelium/journal.jsonl"));
      const turn = messages.filter(({ role }) => role === "assistant").length;
      return (steps[turn] ?? steps.at(-1))((file) => join(folder, file));
    });
    const env = {
      ...api.env,
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      CLAUDE_CODE_MAX_RETRIES: "1",
      SHELL: "/bin/bash",
      PATH: programs + delimiter + where.env.PATH,
    };
    const [cell] = (await where.json([...WORK, ...flags], { env })).data.cells;
    return { cell, where, last: api.requests.findLast(({ tools }) => tools?.length) };
  }

  it("builds a cell and tells its cost, and asks though the user's settings accept edits", async () => {
    const { cell, where, last } = await workWith(
      [
        (at) => use(...Object.values(TOTAL).map((file) => ["Read", { file_path: at(file) }])),
        (at) =>
          use(...WRITES.map(([file, content]) => ["Write", { file_path: at(file), content }])),
        () => use(["Bash", { command: "touch other.txt" }]),
        () => use(["Bash", { command: "mycelium test order/total" }]),
        () => use(["mcp__mycelium-cell__test", {}]),
        () => say("Done."),
      ],
      ["--model", "haiku"],
    );
    assert.deepEqual([cell.state, cell.attempts], ["passing", 1], cell.message + logOf(where));
    assert.deepEqual(
      toolResultsIn(last).map(({ isError }) => isError),
      [false, false, false, false, true, true, false, false],
      logOf(where),
    );
    assert.match(last.model, /haiku/);
    const [{ costUsd, outputTokens }] = cell.usage;
    assert.ok(costUsd > 0 && outputTokens >= 120, JSON.stringify(cell.usage));
  });

  it("is cancelled at its limit on turns", async () => {
    const endless = () => use(["Bash", { command: "touch other.txt" }]);
    const { cell } = await workWith([endless], ["--cell-turns", "2"]);
    assert.match(cell.message, /The cell's limit of 2 turns is spent/);
  });

  it("stops on a refused key, and burns no attempt", async () => {
    const { cell } = await workWith([() => refuse(401, "authentication_error")]);
    assert.deepEqual([cell.state, cell.attempts], ["pending", 0]);
    assert.match(cell.message, /not signed in|401/);
  });
});
