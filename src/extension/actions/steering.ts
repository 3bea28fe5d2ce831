import * as vscode from "vscode";
import { launchReportSchema } from "../../build/report-shape.js";
import { changes as changesCommand } from "../../commands/changes.js";
import { logs as logsCommand } from "../../commands/logs.js";
import { situationOf } from "../../status/situation.js";
import { blobUri } from "../blobs.js";
import { openFile } from "../documents.js";
import { terminalOf } from "../terminal/terminals.js";
import { asLabel } from "../text.js";
import { endWith, type Action, type Editor } from "./action.js";
import { askForInput } from "./general.js";
import { commandNamed, perform, showResult, stopAtErrors } from "./perform.js";
import { pickAmong, pickHeld, pickTarget } from "./pick.js";
import type { Subject } from "./subject.js";

/** For a command whose effect the views show at once. Only a failure is put into words. */
export function quietly(name: string): Action {
  return async (editor, subject) => {
    const command = commandNamed(name);
    const { target, input } = await askForInput(editor, command, subject);
    const result = await perform(editor, command, target.root, input);
    if (!result.ok) await showResult(editor, command, result);
    else vscode.window.setStatusBarMessage(asLabel(command.describe(result.data)), 5000);
  };
}

export async function approve(editor: Editor, subject: Subject): Promise<void> {
  const command = commandNamed("approve");
  const { root, id, workflow } = await pickHeld(editor, subject, command.title);
  // The batch says how it went, once no other worker is left.
  const performed = perform(editor, command, root, { targets: [id] });
  const result = await editor.batches.during({ root, id, workflow }, performed);
  stopAtErrors(result);
  if (launchReportSchema.parse(result.data).cells.length === 0) {
    await showResult(editor, command, result, id);
  }
}

/** Where no cell is given, it offers only the stale ones. */
export async function confirm(editor: Editor, subject: Subject): Promise<void> {
  const command = commandNamed("confirm");
  await editor.projects.refresh();
  const stale = editor.projects.cells().filter((cell) => situationOf(cell) === "stale");
  const { root, id } =
    subject.root !== undefined && subject.cell !== undefined
      ? { root: subject.root, id: subject.cell }
      : await pickAmong(stale, subject, command.title, "No cell is stale.");
  const result = await perform(editor, command, root, { targets: [id] });
  stopAtErrors(result);
  await showResult(editor, command, result, id);
}

/** Opens the diff editor on the work that the user's branch lacks. */
export async function changes(editor: Editor, subject: Subject): Promise<void> {
  const command = commandNamed("changes");
  const { target, input } = await askForInput(editor, command, subject);
  const result = await perform(editor, command, target.root, input);
  stopAtErrors(result);
  const sides = changesCommand.data
    .parse(result.data)
    .changes.flatMap(({ files }) => files)
    .map(({ path, before, after }) => {
      const [left, right] = [before, after].map((id) => id && blobUri(target.root, path, id));
      return [right ?? left, left, right];
    });
  if (sides.length === 0) endWith("info", command.describe(result.data));
  const title = `Changes: ${asLabel(target.cell ?? target.workflow ?? "all cells")}`;
  await vscode.commands.executeCommand("vscode.changes", title, sides);
}

/** Opens the log's own file, which the editor then keeps up to date. */
export async function logs(editor: Editor, subject: Subject): Promise<void> {
  const command = commandNamed("logs");
  const { target, input } = await askForInput(editor, command, subject);
  const { data } = await perform(editor, command, target.root, { ...input, lines: 1 });
  const { file } = logsCommand.data.parse(data);
  if (file === undefined) endWith("info", command.describe(data));
  const end = new vscode.Position(Number.MAX_SAFE_INTEGER, 0);
  await openFile(file, { selection: new vscode.Range(end, end) });
}

/** Work from a shell or another window has no terminal here, so its log stands in. */
export async function showTerminal(editor: Editor, subject: Subject): Promise<void> {
  const target = await pickTarget(editor, subject, "Show a Worker's Terminal", ["cell"]);
  const terminal = await terminalOf(
    editor.projects.labelOf({ root: target.root, id: target.cell ?? "" }),
  );
  if (terminal) terminal.show();
  else await logs(editor, target);
}
