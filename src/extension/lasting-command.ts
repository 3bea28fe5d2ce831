import * as vscode from "vscode";

const registered = new Map<string, vscode.Disposable>();

/**
 * The same command, with its arguments in its id. The editor forgets a command's arguments as soon as
 * its button, row or lens is redrawn, and a click that is on its way then fails.
 */
export function lasting(given: vscode.Command): vscode.Command {
  const { command, title, tooltip } = given;
  const args: unknown[] = given.arguments ?? [];
  if (args.length === 0) return given;
  // The underscore keeps it out of the list of keyboard shortcuts.
  const id = `_${command} ${JSON.stringify(args)}`;
  if (!registered.has(id)) {
    const run = (): unknown => vscode.commands.executeCommand(command, ...args);
    registered.set(id, vscode.commands.registerCommand(id, run));
  }
  return { command: id, title, tooltip, arguments: [] };
}

export function disposeLastingCommands(): void {
  for (const registration of registered.values()) registration.dispose();
  registered.clear();
}
