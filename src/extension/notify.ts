import * as vscode from "vscode";
import { withoutLinks } from "./text.js";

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
  void SHOW[level](withoutLinks(message), ...Object.keys(buttons)).then((chosen) => {
    if (chosen !== undefined) buttons[chosen]?.();
  });
}

/** A button's function that runs an editor command. */
export function running(command: string, ...args: unknown[]): () => unknown {
  return () => vscode.commands.executeCommand(command, ...args);
}
