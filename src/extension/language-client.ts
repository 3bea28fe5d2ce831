import * as vscode from "vscode";
import { LanguageClient } from "vscode-languageclient/node";
import { type ClientOptions, MANIFEST_PATTERN } from "../lsp/protocol.js";
import { hasManifestExtension } from "../manifest/files.js";
import { CLI_FILE, nodeEnvironment } from "./cli.js";
import { lasting } from "./lasting-command.js";

/** Its first request starts the server. */
export function languageClient(log: vscode.LogOutputChannel): LanguageClient {
  return new LanguageClient(
    "mycelium",
    "Mycelium",
    { command: process.execPath, args: [CLI_FILE, "lsp"], options: { env: nodeEnvironment() } },
    {
      // By pattern and not by language, so that .edn files stay with Calva or whoever has them.
      documentSelector: [{ scheme: "file", pattern: MANIFEST_PATTERN }],
      initializationOptions: { hasCommands: true, guardsCode: true } satisfies ClientOptions,
      middleware: {
        async provideCodeLenses(document, token, next) {
          const lenses = await next(document, token);
          for (const lens of lenses ?? []) lens.command &&= lasting(lens.command);
          return lenses;
        },
        provideRenameEdits: async (document, position, name, token, next) =>
          unlessUnsaved(await next(document, position, name, token)),
      },
      diagnosticCollectionName: "mycelium",
      outputChannel: log,
    },
  );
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
