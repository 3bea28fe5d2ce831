import assert from "node:assert/strict";
import { delimiter, join } from "node:path";
import { installAgent } from "../support/agent-programs.js";
import {
  DUMMY_KEY,
  mockAnthropic,
  refuse,
  say,
  toolResultsIn,
  use,
} from "../support/mock-anthropic.js";
import { CLI, writeFiles } from "../support/project.js";
import { answerWhenAsked } from "../support/questions.js";
import { shop, statesIn, TOTAL, TOTAL_ANSWER } from "../support/shop.js";
import { startInTerminal } from "../support/terminal.js";

const QUIET = { CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1", DISABLE_AUTOUPDATER: "1" };

const EDITS = [
  (at) => use(...Object.values(TOTAL).map((file) => ["Read", { file_path: at(file) }])),
  (at) =>
    use(
      ...Object.entries(TOTAL_ANSWER).map(([file, content]) => [
        "Write",
        { file_path: at(file), content },
      ]),
      ["Write", { file_path: at("notes.txt"), content: "x" }],
    ),
];
const COMMANDS = ["touch other.txt", "mycelium test order/total"].map(
  (command) => () => use(["Bash", { command }]),
);

/** Replies with each step in turn. A step is given a function from a file to its full path. */
function scripted(where, steps) {
  return ({ messages, tools }) => {
    if (!tools?.length) return say("Yes.");
    const [, folder] = /"folder":"(.*?)"/.exec(where.read(".git/mycelium/journal.jsonl"));
    const step = steps[messages.filter(({ role }) => role === "assistant").length];
    return step?.((file) => join(folder, file)) ?? say("All written.");
  };
}

describe("the real Claude Code", function () {
  this.timeout(600_000);
  let programs;
  before(() => (programs = installAgent("@anthropic-ai/claude-code@2.1")));

  async function environmentFor(where, replyTo) {
    const { env, requests } = await mockAnthropic(replyTo);
    const PATH = programs + delimiter + where.env.PATH;
    return { env: { ...env, ...QUIET, PATH, SHELL: "/bin/bash" }, requests };
  }

  async function workWith(where, replyTo, args = ["order/total"]) {
    const { env, requests } = await environmentFor(where, replyTo);
    return { ...(await where.json(["work", "--no-cross-check", ...args], { env })), requests };
  }

  it("builds a cell and runs its tests, and is denied any other file or command", async () => {
    const where = shop({}, { name: "Zoë's shop (new)" });
    const { data, requests } = await workWith(where, scripted(where, [...EDITS, ...COMMANDS]));
    assert.deepEqual(
      [data.agent, data.cells[0].state, data.cells[0].attempts],
      ["claude", "passing", 1],
    );
    const results = toolResultsIn(requests.findLast(({ tools }) => tools?.length));
    assert.deepEqual(
      results.map(({ isError }) => isError),
      [false, false, false, false, true, true, false],
    );
    assert.match(results.at(-1).text, /✓ order\/total/);
    assert.match(results[4].text, /notes.txt is not this cell's/);
    assert.ok(data.cells[0].usage[0].costUsd > 0);
    assert.equal(data.cells[0].usage[0].turns, 5);
  });

  it("takes each role of the test-first cycle, and is held to that role's file", async () => {
    const where = shop();
    const example = { input: { price: 7, quantity: 6 }, output: { total: 42 } };
    const plan = JSON.stringify({ behaviours: [{ title: "It multiplies", examples: [example] }] });
    const files = { ...TOTAL_ANSWER, "test/cells/order/total.plan.json": plan };
    const steps = [
      EDITS[0],
      (at) =>
        use(
          ...Object.entries(files).map(([file, content]) => [
            "Write",
            { file_path: at(file), content },
          ]),
        ),
      () => use(["mcp__mycelium__test", {}]),
      () => say("All written.\nNope: Writing another role's file."),
    ];
    const { data, requests } = await workWith(where, scripted(where, steps), [
      "order/total",
      "--tdd",
    ]);
    assert.deepEqual([data.cells[0].state, data.cells[0].attempts], ["passing", 4]);
    const turns = requests.map(toolResultsIn).filter((results) => results.length === 6);
    assert.deepEqual(
      turns.map((results) =>
        results
          .slice(2)
          .map(({ isError }) => (isError ? "denied" : "ok"))
          .join(" "),
      ),
      ["denied denied ok ok", "denied ok denied ok", "ok denied denied ok", "ok denied denied ok"],
    );
    assert.match(turns[1][5].text, /RED, for the right reason/);
    const { phases } = (await where.json(["metrics"])).data;
    assert.ok(phases.slice(0, 4).every(({ usage }) => usage.costUsd > 0));
    assert.equal((await where.json(["inbox"])).data.messages[0].subject, "lesson");
  });

  it("asks and tests through its cell's tools, though the project names a conductor's server", async () => {
    const conductors = { mcpServers: { mycelium: { command: "mycelium", args: ["mcp"] } } };
    const where = shop({ ".mcp.json": JSON.stringify(conductors) });
    const asked = answerWhenAsked(where, "To even.");
    const { data, requests } = await workWith(
      where,
      scripted(where, [
        () => use(["mcp__mycelium__ask", { question: "Round how?", choices: ["up", "even"] }]),
        ...EDITS,
        () => use(["mcp__mycelium__test", {}]),
      ]),
    );
    assert.deepEqual([data.cells[0].state, data.cells[0].attempts], ["passing", 1]);
    const last = requests.findLast(({ tools }) => tools?.length);
    assert.deepEqual(
      last.tools
        .map(({ name }) => name)
        .filter((name) => name.startsWith("mcp__"))
        .sort(),
      ["ask", "note", "test"].map((name) => `mcp__mycelium__${name}`),
    );
    const results = toolResultsIn(last);
    assert.match(results[0].text, /"answer":"To even\."/);
    assert.match(results.at(-1).text, /"id":"order\/total","passed":true/);
    assert.equal((await asked).cell, "order/total");
  });

  it("keeps the user's sign-in, model and instructions, and none of their rights or servers", async () => {
    const allowing = { permissions: { allow: ["Bash(git commit:*)", "mcp__other"] } };
    const where = shop({
      "CLAUDE.md": "Prefer short names.",
      ".claude/settings.json": JSON.stringify(allowing),
    });
    const commit = () => use(["Bash", { command: "git commit --allow-empty -m mine" }]);
    const { env, requests } = await environmentFor(where, scripted(where, [...EDITS, commit]));
    const { ANTHROPIC_API_KEY, ...keyless } = env;
    const other = { command: process.execPath, args: [CLI, "mcp"] };
    writeFiles(where.env.HOME, {
      ".claude/settings.json": JSON.stringify({
        ...allowing,
        model: "claude-haiku-4-5",
        env: { ANTHROPIC_API_KEY },
      }),
      ".claude/CLAUDE.md": "Spell as in Britain.",
      ".claude.json": JSON.stringify({ mcpServers: { other } }),
    });
    const { data } = await where.json(["work", "order/total", "--no-cross-check"], {
      env: keyless,
    });
    assert.equal(data.cells[0].state, "passing", data.cells[0].message);
    const last = requests.findLast(({ tools }) => tools?.length);
    assert.deepEqual([last.key, last.model], [DUMMY_KEY, "claude-haiku-4-5"]);
    assert.doesNotMatch(last.tools.map(({ name }) => name).join(), /other/);
    assert.match(toolResultsIn(last).at(-1).text, /denied/);
    for (const words of [/Prefer short names/, /Spell as in Britain/])
      assert.match(JSON.stringify(last), words);
  });

  for (const [stop, remark] of [
    ["refusal", /declined/],
    ["max_tokens", /cut off/],
  ]) {
    it(`fails one attempt at a ${stop}, and the next is made`, async () => {
      const where = shop();
      const isSecond = (request) => remark.test(JSON.stringify(request.messages[0]));
      const { data } = await workWith(where, (request) =>
        isSecond(request) ? scripted(where, EDITS)(request) : say("No.", stop),
      );
      assert.deepEqual([data.cells[0].state, data.cells[0].attempts], ["passing", 2]);
    });
  }

  it("is held to the run's money, and the cells that are left stay pending", async () => {
    const endless = () => use(["Bash", { command: "touch other.txt" }]);
    const { data } = await workWith(shop(), endless, ["--run-dollars", "0.002", "--jobs", "1"]);
    for (const { state, message } of data.cells) {
      assert.equal(state, "pending");
      assert.match(message, /The run's limit of \$0.002 is spent/);
    }
    const [{ turns, costUsd }, ...others] = data.cells.flatMap(({ usage }) => usage);
    assert.ok(turns < 10 && costUsd >= 0.002, `${turns} turns, $${costUsd}`);
    assert.deepEqual(others, []);
  });

  it("works in the launcher's terminal, where a hook denies a foreign write", async () => {
    const where = shop();
    const { env, requests } = await environmentFor(where, scripted(where, EDITS));
    const known = {
      hasCompletedOnboarding: true,
      customApiKeyResponses: { approved: [DUMMY_KEY.slice(-20)] },
      projects: { [where.root]: { hasTrustDialogAccepted: true } },
    };
    writeFiles(where.env.HOME, { ".claude.json": JSON.stringify(known) });
    const terminal = startInTerminal(
      where,
      ["work", "order/total", "--agent", "claude-interactive", "--no-cross-check"],
      env,
    );
    await terminal.shows(/All\s*written/);
    terminal.type("/exit");
    await terminal.shows(/\/exit[^]*\/exit/);
    terminal.type("\r");
    await terminal.shows(/✓ order\/total: Verified/);
    assert.equal(await terminal.ended, 0);
    const last = requests.findLast((request) => toolResultsIn(request).length > 0);
    assert.match(JSON.stringify(last.system), /Multiplies the price by the quantity/);
    assert.match(toolResultsIn(last).at(-1).text, /notes.txt is not this cell's/);
  });

  it("stops on a refused key, without blaming the cell", async () => {
    const where = shop();
    const { data } = await workWith(where, () => refuse(401, "authentication_error"));
    assert.match(data.cells[0].message, /Claude Code could not reach its model/);
    assert.equal((await statesIn(where))["order/total"], "pending");
  });
});
