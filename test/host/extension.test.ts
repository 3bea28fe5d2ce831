import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as vscode from "vscode";
import {
  answering,
  discardEdits,
  extension,
  frontText,
  git,
  nextAction,
  progressText,
  root,
  run,
  treeText,
  typeOver,
  until,
  uriOf,
} from "./editor.js";

const MANIFEST = "workflows/two-factor-onboarding.yaml";
const CELL = { workflow: "two-factor-onboarding", cell: "auth/check-second-factor" };
const SOURCE = "src/cells/auth/check-second-factor.ts";
const SOLUTION = join(extension.extensionPath, "test/fixtures/second-factor");

const setting = (name, value) =>
  vscode.workspace
    .getConfiguration("mycelium")
    .update(name, value, vscode.ConfigurationTarget.Global);
const logText = () =>
  vscode.workspace.textDocuments.find(({ uri }) => uri.scheme === "output")?.getText() ?? "";
const workerTerminal = () => vscode.window.terminals.findLast(({ name }) => name === CELL.cell);

// The tests go through the example's life in order: each starts where the last one left it.
describe("the extension, on the example", () => {
  before(() => until(() => extension.isActive));
  afterEach(discardEdits);

  it("registers every command that the palette lists", async () => {
    const registered = await vscode.commands.getCommands();
    const listed = extension.packageJSON.contributes.commands.map(({ command }) => command);
    assert.ok(listed.includes("mycelium.work"));
    assert.deepEqual(
      listed.filter((command) => !registered.includes(command)),
      [],
    );
  });

  it("shows the cells' states once they are tested", async () => {
    await until(treeText, /auth\/check-second-factor {2}pending/);
    await until(treeText, /auth\/parse-request {2}untested/);
    assert.match(nextAction().command.command, /mycelium\.test /);
    await run("test", { workflow: "user-onboarding" });
    await until(progressText, /^4\/5 cells$/);
    assert.equal(
      treeText(),
      [
        "two-factor-onboarding  4/5 · 2 open points",
        "  auth/parse-request  100%",
        "  auth/validate-session  100%",
        "  auth/check-second-factor  pending",
        "  user/fetch-profile  100%",
        "  ui/render-home  0% · 2 open",
        "user-onboarding  4/4 · 2 open points",
        "  auth/parse-request  100%",
        "  auth/validate-session  100%",
        "  user/fetch-profile  100%",
        "  ui/render-home  0% · 2 open",
        "",
      ].join("\n"),
    );
  });

  it("underlines an unsaved fault, in a file that the editor highlights as YAML", async () => {
    const document = await typeOver(MANIFEST, "{ user-id: string", "{ userid: string");
    const found = await until(() => vscode.languages.getDiagnostics(document.uri)[0]);
    assert.deepEqual([found.code, document.getText(found.range)], ["missing-key", "userid"]);
    assert.equal(document.languageId, "yaml");
    await until(treeText, /^two-factor-onboarding {2}\d errors? · 4\/5/);
  });

  it("draws the workflow whose manifest is in front", async () => {
    for (const id of ["user-onboarding", "two-factor-onboarding"]) {
      await vscode.window.showTextDocument(uriOf(`workflows/${id}.yaml`));
      await until(() => extension.exports.graph.shown().workflow.id === id);
    }
  });

  it("sees a manifest come and go on disk, and a cell's code change", async () => {
    writeFileSync(join(root, "workflows/extra.edn"), "{:cells {:start :auth/parse-request}}");
    await until(treeText, /^extra /m);
    rmSync(join(root, "workflows/extra.edn"));
    await until(() => !/^extra /m.test(treeText()));

    const file = join(root, "src/cells/ui/render-home.ts");
    const text = readFileSync(file, "utf8");
    writeFileSync(file, `${text}\n// changed\n`);
    await until(progressText, /^3\/5 cells$/);
    writeFileSync(file, text);
    await until(progressText, /^4\/5 cells$/);
  });

  it("opens a brief as Markdown", async () => {
    await run("brief", CELL);
    assert.equal(vscode.window.activeTextEditor.document.languageId, "markdown");
    assert.match(frontText(), /mycelium test auth\/check-second-factor/);
  });

  it("shows a command that has no action of its own by its description", async () => {
    await run("plan", { workflow: CELL.workflow });
    assert.match(frontText(), /auth\/check-second-factor/);
  });

  it("checks, and resumes a halted run, from the palette", async () => {
    await run("check");

    const added = ["workflows/ask.edn", "src/cells/ask.ts", "a-ask.json"].map((file) =>
      join(root, file),
    );
    writeFileSync(
      added[0],
      '{:id :ask :cells {:start {:id :ask :doc "Waits." :schema {:input {} :output {}}}} :edges {:start :end}}',
    );
    writeFileSync(added[1], 'export default () => ({ "mycelium/halt": true });');
    writeFileSync(added[2], "{}");
    try {
      await until(treeText, /^ask /m);
      await answering(run("run", { workflow: "ask" }));
      await until(frontText, /Halted as run/);
      await answering(run("resume"));
      await until(frontText, /Completed/);
    } finally {
      for (const file of added) rmSync(file);
    }
    await until(progressText, /^4\/5 cells$/);
  });

  it("gives the editor's agents its commands as MCP tools", async () => {
    const tools = await until(async () => {
      await vscode.commands.executeCommand(
        "workbench.mcp.startServer",
        "mycelium.mycelium/Mycelium",
      );
      return vscode.lm.tools.map(({ name }) => name).join();
    }, /mycelium_status/);
    assert.match(tools, /mycelium_work/);
  });

  it("advises the next step in the status bar", async () => {
    await until(
      () => extension.exports.statusBar.progress.tooltip,
      /^Next: mycelium work \S+ \(builds/,
    );
    const { text, command } = nextAction();
    assert.deepEqual(
      [text, command.command],
      ["$(rocket) Launch", `_mycelium.work ${JSON.stringify([{ workflow: CELL.workflow, root }])}`],
    );
  });

  it("has a log of the commands that it ran, and describes each setting", async () => {
    await run("showLog");
    await until(logText, /\[info\] mycelium .*test.* user-onboarding/);

    const { properties } = extension.packageJSON.contributes.configuration;
    for (const [name, { markdownDescription }] of Object.entries(properties)) {
      assert.match(markdownDescription, /\w+ \w+.*\.$/, name);
      assert.notEqual(vscode.workspace.getConfiguration().get(name), undefined, name);
    }
  });

  it("opens a conductor's file, and a page of the manual", async () => {
    for (const name of ["read", "edit"]) {
      await answering(run(name));
      assert.equal(vscode.window.activeTextEditor.document.uri.fsPath, uriOf(MANIFEST).fsPath);
      await discardEdits();
    }
    await answering(run("help"));
    await until(() => vscode.window.tabGroups.activeTabGroup.activeTab?.label, /^Preview .*\.md$/);
  });

  it("shows a task that a shell started, and waits for it and cancels it", async () => {
    const cli = join(extension.extensionPath, "dist/cli.js");
    const argv = [cli, "work", CELL.cell, "--agent-command=sleep 300", "--background"];
    const env = { ...process.env, ELECTRON_RUN_AS_NODE: "1" };
    execFileSync(process.execPath, argv, { cwd: root, env, stdio: "pipe" });
    await until(progressText, /^4\/5 cells, 1 working$/);
    const waits = () => logText().match(/mycelium .*wait.* work-\w+/g)?.length;
    const waiting = [answering(run("tasks")), run("wait")];
    await until(waits, /^2$/);
    await Promise.all([...waiting, run("cancel")]);
    await until(logText, /mycelium .*cancel.* work-\w+/);
    await until(progressText, /^4\/5 cells$/);
  });

  it("gives a terminal the mycelium command", async () => {
    const file = join(root, ".git/version.txt");
    const terminal = vscode.window.createTerminal();
    terminal.sendText("mycelium --version > .git/version.txt");
    const version = await until(() => existsSync(file) && readFileSync(file, "utf8"));
    assert.equal(version.trim(), extension.packageJSON.version);
    terminal.dispose();
  });

  it("gives the agent its command unexpanded, and ends it with its terminal", async () => {
    const file = join(root, ".git/agent.txt");
    await setting(
      "agentCommand",
      `echo '\${workspaceFolder} \${env:HOME}' $$ > '${file}'; sleep 300`,
    );
    await run("work", CELL);
    await until(progressText, /^4\/5 cells, 1 working$/);
    const written = await until(() => existsSync(file) && readFileSync(file, "utf8"), /\d+\n/);
    assert.match(written, /^\$\{workspaceFolder\} \$\{env:HOME\} \d+\n$/);

    workerTerminal().dispose();
    await until(progressText, /^4\/5 cells$/);
    await until(() => !isAlive(Number(written.split(" ")[2])));
  });

  it("builds a cell in its own terminal, and changes the checkout only on landing", async () => {
    await setting(
      "agentCommand",
      `cp '${SOLUTION}/check-second-factor.ts' "$MYCELIUM_CELL_FILE"
       cp '${SOLUTION}/check-second-factor.test.ts' "$MYCELIUM_TEST_FILE"`,
    );
    await run("workAll");
    await until(progressText, /^5\/5 cells, 1 to land$/);
    assert.equal(workerTerminal().exitStatus, undefined);
    assert.equal(existsSync(join(root, SOURCE)), false);

    const { command } = nextAction().command;
    await vscode.commands.executeCommand(command);
    assert.equal(progressText(), "5/5 cells");
    assert.equal(git("ls-files", SOURCE), SOURCE);
    await run("openCode", CELL);
    assert.equal(vscode.window.activeTextEditor.document.uri.fsPath, uriOf(SOURCE).fsPath);
  });

  it("shows a sub-workflow under its parent, and folds its work into that", async () => {
    const schema = "{:input {} :output {:n :int}}";
    const cell = (id) => `{:id :${id} :doc "Gives one." :schema ${schema}}`;
    const test = `import assert from "node:assert/strict"; import { it } from "node:test";
      import cell from "../../../src/cells/till/count.js";
      it("counts", () => assert.deepEqual(cell(), { n: 1 }));`;
    const files = {
      "workflows/mall.edn": `{:id :mall :cells {:start :till :sum ${cell("mall/sum")}}
        :edges {:start {:success :sum :failure :error} :sum :end}}`,
      "workflows/till.edn": `{:id :till :schema ${schema}
        :cells {:start ${cell("till/count")}} :edges {:start :end}}`,
      ".git/count.test.ts": test,
    };
    for (const [file, text] of Object.entries(files)) writeFileSync(join(root, file), text);
    git("add", "workflows");
    git("commit", "-m", "Add a mall");
    const mall = (...rows) => new RegExp(`^${rows.join("\n")}\n(?! )`, "m");
    const sum = "  mall/sum  pending";
    await until(treeText, mall("mall  0/2", sum, "  till  0/1", "    till/count  pending"));
    assert.doesNotMatch(treeText(), /^till/m);

    await setting(
      "agentCommand",
      `echo 'export default () => ({ n: 1 });' > "$MYCELIUM_CELL_FILE"
       cp '${root}/.git/count.test.ts' "$MYCELIUM_TEST_FILE"`,
    );
    const { tree } = extension.exports;
    const till = () =>
      tree.getChildren(tree.getChildren().find(({ label }) => label === "mall")).at(-1);
    await run("work", till());
    await until(
      treeText,
      mall(
        "mall  1/2 · to land · 1 open point",
        sum,
        "  till  1/1 · 1 open point",
        "    till/count  \\d+% · 1 open",
      ),
    );
    assert.match(till().tooltip, /mycelium\/mall\.till: /);
    assert.equal(tree.getTreeItem(till()).iconPath.id, "pass-filled");
    assert.equal(
      git("ls-tree", "--name-only", "mycelium/mall", "src/cells/till"),
      "src/cells/till",
    );

    git("reset", "--hard", "HEAD~");
    await until(() => !/^mall/m.test(treeText()));
  });
});

function isAlive(pid) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}
