import assert from "node:assert/strict";
import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { COMMANDS } from "../../src/commands/all.js";
import { parametersOf } from "../../src/commands/parameters.js";
import { connect } from "../support/mcp.js";
import { eventually, project, REPOSITORY, scratchFolder } from "../support/project.js";
import { isAlive, scriptedAgent, shop, SHOP } from "../support/shop.js";
import { plan, post, scriptedTeam, SMALL } from "../support/team.js";

describe("mycelium mcp", () => {
  const where = shop({ "apps/b/workflows/b.edn": SHOP.replace(":id :shop", ":id :b") });
  let server;
  before(async () => (server = await connect(where)));
  after(() => server.close());

  it("offers the commands that the palette and the command line do, with the same arguments", async () => {
    const names = COMMANDS.map(({ name }) => name).sort();
    const { tools } = await server.client.listTools();
    assert.deepEqual(tools.map(({ name }) => name).sort(), names);

    const { stdout } = await where.cli(["--help"]);
    const subcommands = [...stdout.split("Commands:")[1].matchAll(/^ {2}([a-z-]+)/gm)];
    const shells = ["mcp", "lsp", "completion"];
    assert.deepEqual(
      subcommands.flatMap(([, name]) => (shells.includes(name) ? [] : name)).sort(),
      names,
    );

    const { contributes } = JSON.parse(readFileSync(join(REPOSITORY, "package.json"), "utf8"));
    const palette = contributes.commands.map(({ command }) => command.replace("mycelium.", ""));
    assert.deepEqual(palette.filter((name) => names.includes(name)).sort(), names);

    for (const command of COMMANDS) {
      const { inputSchema } = tools.find(({ name }) => name === command.name);
      const parameters = parametersOf(command);
      assert.deepEqual(Object.keys(inputSchema.properties), [
        ...parameters.map(({ name }) => name),
        "cwd",
        ...(command.duration ? ["waitSeconds"] : []),
      ]);
      assert.deepEqual(
        inputSchema.required ?? [],
        parameters.flatMap(({ name, required }) => (required ? name : [])),
      );
    }
  });

  it("answers with the object that --json prints", async () => {
    for (const [name, input, args] of [
      ["status", {}, []],
      ["plan", { workflow: "shop" }, ["plan", "shop"]],
      ["brief", { cell: "order/totl" }, ["brief", "order/totl"]],
      ["land", { workflow: "nowhere" }, ["land", "nowhere"]],
    ]) {
      const { stdout } = await where.cli(["--json", ...args]);
      assert.deepEqual(await server.call(name, input), JSON.parse(stdout));
    }
  });

  it("refuses a wrong call by name, as a result that says how to recover", async () => {
    const calls = [
      ["plan", {}, /^workflow: .*expected string/],
      ["work", { dryRun: true }, /Unrecognized key: "dryRun"/],
      ["work", { jobs: 0 }, /^jobs: /],
      ["status", { cwd: "nowhere" }, /no folder .*nowhere/],
    ];
    for (const [name, input, message] of calls) {
      const { isError, structuredContent } = await server.client.callTool({
        name,
        arguments: input,
      });
      assert.equal(isError, true);
      assert.match(structuredContent.error.message, message);
      assert.equal(structuredContent.next[0].command, `mycelium help ${name}`);
    }
  });

  it("works in another project of the workspace where cwd names it", async () => {
    const { data } = await server.call("status", { cwd: "apps/b" });
    assert.deepEqual(
      data.workflows.map(({ id }) => id),
      ["b"],
    );
  });

  it("gives a task's result where cwd is a link", async () => {
    const cwd = join(scratchFolder(), "link");
    symlinkSync(join(where.root, "apps/b"), cwd);
    const { data, error } = await server.call("logs", { cell: "order/total", cwd });
    assert.deepEqual([error, data], [undefined, { cell: "order/total", lines: [] }]);
  });
});

describe("long work over MCP", () => {
  it("answers with an id, goes on when the server ends, and is followed through the next one", async () => {
    const where = shop();
    const agent = scriptedAgent("echo thinking; await_file go; answer");
    const first = await connect(where);
    const order = { targets: ["order/total"], agentCommand: agent.flags[1], cellDollars: 1 };
    const { task, next } = await first.call("work", order);
    assert.equal(task.status, "running");
    assert.equal(next[0].command, `mycelium wait ${task.id} --after ${task.cursor}`);
    await first.close();

    const second = await connect(where);
    await eventually(() => agent.note("folder"), "the agent to start");
    const impatient = await second.call("wait", { id: task.id, seconds: 0 });
    assert.equal(impatient.task.status, "running");

    const heard = [];
    const onprogress = ({ message }) => {
      heard.push(message);
      if (message.endsWith("thinking")) agent.release("go");
    };
    const ended = await second.call("wait", {}, { onprogress });
    assert.equal(ended.data.cells[0].state, "passing");
    assert.deepEqual([ended.task.id, ended.task.status], [task.id, "ended"]);
    assert.ok(heard.includes("order/total: at the gate"), heard.join("\n"));
    assert.match(ended.warnings.join(), /reports no cost, so cellDollars cannot hold it/);
    await second.close();

    const { stdout } = await where.cli(["wait", task.id]);
    assert.match(stdout, /order\/total: Verified, and merged/);
  });

  it("gives a refusal at once, with no id to wait for", async () => {
    const where = project({ "README.md": "" });
    where.write({ "workflows/shop.edn": SHOP });
    const server = await connect(where);
    const result = await server.call("work", { agent: "me" });
    assert.deepEqual([result.error.code, result.task], ["uncommitted", undefined]);
    assert.deepEqual((await server.call("tasks")).data.tasks, []);
    await server.close();
  });
});

describe("a task from the command line", () => {
  async function started() {
    const where = shop();
    const agent = scriptedAgent('echo $$ > "$NOTES/pid"; await_file never');
    const { task } = await where.json(["work", "order/total", "--background", ...agent.flags]);
    return { where, task, pid: await eventually(() => agent.note("pid"), "the agent to start") };
  }

  it("ends a wait once it waits for a person, whatever role they have", async () => {
    const where = post();
    const flags = ["--tester", "me", ...scriptedTeam(plan(SMALL)).plainFlags];
    const { task } = await where.json(["work", "--background", ...flags]);
    const { next } = await where.json(["wait"]);
    assert.equal(next[0].command, "mycelium done post/fee");
    await where.json(["cancel", task.id]);
  });

  it("is cancelled as by Ctrl+C: its agent ends, and its edits are kept", async () => {
    const { where, task, pid } = await started();
    const { data } = await where.json(["cancel", task.id]);
    assert.match(data.cells[0].message, /^Stopped. Its edits are kept/);
    assert.equal(isAlive(pid), false);
  });

  it("is seen to have failed where its process was killed", async () => {
    const { where, task } = await started();
    const queued = JSON.parse(
      /.*"type":"queued".*/.exec(where.read(".git/mycelium/journal.jsonl")),
    );
    process.kill(queued.process.pid, "SIGKILL");
    const { status, error } = await where.json(["wait", task.id]);
    assert.equal(status, 1);
    assert.match(error.message, new RegExp(`^The process of ${task.id} ended without a result`));
  });
});
