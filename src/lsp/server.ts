import { TextDocument } from "vscode-languageserver-textdocument";
import {
  createConnection,
  DidChangeWatchedFilesNotification,
  TextDocuments,
  TextDocumentSyncKind,
  WatchKind,
  type InitializeParams,
} from "vscode-languageserver/node";
import packageJson from "../../package.json" with { type: "json" };
import { LOCAL_SETTINGS_FILE, SETTINGS_FILE } from "../project/settings.js";
import { Diagnostics } from "./diagnostics.js";
import { CAPABILITIES, Features } from "./features.js";
import { pathOf, uriOf } from "./paths.js";
import { CHANGED, CODE_PATTERN, MANIFEST_PATTERN } from "./protocol.js";
import { answerRequests } from "./requests.js";
import { staleFilesIn } from "./stale.js";
import { Workspace } from "./workspace.js";

/** Long enough for keystrokes that queued up during a check to be taken as one. */
const SETTLE_MS = 1;
/** Findings follow each keystroke. The views wait for a pause, so as not to jump or hold those up. */
const TYPING_PAUSE_MS = 250;
/** A save, a checkout or a scaffold touches many files, one after another. */
const WRITING_PAUSE_MS = 300;
const SECOND_REFRESH_MS = 2000;

const WATCHERS = [
  { globPattern: MANIFEST_PATTERN },
  { globPattern: `**/{${SETTINGS_FILE},${LOCAL_SETTINGS_FILE}}` },
  // For the file that declares the resources, and for those behind a `$from`.
  { globPattern: CODE_PATTERN, kind: WatchKind.Change },
  // For folders, which no pattern can tell from files.
  { globPattern: "**/*", kind: WatchKind.Create | WatchKind.Delete },
];

/** Serves LSP on stdin and stdout, until the client says to exit or goes away. */
export function serve(): void {
  const connection = createConnection(process.stdin, process.stdout);
  const documents = new TextDocuments(TextDocument);
  const workspace = new Workspace((message) => connection.console.warn(message));
  const diagnostics = new Diagnostics(connection, (path) => {
    return documents.keys().find((uri) => pathOf(uri) === path);
  });
  const features = new Features(connection, workspace, documents, {
    onWritten: (path) => notice([{ uri: uriOf(path) }]),
    onDismissed: () => diagnostics.publish(workspace.projects()),
  });

  let timer: NodeJS.Timeout | undefined;
  let secondRefresh: NodeJS.Timeout | undefined;
  let pause: NodeJS.Timeout | undefined;
  let writing: NodeJS.Timeout | undefined;
  function changed(): void {
    timer ??= setTimeout(() => {
      timer = undefined;
      void publish();
    }, SETTLE_MS);
  }

  async function publish(): Promise<void> {
    for (const project of workspace.projects()) project.learnFacts();
    diagnostics.publish(workspace.projects());
    features.followCellFolders();
    if (!pause) await connection.sendNotification(CHANGED);
  }

  function awaitPause(): void {
    clearTimeout(pause);
    pause = setTimeout(() => {
      pause = undefined;
      changed();
    }, TYPING_PAUSE_MS);
  }

  function setText(uri: string, text: string | undefined): void {
    const path = pathOf(uri);
    if (path === undefined) return;
    const effect = workspace.setText(path, text);
    if (effect === "typed") awaitPause();
    if (effect !== "none") changed();
  }

  function notice(files: readonly { uri: string }[]): void {
    const paths = pathsOf(files);
    if (workspace.notice(paths)) changed();
    if (paths.some((path) => workspace.isWritten(path))) awaitWriting();
  }

  function awaitWriting(): void {
    clearTimeout(writing);
    writing = setTimeout(() => void findStaleFiles(), WRITING_PAUSE_MS).unref();
  }

  async function findStaleFiles(): Promise<void> {
    for (const project of workspace.projects()) project.staleFiles = await staleFilesIn(project);
    diagnostics.publish(workspace.projects());
  }

  function listenTo({ capabilities }: InitializeParams): void {
    if (capabilities.workspace?.didChangeWatchedFiles?.dynamicRegistration) {
      const { type } = DidChangeWatchedFilesNotification;
      void connection.client.register(type, { watchers: WATCHERS });
    }
    if (capabilities.workspace?.workspaceFolders) {
      connection.workspace.onDidChangeWorkspaceFolders(({ added, removed }) => {
        workspace.changeFolders(pathsOf(added), pathsOf(removed));
        changed();
        awaitWriting();
      });
    }
    features.followCode();
    changed();
    awaitWriting();
  }

  connection.onInitialize((params) => {
    workspace.changeFolders(pathsOf(foldersOf(params)), []);
    features.meet(params);
    connection.onInitialized(() => listenTo(params));
    return {
      serverInfo: { name: "mycelium", version: packageJson.version },
      capabilities: {
        textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental, save: true },
        ...CAPABILITIES,
        workspace: { workspaceFolders: { supported: true, changeNotifications: true } },
      },
    };
  });
  connection.onDidChangeWatchedFiles(({ changes }) => notice(changes));
  documents.onDidChangeContent(({ document }) => setText(document.uri, document.getText()));
  documents.onDidClose(({ document }) => setText(document.uri, undefined));
  // For clients that watch no files: the first save of a manifest may be what makes a project.
  documents.onDidSave(({ document }) => notice([document]));
  answerRequests(connection, workspace, {
    onChange: changed,
    onStatus() {
      diagnostics.publish(workspace.projects());
      // A contract also rests on quoted text, which no watcher covers.
      awaitWriting();
      features.refreshLenses();
      // VS Code drops a refresh that is due when its editor loses the focus, as to a worker's terminal.
      clearTimeout(secondRefresh);
      secondRefresh = setTimeout(() => features.refreshLenses(), SECOND_REFRESH_MS).unref();
    },
  });

  documents.listen(connection);
  connection.listen();
}

/** A client that knows of only one folder names it in `rootUri`. */
function foldersOf(params: {
  workspaceFolders?: { uri: string }[] | null;
  rootUri: string | null;
}): { uri: string }[] {
  return params.workspaceFolders ?? (params.rootUri === null ? [] : [{ uri: params.rootUri }]);
}

function pathsOf(files: readonly { uri: string }[]): string[] {
  return files.flatMap(({ uri }) => pathOf(uri) ?? []);
}
