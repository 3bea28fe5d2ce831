import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { installAgent } from "../support/agent-programs.js";
import { DUMMY_KEY, GEMINI_HOME, mockGemini } from "../support/mock-models.js";
import { CLI, writeFiles } from "../support/project.js";
import { answerWhenAsked } from "../support/questions.js";
import { shop, TOTAL_ANSWER } from "../support/shop.js";

describe("the real Gemini CLI", function () {
  this.timeout(600_000);
  let programs;
  before(() => (programs = installAgent("@google/gemini-cli@0.72")));

  async function workWith(replies, where = shop(), { home = {}, variables = {} } = {}) {
    const { url, requests } = await mockGemini((_, index) => replies[index] ?? replies.at(-1));
    writeFiles(where.env.HOME, { ...GEMINI_HOME, ...home });
    const env = {
      GEMINI_API_KEY: DUMMY_KEY,
      GOOGLE_GEMINI_BASE_URL: url,
      PATH: programs + delimiter + where.env.PATH,
      ...variables,
    };
    const args = ["work", "order/total", "--agent", "gemini", "--model", "mock-model"];
    const { data } = await where.json([...args, "--no-cross-check"], { env });
    return { cell: data.cells[0], requests };
  }

  it("builds a cell and runs its tests, is denied any other command, and reports no cost", async () => {
    const files = Object.entries(TOTAL_ANSWER);
    const { cell, requests } = await workWith([
      { calls: files.map(([file_path, content]) => ["write_file", { file_path, content }]) },
      { calls: [["run_shell_command", { command: "touch other.txt" }]] },
      { calls: [["run_shell_command", { command: "mycelium test order/total" }]] },
      { text: "Done." },
    ]);
    assert.deepEqual([cell.state, cell.attempts], ["passing", 1], cell.message);
    assert.deepEqual(cell.usage, [{ turns: 4, inputTokens: 400, outputTokens: 80 }]);
    assert.match(requests[0].url, /mock-model/);
    assert.match(JSON.stringify(requests[0].contents), /Multiplies the price by the quantity/);
    assert.match(JSON.stringify(requests.at(-1).contents.at(-1)), /✓ order\/total/);
  });

  it("asks and tests through its cell's tools, and keeps the user's own files", async () => {
    const where = shop();
    writeFiles(where.env.HOME, { ".gemini/GEMINI.md": "Prefer short names." });
    const asked = answerWhenAsked(where, "To even.");
    const files = Object.entries(TOTAL_ANSWER);
    const replies = [
      { calls: [["mcp_mycelium-cell_ask", { question: "Round how?" }]] },
      { calls: files.map(([file_path, content]) => ["write_file", { file_path, content }]) },
      { calls: [["mcp_mycelium-cell_test", {}]] },
      { text: "Done." },
    ];
    const { cell, requests } = await workWith(replies, where);
    assert.match(JSON.stringify(requests[1].contents.at(-1)), /answer\W+To even\./);
    assert.match(JSON.stringify(requests[3].contents.at(-1)), /order\/total\W+passed\W+true/);
    assert.deepEqual(
      [cell.state, cell.attempts, (await asked).cell],
      ["passing", 1, "order/total"],
    );
    assert.match(JSON.stringify(requests[0]), /Prefer short names/);
    const read = (file) => readFileSync(join(where.env.HOME, ".gemini", file), "utf8");
    assert.deepEqual(
      [read("GEMINI.md"), read("settings.json")],
      ["Prefer short names.", GEMINI_HOME[".gemini/settings.json"]],
    );
  });

  it("takes its key from an ignored .env, may join its tests' output, and gains nothing by the user's settings", async () => {
    const servers = { mcpServers: { mycelium: { command: process.execPath, args: [CLI, "mcp"] } } };
    const where = shop({
      ".gitignore": ".env\n",
      ".gemini/settings.json": JSON.stringify(servers),
    });
    where.write({ ".env": `\uFEFFexport GEMINI_API_KEY="${DUMMY_KEY}"\r\nSTRIPE_KEY=secret\r\n` });
    const settings = JSON.parse(GEMINI_HOME[".gemini/settings.json"]);
    const tools = { allowed: ["run_shell_command(git commit)"] };
    const files = Object.entries(TOTAL_ANSWER);
    const commands = [
      "mycelium test order/total 2>&1",
      "git commit --allow-empty -m mine",
      "mycelium test order/total > out.txt",
      "mycelium test order/total && touch other.txt",
    ];
    const { cell, requests } = await workWith(
      [
        { calls: files.map(([file_path, content]) => ["write_file", { file_path, content }]) },
        ...commands.map((command) => ({ calls: [["run_shell_command", { command }]] })),
        { text: `Done with ${DUMMY_KEY}.` },
      ],
      where,
      {
        home: { ".gemini/settings.json": JSON.stringify({ ...settings, tools }) },
        variables: { GEMINI_API_KEY: undefined },
      },
    );
    assert.deepEqual(
      [cell.state, cell.attempts, requests[0]?.key],
      ["passing", 1, DUMMY_KEY],
      cell.message,
    );
    const [tested, ...others] = requests
      .slice(2)
      .map(({ contents }) => JSON.stringify(contents.at(-1)));
    assert.match(tested, /✓ order\/total/);
    for (const answer of others) assert.match(answer, /denied/);
    assert.deepEqual(
      requests[0].tools[0].functionDeclarations
        .map(({ name }) => name)
        .filter((name) => /^mcp_|web/.test(name))
        .sort(),
      ["ask", "note", "test"].map((name) => `mcp_mycelium-cell_${name}`),
    );
    assert.match(where.read(".git/mycelium/logs/order-total.log"), /Done with \[key\]/);
  });

  for (const status of [401, 429]) {
    it(`stops on a ${status}, and burns no attempt`, async () => {
      const { cell } = await workWith([{ status }]);
      assert.deepEqual([cell.state, cell.attempts], ["pending", 0]);
      assert.match(cell.message, new RegExp(`Gemini CLI could not reach its model: .*${status}`));
    });
  }
});
