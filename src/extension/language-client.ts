import type * as vscode from "vscode";
import { LanguageClient } from "vscode-languageclient/node";
import { type ClientOptions, MANIFEST_PATTERN } from "../lsp/protocol.js";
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
      initializationOptions: { hasCommands: true } satisfies ClientOptions,
      middleware: {
        async provideCodeLenses(document, token, next) {
          const lenses = await next(document, token);
          for (const lens of lenses ?? []) lens.command &&= lasting(lens.command);
          return lenses;
        },
      },
      diagnosticCollectionName: "mycelium",
      outputChannel: log,
    },
  );
}
