import * as vscode from "vscode";
import { isInside } from "../../lsp/paths.js";
import { saveAll, unsavedDocuments } from "../documents.js";
import { notify, running } from "../notify.js";
import { isWaiting, type PlacedCell } from "../projects.js";
import { endWith, type Editor } from "./action.js";
import { askForInput } from "./general.js";
import { commandNamed, perform, runWithProgress, stopAtErrors, stopWith } from "./perform.js";
import { pickAmong } from "./pick.js";
import type { Subject } from "./subject.js";

/** Says that a person's cell is ready for the gate. */
export async function done(editor: Editor, subject: Subject): Promise<void> {
  const command = commandNamed("done");
  const { root, id, worker } = await pickWaiting(editor, subject, command.title);
  const folder = worker?.folder;
  const unsaved = unsavedDocuments((path) => folder !== undefined && isInside(folder, path));
  if (!(await saveAll(unsaved))) return;
  editor.manualWork.expect({ root, id });
  const { error } = await runWithProgress(editor, command, root, { cell: id });
  if (error) stopWith(editor, error);
}

export async function openWorktree(editor: Editor, subject: Subject): Promise<void> {
  const { worker } = await pickWaiting(editor, subject, "Open a Worktree");
  if (worker?.folder === undefined) return;
  const folder = vscode.Uri.file(worker.folder);
  await vscode.commands.executeCommand("vscode.openFolder", folder, { forceNewWindow: true });
}

export async function land(editor: Editor, subject: Subject): Promise<void> {
  const command = commandNamed("land");
  const { target, input } = await askForInput(editor, command, orOnlyLandable(editor, subject));
  const result = await perform(editor, command, target.root, input);
  stopAtErrors(result);
  const text = command.describe(result.data);
  // A notification runs lines together, and the sidebar has each cell's evidence.
  const [outcome = ""] = text.split("\n");
  if (result.ok) {
    endWith("info", outcome, {
      "Run Workflow": running("mycelium.run", target),
      ...(outcome !== text && { Details: () => editor.reports.show("land.txt", text) }),
    });
  }
  if (text.includes("\n")) return editor.reports.show("land.txt", text);
  notify("warning", text);
}

/** Where just one workflow has work to land, there is nothing to ask. */
function orOnlyLandable({ projects }: Editor, subject: Subject): Subject {
  const [first, ...others] = projects.cells().filter(({ awaitsLanding }) => awaitsLanding);
  if (!first || subject.root !== undefined || subject.workflow !== undefined) return subject;
  const { root, workflow } = first;
  const isOnly = others.every((cell) => cell.root === root && cell.workflow === workflow);
  return isOnly ? { root, workflow } : subject;
}

/** With several waiting, the one whose file is in front is meant. */
function pickWaiting({ projects }: Editor, subject: Subject, title: string): Promise<PlacedCell> {
  const waiting = projects.cells().filter(isWaiting);
  const path = vscode.window.activeTextEditor?.document.uri.fsPath;
  const inFront = waiting.filter(({ worker }) => {
    return path !== undefined && worker?.folder !== undefined && isInside(worker.folder, path);
  });
  const cells = subject.cell === undefined && inFront.length > 0 ? inFront : waiting;
  return pickAmong(cells, subject, title, "No cell is waiting for you.");
}
