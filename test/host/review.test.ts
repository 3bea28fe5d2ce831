import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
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

const MANIFEST = "workflows/desk.yaml";
const CELL = { root, workflow: "desk", cell: "desk/count" };
const FILES = {
  [MANIFEST]: `id: desk
cells:
  start: { id: desk/count, doc: Gives one., schema: { input: {}, output: { n: int } } }
  sum: { id: desk/sum, doc: Adds up., schema: { input: { n: int }, output: {} } }
pipeline: [start, sum]
`,
  ".git/desk.test.ts": `import assert from "node:assert/strict"; import { it } from "node:test";
    import cell from "../../../src/cells/desk/count.js";
    it("counts", () => assert.deepEqual(cell(), { n: 1 }));`,
};
/** Its first turn waits for a latch, and writes nothing. Each later one writes the code anew. */
const AGENT = `notes='${root}/.git'; echo >> "$notes/turns"; turn=$(grep -c '' "$notes/turns")
  if [ $turn = 1 ]; then until [ -e "$notes/latch" ]; do sleep 0.05; done; exit; fi
  echo "export default () => ({ n: $turn / $turn });" > "$MYCELIUM_CELL_FILE"
  cp "$notes/desk.test.ts" "$MYCELIUM_TEST_FILE"`;

const write = (file, text) => writeFileSync(join(root, file), text);
const configure = async (settings) => {
  for (const [name, value] of Object.entries(settings)) {
    await vscode.workspace.getConfiguration("mycelium").update(name, value, true);
  }
};
const itemOf = (label) => {
  const { tree } = extension.exports;
  const desk = tree.getChildren().find((row) => row.label === "desk");
  return tree.getTreeItem(tree.getChildren(desk).find((row) => row.label === label));
};
const lenses = async () => {
  await vscode.workspace.openTextDocument(uriOf(MANIFEST));
  const all = await vscode.commands.executeCommand(
    "vscode.executeCodeLensProvider",
    uriOf(MANIFEST),
  );
  return all.filter(({ range }) => range.start.line === 2).map(({ command }) => command);
};
const lensText = async () => (await lenses()).map(({ title }) => title).join(", ");
const terminals = () => vscode.window.terminals.filter(({ name }) => name === CELL.cell);

// Each test starts where the last one left the cell.
describe("a cell under review", () => {
  let start;
  before(async () => {
    await until(() => extension.isActive);
    start = git("rev-parse", "HEAD");
    for (const [file, text] of Object.entries(FILES)) write(file, text);
    git("add", MANIFEST);
    git("commit", "-m", "Add a desk");
    await configure({ agentCommand: AGENT, review: true });
    await until(treeText, /desk\/count {2}pending/);
  });
  afterEach(discardEdits);
  after(async () => {
    await configure({ agentCommand: undefined, review: undefined });
    for (const terminal of terminals()) terminal.dispose();
    git("reset", "--hard", start);
    git("clean", "-fdq", "--", "*desk*");
    await until(() => !/^desk/m.test(treeText()));
  });

  it("neither spins nor counts as working while it is paused", async () => {
    await run("work", CELL);
    await until(treeText, /desk\/count {2}working · being written/);
    await run("pause", { root });
    write(".git/latch", "");
    await until(progressText, /cells, 1 paused$/);
    assert.doesNotMatch(extension.exports.statusBar.progress.text, /spin/);
    const { description, iconPath } = itemOf(CELL.cell);
    assert.deepEqual([description, iconPath.id], ["paused", "debug-pause"]);
    await until(lensText, /^\$\(debug-pause\)\spaused/);
    await run("unpause", { root });
  });

  it("shows its code, and once rejected gets a new worker in the same terminal", async () => {
    await until(lensText, /to review, Show Changes, Approve, Reject$/);
    await run("openCode", CELL);
    assert.match(frontText(), /n: 2 \/ 2/);

    await until(() => !extension.exports.batches.isRunning());
    const [terminal] = terminals();
    await answering(run("reject", CELL));
    await until(() => readFileSync(join(root, ".git/turns"), "utf8").length === 3);
    await until(() => !extension.exports.batches.isRunning());
    assert.equal(itemOf(CELL.cell).description, "to review");
    await run("openCode", CELL);
    assert.match(frontText(), /n: 3 \/ 3/);
    assert.ok(terminals().length === 1 && terminals()[0] === terminal);
  });

  it("is no longer held, in any view, while its contract is another", async () => {
    write(MANIFEST, FILES[MANIFEST].replace("Gives one.", "Gives two."));
    await until(treeText, /desk\/count {2}pending/);
    await until(lensText, /pending, Scaffold/);
    assert.doesNotMatch(progressText(), /review/);
  });

  it("is approved though another cell has edits, saved and unsaved", async () => {
    write(MANIFEST, FILES[MANIFEST].replace("Adds up.", "Adds all up."));
    await until(lensText, /Approve/);
    const document = await vscode.workspace.openTextDocument(uriOf(MANIFEST));
    await until(() => document.getText(), /Adds all up/);
    await typeOver(MANIFEST, "Adds all up.", "Adds it all up.");
    const { command } = (await lenses()).find(({ title }) => title === "Approve");
    await vscode.commands.executeCommand(command);
    await until(progressText, /1 to land$/);
    git("checkout", MANIFEST);
  });

  it("is stale once landed and given another contract, until it is confirmed", async () => {
    await run("land", CELL);
    write(MANIFEST, FILES[MANIFEST].replace("Gives one.", "Gives just one."));
    await until(lensText, /contract changed, .*Confirm$/);
    assert.match(itemOf(CELL.cell).contextValue, /stale/);
    await run("confirm");
    assert.match(itemOf(CELL.cell).contextValue, /passing/);
  });

  // The editor drops the arguments of a button that it has redrawn, though a click is on its way.
  it("has buttons, rows and lenses whose commands need no arguments", async () => {
    const row = itemOf("desk/sum").command;
    for (const command of [nextAction().command, row, ...(await lenses())]) {
      assert.deepEqual(command.arguments ?? [], []);
    }
    await run("refresh");
    await vscode.commands.executeCommand(row.command);
    assert.equal(vscode.window.activeTextEditor.selection.start.line, 3);
  });
});

describe("the settings", () => {
  it("have names from which the editor makes titles of whole words", () => {
    const { properties } = extension.packageJSON.contributes.configuration;
    const words = Object.entries(properties)
      .filter(([, { markdownDeprecationMessage }]) => !markdownDeprecationMessage)
      .flatMap(([name]) => name.replace("mycelium.", "").split(/(?=[A-Z])/));
    assert.deepEqual(
      words.filter((word) => word.length < 3 || !/[aeiou]/i.test(word)),
      [],
    );
  });
});
