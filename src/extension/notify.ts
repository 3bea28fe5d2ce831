import * as vscode from "vscode";
import { withoutLinks } from "./text.js";

/** The editor cuts a notification off after one line, unless it has a button. */
const ONE_LINE = 55;

const SHOW = {
  info: vscode.window.showInformationMessage,
  warning: vscode.window.showWarningMessage,
  error: vscode.window.showErrorMessage,
};

/** Shows a notification and does not wait for it: a button, by its title, runs its function. */
export function notify(
  level: keyof typeof SHOW,
  message: string,
  buttons: Record<string, () => unknown> = {},
): void {
  const titles = Object.keys(buttons);
  if (titles.length === 0 && message.length > ONE_LINE) titles.push("OK");
  void SHOW[level](withoutLinks(message), ...titles).then((chosen) => {
    if (chosen !== undefined) buttons[chosen]?.();
  });
}

/** A button's function that runs an editor command. */
export function running(command: string, ...args: unknown[]): () => unknown {
  return () => vscode.commands.executeCommand(command, ...args);
}
