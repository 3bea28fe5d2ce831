import { existsSync } from "node:fs";
import { join } from "node:path";
import * as vscode from "vscode";
import { changes } from "../../commands/changes.js";
import { isUnlanded } from "../../status/situation.js";
import { blobUri } from "../blobs.js";
import { notify, running } from "../notify.js";
import { isWaiting, type PlacedCell } from "../projects.js";
import type { Editor } from "./action.js";
import { perform } from "./perform.js";
import { pickTarget } from "./pick.js";
import type { Subject } from "./subject.js";

/** Opens the code that a cell's status tells of, wherever that is. */
export async function openCode(editor: Editor, subject: Subject): Promise<void> {
  const target = await pickTarget(editor, subject, "Open a Cell's Code", ["cell"]);
  const cell = editor.projects.cells().find(({ root, id }) => {
    return root === target.root && id === target.cell;
  });
  if (cell && isWaiting(cell)) return editor.manualWork.open(cell);
  const uri = cell && (await codeOf(editor, cell));
  if (uri) {
    const line = cell.line === undefined ? undefined : cell.line - 1;
    const selection = line === undefined ? undefined : new vscode.Range(line, 0, line, 0);
    await vscode.window.showTextDocument(uri, { selection });
    return;
  }
  notify("info", `${target.cell ?? "This cell"} has no code yet.`, {
    Scaffold: running("mycelium.scaffold", target),
    Launch: running("mycelium.work", target),
  });
}

/** A worker's code opens as git has it, and so cannot be edited behind the gate's back. */
async function codeOf(editor: Editor, cell: PlacedCell): Promise<vscode.Uri | undefined> {
  const { root, id, files, worker, ended } = cell;
  const path = join(root, files.source);
  const saved = existsSync(path) ? vscode.Uri.file(path) : undefined;
  const isWorkers = isUnlanded(cell) || (!saved && (worker ?? ended) !== undefined);
  if (!isWorkers) return saved;
  const { data } = await perform(editor, changes, root, { targets: [id] });
  // The cell's own branch is listed last, and has its newest code.
  const file = changes.data
    .parse(data)
    .changes.filter(({ merged }) => merged || !cell.awaitsLanding)
    .flatMap((change) => change.files)
    .findLast((it) => `/${it.path}`.endsWith(`/${files.source}`));
  return file?.after === undefined ? saved : blobUri(root, file.path, file.after);
}
