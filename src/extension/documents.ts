import { join } from "node:path";
import * as vscode from "vscode";
import type { Location } from "../syntax/source.js";

const SCHEME = "mycelium";

/** Read-only documents for what commands answer. They close with no question about saving. */
export class Reports implements vscode.TextDocumentContentProvider, vscode.Disposable {
  private readonly texts = new Map<string, string>();
  private opening: Promise<unknown> = Promise.resolve();
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();
  readonly onDidChange = this.changed.event;
  private readonly registration = vscode.workspace.registerTextDocumentContentProvider(
    SCHEME,
    this,
  );

  /** The name's extension picks the language. A report replaces the last one of its name. */
  async show(name: string, text: string): Promise<void> {
    const uri = this.keep(name, text);
    // The editor refuses to open a document while it opens another.
    const shown = this.opening.then(() => vscode.window.showTextDocument(uri, { preview: false }));
    this.opening = shown.catch(() => undefined);
    await shown;
  }

  /** Gives the text an address. Texts of one name are told apart by their version. */
  keep(name: string, text: string, version?: string): vscode.Uri {
    const uri = vscode.Uri.from({ scheme: SCHEME, path: `/${name}`, query: version });
    this.texts.set(uri.toString(), text);
    this.changed.fire(uri);
    return uri;
  }

  provideTextDocumentContent(uri: vscode.Uri): string {
    return (
      this.texts.get(uri.toString()) ??
      "This text is not kept over a reload. Run the command again."
    );
  }

  dispose(): void {
    this.registration.dispose();
  }
}

export async function reveal(root: string, place: Location, preserveFocus = false): Promise<void> {
  const { start, end } = place.range;
  const selection = new vscode.Range(start.line, start.character, end.line, end.character);
  await openFile(join(root, place.file), { selection, preserveFocus });
}

export async function openFile(
  path: string,
  options?: vscode.TextDocumentShowOptions,
): Promise<void> {
  await vscode.window.showTextDocument(vscode.Uri.file(path), options);
}

/**
 * For a file that will soon be deleted. The editor keeps what `openFile` opened for minutes after
 * its tab is closed, and TypeScript goes on reporting on it.
 */
export async function openBriefly(
  path: string,
  options: vscode.TextDocumentShowOptions,
): Promise<void> {
  await vscode.commands.executeCommand("vscode.open", vscode.Uri.file(path), options);
}

/** The group in which a file covers no page, such as the tour that the user is following. */
export function columnBesidePages(): vscode.ViewColumn {
  const { all, activeTabGroup } = vscode.window.tabGroups;
  const free = [activeTabGroup, ...all].find(({ activeTab }) => {
    return !activeTab || activeTab.input instanceof vscode.TabInputText;
  });
  return free?.viewColumn ?? vscode.ViewColumn.Beside;
}

/** Closes the tabs of these files, except those with edits. */
export async function closeSaved(paths: string[]): Promise<void> {
  const { tabGroups } = vscode.window;
  const wanted = paths.map((path) => vscode.Uri.file(path).fsPath);
  const tabs = tabGroups.all
    .flatMap(({ tabs }) => tabs)
    .filter(({ input, isDirty }) => {
      return !isDirty && input instanceof vscode.TabInputText && wanted.includes(input.uri.fsPath);
    });
  await tabGroups.close(tabs);
}

export function unsavedDocuments(isWanted: (path: string) => boolean): vscode.TextDocument[] {
  return vscode.workspace.textDocuments.filter(({ isDirty, uri }) => {
    return isDirty && uri.scheme === "file" && isWanted(uri.fsPath);
  });
}

/** False where one of them could not be saved; the editor has then said why. */
export async function saveAll(documents: vscode.TextDocument[]): Promise<boolean> {
  await Promise.all(documents.map(async (document) => document.save()));
  return documents.every(({ isDirty }) => !isDirty);
}
