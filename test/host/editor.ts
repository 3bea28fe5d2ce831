import { execFileSync } from "node:child_process";
import { join } from "node:path";
import * as vscode from "vscode";

export const extension = vscode.extensions.getExtension("mycelium.mycelium");
export const root = vscode.workspace.workspaceFolders[0].uri.fsPath;
export const uriOf = (file) => vscode.Uri.file(join(root, file));
export const run = (name, subject) => vscode.commands.executeCommand(`mycelium.${name}`, subject);
export const git = (...args) => execFileSync("git", args, { cwd: root }).toString().trim();

/** Waits until `look` gives something that matches, and gives that. */
export async function until(look, pattern = /./) {
  let seen;
  for (const deadline = Date.now() + 40_000; Date.now() < deadline;) {
    seen = await look();
    if (seen && pattern.test(seen)) return seen;
    await new Promise((resolve) => setTimeout(resolve, 50));
  }
  throw new Error(`Gave up waiting for ${pattern} from ${look}. Last seen:\n${seen}`);
}

/** Takes the first row of each list that the command opens, and waits for its end. */
export async function answering(command) {
  let isOver = false;
  void command.finally(() => (isOver = true));
  await until(async () => {
    await vscode.commands.executeCommand("workbench.action.acceptSelectedQuickOpenItem");
    return isOver;
  });
  await command;
}

/** The tree as it reads on the screen, a row to a line. */
export function treeText(parent = undefined, indent = "") {
  const { tree } = extension.exports;
  const rows = tree.getChildren(parent).map((row) => {
    const { label, description } = tree.getTreeItem(row);
    return `${indent}${label}  ${description}\n${treeText(row, `${indent}  `)}`;
  });
  return rows.join("");
}

export const progressText = () => extension.exports.statusBar.progress.text.replace(/^\S+ /, "");
export const nextAction = () => extension.exports.statusBar.next;
export const frontText = () => vscode.window.activeTextEditor?.document.getText();

/** Types over the first `from` in a file, and does not save. */
export async function typeOver(file, from, to) {
  const editor = await vscode.window.showTextDocument(uriOf(file));
  const { document } = editor;
  const start = document.getText().indexOf(from);
  if (start < 0) throw new Error(`${file} does not hold ${from}.`);
  const [begin, end] = [start, start + from.length].map((offset) => document.positionAt(offset));
  await editor.edit((edit) => edit.replace(new vscode.Range(begin, end), to));
  return document;
}

export async function discardEdits() {
  for (const document of vscode.workspace.textDocuments.filter(({ isDirty }) => isDirty)) {
    await vscode.window.showTextDocument(document);
    await vscode.commands.executeCommand("workbench.action.files.revert");
  }
  await vscode.commands.executeCommand("workbench.action.closeAllEditors");
}
