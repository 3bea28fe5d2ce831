import * as vscode from "vscode";
import { LanguageClient, type WorkspaceEdit } from "vscode-languageclient/node";
import { CHANGED, type ClientOptions, MANIFEST_PATTERN, type Requests } from "../lsp/protocol.js";
import { hasManifestExtension } from "../manifest/files.js";
import { CLI_FILE, nodeEnvironment } from "./cli.js";

/** The connection to `mycelium lsp`, where all reading and checking of manifests happens. */
export class LanguageServer {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  private readonly client: LanguageClient;

  constructor(log: vscode.LogOutputChannel) {
    this.client = new LanguageClient(
      "mycelium",
      "Mycelium",
      { command: process.execPath, args: [CLI_FILE, "lsp"], options: { env: nodeEnvironment() } },
      {
        // By pattern and not by language, so that .edn files stay with Calva or whoever has them.
        documentSelector: [{ scheme: "file", pattern: MANIFEST_PATTERN }],
        initializationOptions: { hasCommands: true, guardsCode: true } satisfies ClientOptions,
        middleware: {
          provideRenameEdits: async (document, position, name, token, next) =>
            unlessUnsaved(await next(document, position, name, token)),
        },
        diagnosticCollectionName: "mycelium",
        outputChannel: log,
      },
    );
    this.client.onNotification(CHANGED, () => this.changed.fire());
  }

  /** The first request starts the server. */
  ask<Method extends keyof Requests>(
    method: Method,
    params: Requests[Method]["params"],
  ): Promise<Requests[Method]["result"]> {
    return this.client.sendRequest(method, params);
  }

  editFrom(edit: WorkspaceEdit): Promise<vscode.WorkspaceEdit> {
    return this.client.protocol2CodeConverter.asWorkspaceEdit(edit);
  }

  async stop(): Promise<void> {
    if (this.client.isRunning()) await this.client.stop();
  }
}

type Rename = vscode.WorkspaceEdit | null | undefined;

/** The server reads a cell's code from disk, so its edits would land wrongly in unsaved text. */
function unlessUnsaved(edit: Rename): Rename {
  const unsaved = vscode.workspace.textDocuments.find(({ isDirty, uri }) => {
    return isDirty && !hasManifestExtension(uri.path) && edit?.has(uri);
  });
  if (!unsaved) return edit;
  throw new Error(`Save ${vscode.workspace.asRelativePath(unsaved.uri)} first: it moves too.`);
}
