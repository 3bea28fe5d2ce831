import assert from "node:assert/strict";
import { delimiter } from "node:path";
import { installAgent } from "../support/agent-programs.js";
import { codexHome, DUMMY_KEY, mockOpenAi, QUIET_CODEX } from "../support/mock-models.js";
import { CLI, writeFiles } from "../support/project.js";
import { answerWhenAsked } from "../support/questions.js";
import { shop, TOTAL, TOTAL_ANSWER } from "../support/shop.js";

const run = (cmd) => ({ calls: [["exec_command", { cmd, yield_time_ms: 120_000 }]] });
const WRITE = Object.entries(TOTAL_ANSWER)
  .map(([file, text]) => `cat > ${file} <<'END'\n${text}END`)
  .join("\n");

describe("the real Codex", function () {
  this.timeout(600_000);
  let programs;
  before(() => (programs = installAgent("@openai/codex@0.177")));

  async function workWith(replies, flags = [], where = shop(), homeOf = codexHome) {
    const { url, requests } = await mockOpenAi((_, index) => replies[index] ?? replies.at(-1));
    writeFiles(where.env.HOME, homeOf(url));
    const env = { OPENAI_API_KEY: DUMMY_KEY, PATH: programs + delimiter + where.env.PATH };
    const args = [
      "work",
      "order/total",
      "--agent",
      "codex",
      "--model",
      "mock-model",
      "--no-cross-check",
      ...flags,
    ];
    const { data } = await where.json(args, { env });
    return { cell: data.cells[0], requests };
  }

  it("builds a cell and runs its tests, and reports tokens but no cost", async () => {
    const { cell, requests } = await workWith([
      run(WRITE),
      run("mycelium test order/total"),
      { text: "Done." },
    ]);
    const lastOutput = JSON.stringify(requests.at(-1).input.at(-1));
    assert.deepEqual([cell.state, cell.attempts], ["passing", 1], cell.message + lastOutput);
    assert.deepEqual(cell.usage, [{ turns: 2, inputTokens: 300, outputTokens: 60 }]);
    assert.equal(requests[0].model, "mock-model");
    assert.match(JSON.stringify(requests[0].input), /Multiplies the price by the quantity/);
    assert.match(lastOutput, /✓ order\/total/);
  });

  it("is a second worker too, whose test command asks for no tests", async () => {
    const source = `cat > ${TOTAL.source} <<'END'\n${TOTAL_ANSWER[TOTAL.source]}END`;
    const done = { text: "Done." };
    const { cell, requests } = await workWith(
      [run(WRITE), done, run(source), { calls: [["test", {}, "mcp__mycelium_cell"]] }, done],
      ["--cross-check"],
    );
    assert.deepEqual([cell.state, cell.warnings, cell.usage.length], ["passing", undefined, 2]);
    assert.match(requests.at(-1).input.at(-1).output, /"passed":true/);
  });

  it("asks and tests through its cell's tools", async () => {
    const where = shop({}, { name: 'Zoë\'s "shop"' });
    const asked = answerWhenAsked(where, "To even.");
    const tool = (name, input) => ({ calls: [[name, input, "mcp__mycelium_cell"]] });
    const replies = [tool("ask", { question: "Round how?" }), run(WRITE), tool("test", {})];
    const { cell, requests } = await workWith([...replies, { text: "Done." }], [], where);
    const outputs = requests
      .at(-1)
      .input.flatMap(({ output }) => (output ? JSON.stringify(output) : []));
    assert.match(outputs[0], /answer\W+To even\./);
    assert.match(outputs[2], /order\/total\W+passed\W+true/);
    assert.deepEqual(
      [cell.state, cell.attempts, (await asked).cell],
      ["passing", 1, "order/total"],
    );
  });

  it("has none of the user's servers, not even one named mycelium, nor their rules", async () => {
    const where = shop();
    const server = `command = ${JSON.stringify(process.execPath)}
args = [${JSON.stringify(CLI)}, "mcp"]
cwd = ${JSON.stringify(where.root)}`;
    const homeOf = (url) => ({
      ".codex/config.toml": `${codexHome(url)[".codex/config.toml"]}
[mcp_servers.mycelium]\n${server}
[mcp_servers.other]\n${server}`,
      ".codex/rules/default.rules": 'prefix_rule(pattern = ["git", "commit"], decision = "allow")',
    });
    const replies = [
      run(WRITE),
      run("git commit --allow-empty -m mine"),
      { calls: [["test", {}, "mcp__mycelium_cell"]] },
      { text: "Done." },
    ];
    const { cell, requests } = await workWith(replies, [], where, homeOf);
    assert.equal(cell.state, "passing", cell.message);
    const servers = JSON.stringify(requests[0].tools).match(/"mcp__\w+/g);
    assert.deepEqual([...new Set(servers)], ['"mcp__mycelium_cell']);
    assert.match(requests[2].input.at(-1).output, /Read-only file system/);
    assert.match(requests[3].input.at(-1).output, /"passed":true/);
  });

  it("sends OPENAI_API_KEY by its default provider, unless it is signed in", async () => {
    const config = (url) => `openai_base_url = "${url}/v1"\n${QUIET_CODEX}`;
    const signIn = JSON.stringify({ OPENAI_API_KEY: "the-key-of-the-sign-in" });
    for (const [files, key] of [
      [{}, DUMMY_KEY],
      [{ ".codex/auth.json": signIn }, "the-key-of-the-sign-in"],
    ]) {
      const homeOf = (url) => ({ ".codex/config.toml": config(url), ...files });
      const { cell, requests } = await workWith(
        [run(WRITE), { text: "Done." }],
        [],
        shop(),
        homeOf,
      );
      assert.deepEqual([cell.state, requests[0]?.key], ["passing", key], cell.message);
    }
  });

  it("is ended at its limit on turns", async () => {
    const { cell } = await workWith([run("echo again")], ["--cell-turns", "2"]);
    assert.match(cell.message, /The cell's limit of 2 turns is spent/);
  });

  for (const status of [401, 429]) {
    it(`stops on a ${status}, and burns no attempt`, async () => {
      const { cell } = await workWith([{ status }]);
      assert.deepEqual([cell.state, cell.attempts], ["pending", 0]);
      assert.match(cell.message, new RegExp(`Codex could not reach its model: .*${status}`));
    });
  }
});
