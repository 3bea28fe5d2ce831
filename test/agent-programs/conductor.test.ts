import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { delimiter } from "node:path";
import { promisify } from "node:util";
import { COMMANDS } from "../../src/commands/all.js";
import { installAgent } from "../support/agent-programs.js";
import { mockAnthropic, say, toolResultsIn, use } from "../support/mock-anthropic.js";
import { CLI } from "../support/project.js";
import { scriptedAgent, shop, TOTAL, TOTAL_ANSWER } from "../support/shop.js";

const tool = (name, input = {}) => use([`mcp__mycelium__${name}`, input]);

describe("the real Claude Code as conductor", function () {
  this.timeout(600_000);

  it("is given every tool and the protocol, and takes a workflow from status to landed", async () => {
    const where = shop();
    await where.json(["init"]);
    const agentCommand = scriptedAgent().flags[1];
    const steps = [
      () => tool("status"),
      () => tool("work", { targets: ["shop"], commit: true, agentCommand }),
      ({ task }) => tool("wait", { id: task.id }),
      () => tool("land", { workflow: "shop" }),
    ];
    const resultsIn = (body) =>
      toolResultsIn(body).map(({ text }) => JSON.parse(/^\{.*\}/.exec(text)));
    const mock = await mockAnthropic((body) => {
      if (!body.tools?.length) return say("Yes.");
      const results = resultsIn(body);
      return steps[results.length]?.(results.at(-1)) ?? say("Landed.");
    });
    const env = {
      ...where.env,
      ...mock.env,
      PATH: installAgent("@anthropic-ai/claude-code@2.1") + delimiter + where.env.PATH,
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      DISABLE_AUTOUPDATER: "1",
    };
    const claude = (...args) => {
      const running = promisify(execFile)("claude", args, { cwd: where.root, env });
      running.child.stdin.end();
      return running;
    };

    await claude("mcp", "add", "mycelium", "--", process.execPath, CLI, "mcp");
    const { stdout } = await claude("-p", "Build the shop.", "--allowedTools", "mcp__mycelium");

    assert.equal(stdout.trim(), "Landed.");
    assert.equal(where.read(TOTAL.source), TOTAL_ANSWER[TOTAL.source]);
    const last = mock.requests.findLast(({ tools }) => tools?.length);
    // It lists most tools by name alone, and loads each when the model asks.
    const offered = new Set(JSON.stringify(last).match(/(?<=mcp__mycelium__)\w+/g));
    assert.deepEqual([...offered].sort(), COMMANDS.map(({ name }) => name).sort());
    assert.match(JSON.stringify(last), /Call status first/);
    assert.match(JSON.stringify(last), /You have one of two roles/);
    assert.deepEqual(
      resultsIn(last).map(({ next }) => next[0].command.split(" ")[1]),
      ["work", "wait", "land", "run"],
    );
  });
});
