import { join } from "node:path";
import * as vscode from "vscode";
import type { Location } from "../../syntax/source.js";

/** Moves the cursor for the graph, and tells the graph of every move but those. */
export class GraphCursor implements vscode.Disposable {
  /** Where the graph last sent the cursor. */
  private sent: { readonly path: string; readonly range: vscode.Range } | undefined;
  private readonly subscription: vscode.Disposable;

  constructor(onMove: (editor: vscode.TextEditor) => void) {
    this.subscription = vscode.window.onDidChangeTextEditorSelection(({ textEditor }) => {
      const { document, selection } = textEditor;
      if (document.uri.scheme !== "file") return;
      if (this.wasSentTo(document.uri) && this.sent?.range.isEqual(selection)) return;
      this.sent = undefined;
      onMove(textEditor);
    });
  }

  wasSentTo(uri: vscode.Uri): boolean {
    return this.sent?.path === uri.fsPath;
  }

  /** Only in editors that show the file already. */
  follow(root: string, location: Location): void {
    const { path, range } = this.send(root, location);
    for (const editor of editorsOf(path)) {
      editor.selection = new vscode.Selection(range.start, range.end);
      editor.revealRange(range, vscode.TextEditorRevealType.InCenterIfOutsideViewport);
    }
  }

  /** Opens the file where it is in sight, else anywhere but in the group that the graph fills. */
  async reveal(
    root: string,
    location: Location,
    preserveFocus: boolean,
    taken: vscode.ViewColumn | undefined,
  ): Promise<void> {
    const { path, range } = this.send(root, location);
    const { One, Beside } = vscode.ViewColumn;
    const free = taken === undefined ? undefined : taken === One ? Beside : One;
    const viewColumn = editorsOf(path)[0]?.viewColumn ?? free;
    const options = { selection: range, preserveFocus, viewColumn };
    await vscode.window.showTextDocument(vscode.Uri.file(path), options);
  }

  private send(root: string, { file, range }: Location): NonNullable<GraphCursor["sent"]> {
    const { start, end } = range;
    return (this.sent = {
      path: vscode.Uri.file(join(root, file)).fsPath,
      range: new vscode.Range(start.line, start.character, end.line, end.character),
    });
  }

  dispose(): void {
    this.subscription.dispose();
  }
}

function editorsOf(path: string): vscode.TextEditor[] {
  return vscode.window.visibleTextEditors.filter(({ document: { uri } }) => {
    return uri.scheme === "file" && uri.fsPath === path;
  });
}
