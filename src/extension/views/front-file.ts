import * as vscode from "vscode";

/**
 * Tells of each file that comes to the front: by its tab, and again by its editor. The tab is there
 * long before the editor, which waits for the file to be read and drawn.
 */
export function onFileInFront(listener: (uri: vscode.Uri | undefined) => void): vscode.Disposable {
  const { tabGroups } = vscode.window;
  let last = vscode.window.activeTextEditor?.document.uri;
  return vscode.Disposable.from(
    vscode.window.onDidChangeActiveTextEditor((editor) => {
      // The Output view is an editor too, but has no tab.
      if (editor?.viewColumn !== undefined) last = editor.document.uri;
      listener(editor?.document.uri);
    }),
    tabGroups.onDidChangeTabs(() => {
      const input = tabGroups.activeTabGroup.activeTab?.input;
      if (!(input instanceof vscode.TabInputText) || String(input.uri) === String(last)) return;
      last = input.uri;
      listener(last);
    }),
  );
}
