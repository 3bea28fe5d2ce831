// Every list and box of an action. They stay open when the focus leaves: the tour takes it back
// after one of its buttons is pressed, and an answer may have to be copied from elsewhere.
import * as vscode from "vscode";
import { answerTo } from "./action.js";

export function askToPick<Item extends vscode.QuickPickItem>(
  items: readonly Item[],
  options: vscode.QuickPickOptions,
): Promise<Item> {
  const shared = { matchOnDescription: true, ignoreFocusOut: true };
  return answerTo(vscode.window.showQuickPick(items, { ...shared, ...options }));
}

export async function askForWord(
  words: readonly string[],
  options: vscode.QuickPickOptions,
): Promise<string> {
  const items = words.map((label) => ({ label }));
  return (await askToPick(items, options)).label;
}

export function askToType(options: vscode.InputBoxOptions): Promise<string> {
  return answerTo(vscode.window.showInputBox({ ignoreFocusOut: true, ...options }));
}
