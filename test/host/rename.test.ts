import assert from "node:assert/strict";
import * as vscode from "vscode";
import { discardEdits, extension, typeOver, until, uriOf } from "./editor.js";

const MANIFEST = "workflows/user-onboarding.yaml";
const SOURCE = "src/cells/user/fetch-profile.ts";
const FOLLOWING = [
  MANIFEST,
  "workflows/two-factor-onboarding.yaml",
  SOURCE,
  "src/cells/user/fetch-profile.contract.ts",
  "src/cells/auth/validate-session.ts",
  "test/cells/auth/validate-session.test.ts",
];

const execute = (name, ...args) => vscode.commands.executeCommand(`vscode.execute${name}`, ...args);
const textOf = async (file) => (await vscode.workspace.openTextDocument(uriOf(file))).getText();
const findingsIn = (file) =>
  vscode.languages.getDiagnostics(uriOf(file)).filter(({ source }) => source === "mycelium");
const codesIn = (file) => `[${findingsIn(file).map(({ code }) => code)}]`;

describe("a rename with built cells, in the editor", () => {
  before(() => until(() => extension.isActive));
  afterEach(discardEdits);

  it("edits manifests, contracts, unsaved code and tests, lists the rest, and is undone at once", async () => {
    const computed = "const keyOf = (key) => data[key];";
    await typeOver(SOURCE, "  const user", `  ${computed}\n  const user`);
    const before = await Promise.all(FOLLOWING.map(textOf));
    const { document } = await vscode.window.showTextDocument(uriOf(MANIFEST));
    const key = document.positionAt(document.getText().indexOf("user-id"));
    const edit = await until(() =>
      execute("DocumentRenameProvider", document.uri, key, "account").catch(() => undefined),
    );
    assert.ok(await vscode.workspace.applyEdit(edit));
    for (const file of FOLLOWING) assert.doesNotMatch(await textOf(file), /user-id/, file);
    assert.match(await textOf(SOURCE), /data\[key\];\n.*findUser\(data\.account\)/);
    await until(() => codesIn(SOURCE), /^\[not-renamed\]$/);
    const [{ title }] = (
      await execute("CodeActionProvider", uriOf(SOURCE), findingsIn(SOURCE)[0].range)
    ).filter(({ command }) => command?.command.startsWith("mycelium"));
    assert.equal(title, "This is right as it is");

    await vscode.commands.executeCommand("undo");
    await until(async () => (await textOf(MANIFEST)) === before[0]);
    assert.deepEqual(await Promise.all(FOLLOWING.map(textOf)), before);
    await until(() => codesIn(SOURCE), /^\[\]$/);
  });
});
