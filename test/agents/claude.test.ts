import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { installAgent } from "../support/agent-programs.js";
import { mockAnthropic, refuse, say, toolResultsIn, use } from "../support/mock-anthropic.js";
import { shop, statesIn, TOTAL, TOTAL_ANSWER } from "../support/shop.js";

const QUIET = { CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1", DISABLE_AUTOUPDATER: "1" };

describe("the real Claude Code", function () {
  this.timeout(600_000);
  let programs;
  before(() => (programs = installAgent("@anthropic-ai/claude-code@2.1")));

  async function workWith(where, replyTo) {
    const api = await mockAnthropic(replyTo);
    const env = {
      ...api.env,
      ...QUIET,
      PATH: programs + delimiter + where.env.PATH,
      SHELL: "/bin/bash",
    };
    return { ...(await where.json(["work", "order/total"], { env })), requests: api.requests };
  }

  it("builds a cell and runs its tests, and is denied any other file or command", async () => {
    const where = shop({}, { name: "Zoë's shop (new)" });
    const script = (inWorktree) => [
      use(...Object.values(TOTAL).map((file) => ["Read", { file_path: inWorktree(file) }])),
      use(
        ...Object.entries(TOTAL_ANSWER).map(([file, content]) => [
          "Write",
          { file_path: inWorktree(file), content },
        ]),
        ["Write", { file_path: inWorktree("notes.txt"), content: "x" }],
      ),
      use(["Bash", { command: "touch other.txt" }]),
      use(["Bash", { command: "mycelium test order/total" }]),
      say("Done."),
    ];
    const { data, requests } = await workWith(where, ({ messages, tools }) => {
      if (!tools?.length) return say("Yes.");
      const [, folder] = /"folder":"(.*?)"/.exec(
        readFileSync(where.path(".git/mycelium/journal.jsonl"), "utf8"),
      );
      return script((file) => join(folder, file))[
        messages.filter(({ role }) => role === "assistant").length
      ];
    });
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
    assert.ok(data.cells[0].usage[0].costUsd > 0);
  });

  it("stops on a refused key, without blaming the cell", async () => {
    const where = shop();
    const { data } = await workWith(where, () => refuse(401, "authentication_error"));
    assert.match(data.cells[0].message, /Claude Code could not reach its model/);
    assert.equal((await statesIn(where))["order/total"], "pending");
  });
});
