import { join } from "node:path";
import {
  CodeActionKind,
  CodeActionRequest,
  CodeLensRefreshRequest,
  CodeLensRequest,
  DeclarationRequest,
  DidChangeTextDocumentNotification,
  DidCloseTextDocumentNotification,
  DidOpenTextDocumentNotification,
  TextDocumentSyncKind,
  type ClientCapabilities,
  type Connection,
  type Disposable,
  type InitializeParams,
  type Location,
  type ServerCapabilities,
  type TextDocumentIdentifier,
  type TextDocumentPositionParams,
  type TextDocuments,
} from "vscode-languageserver";
import type { TextDocument } from "vscode-languageserver-textdocument";
import { readTypes } from "../commands/shared/targets.js";
import { hasManifestExtension } from "../manifest/files.js";
import { fileIn, openProject } from "../project/project.js";
import { jsonEquals } from "../schema/json-equality.js";
import { spellingOf } from "../syntax/spelling.js";
import { codeFixesIn, DISMISS_COMMAND, type Dismissal } from "./code-fixes.js";
import { completionsAt } from "./completion.js";
import type { Cursor, OpenFile } from "./cursor.js";
import { declarationOf, definitionAt, implementationAt } from "./definition.js";
import { hoverAt } from "./hover.js";
import { codePatternsOf } from "./ids.js";
import { lensesIn, lensesInCode } from "./lenses.js";
import type { OpenProject } from "./open-project.js";
import { pathOf } from "./paths.js";
import { refusing } from "./places.js";
import { CODE_PATTERN, OPEN_COMMAND, type ClientOptions } from "./protocol.js";
import { quickFixesIn, resolveFix, TYPES_COMMAND, type Deferred } from "./quick-fixes.js";
import { referencesAt } from "./references.js";
import { prepareRename, renameAt } from "./rename.js";
import { settingsFixesIn } from "./settings-fixes.js";
import { symbolsIn, symbolsMatching } from "./symbols.js";
import { isSettings, type Workspace } from "./workspace.js";

/** After a colon, a list would be in the way in YAML and JSON. */
const TRIGGERS = { edn: ":", yaml: ".", json: '."' };

export const CAPABILITIES: ServerCapabilities = {
  hoverProvider: true,
  completionProvider: { triggerCharacters: [":", '"', "."] },
  definitionProvider: true,
  implementationProvider: true,
  referencesProvider: true,
  documentSymbolProvider: { label: "Mycelium" },
  workspaceSymbolProvider: true,
  renameProvider: { prepareProvider: true },
  codeActionProvider: { codeActionKinds: [CodeActionKind.QuickFix], resolveProvider: true },
  codeLensProvider: {},
  executeCommandProvider: { commands: [OPEN_COMMAND, TYPES_COMMAND, DISMISS_COMMAND] },
};

/** Hands LSP's requests to the features. Each has a file of its own, and knows no connection. */
export class Features {
  private client: ClientCapabilities = {};
  private options: ClientOptions = {};
  private inCode?: { readonly patterns: string; readonly registrations: Promise<Disposable>[] };

  constructor(
    private readonly connection: Connection,
    private readonly workspace: Workspace,
    private readonly documents: TextDocuments<TextDocument>,
    private readonly listener: {
      /** For a client that watches no files. */
      onWritten(path: string): void;
      onDismissed(): void;
    },
  ) {
    this.answerAtCursor();
    this.answerInFile();
    connection.onWorkspaceSymbol(({ query }) => {
      return symbolsMatching(
        workspace.projects().flatMap(({ project }) => project ?? []),
        query,
      );
    });
    connection.onExecuteCommand(async ({ command, arguments: given }) => {
      if (command === TYPES_COMMAND) return this.readTypes(given?.[0]);
      if (command === DISMISS_COMMAND) {
        this.dismiss(given?.[0] as Dismissal | undefined);
        return;
      }

      const [location] = (given ?? []) as (Location | undefined)[];
      if (!location || pathOf(location.uri) === undefined) return;
      const { uri, range: selection } = location;
      await connection.window.showDocument({ uri, selection, takeFocus: true });
    });
  }

  meet({ capabilities, initializationOptions }: InitializeParams): void {
    this.client = capabilities;
    this.options = (initializationOptions ?? {}) as ClientOptions;
  }

  refreshLenses(): void {
    if (!this.client.workspace?.codeLens?.refreshSupport) return;
    this.connection.sendRequest(CodeLensRefreshRequest.type).catch(() => undefined);
  }

  /** Asks for the requests that lead back from a cell's code, and only in the folders that hold it. */
  followCellFolders(): void {
    const { codeLens, declaration } = this.client.textDocument ?? {};
    if (!codeLens?.dynamicRegistration || !declaration?.dynamicRegistration) return;
    const patterns = [...new Set(this.workspace.projects().flatMap(codePatternsOf))];
    if (patterns.join() === (this.inCode?.patterns ?? "")) return;
    for (const made of this.inCode?.registrations ?? []) void made.then((it) => it.dispose());
    const documentSelector = patterns.map((pattern) => ({ scheme: "file", pattern }));
    const { client } = this.connection;
    const registrations = [
      client.register(CodeLensRequest.type, { documentSelector }),
      client.register(DeclarationRequest.type, { documentSelector }),
    ];
    this.inCode = { patterns: patterns.join(), registrations };
  }

  /** Asks to be told of unsaved code, which a rename edits, and to be asked for its fixes there. */
  followCode(): void {
    const { synchronization, codeAction } = this.client.textDocument ?? {};
    const { client } = this.connection;
    const documentSelector = [{ scheme: "file", pattern: CODE_PATTERN }];
    if (synchronization?.dynamicRegistration) {
      const syncKind = TextDocumentSyncKind.Incremental;
      void client.register(DidOpenTextDocumentNotification.type, { documentSelector });
      void client.register(DidChangeTextDocumentNotification.type, { documentSelector, syncKind });
      void client.register(DidCloseTextDocumentNotification.type, { documentSelector });
    }
    if (codeAction?.dynamicRegistration) {
      const codeActionKinds = [CodeActionKind.QuickFix];
      void client.register(CodeActionRequest.type, { documentSelector, codeActionKinds });
    }
  }

  private dismiss(dismissal: Dismissal | undefined): void {
    const open = this.workspace.projects().find(({ root }) => root === dismissal?.root);
    if (dismissal) open?.dismissLeftover(dismissal.file, dismissal.line);
    this.listener.onDismissed();
  }

  private async readTypes(subject: unknown): Promise<void> {
    const open = this.workspace.projects().find(({ root }) => jsonEquals(subject, { root }));
    if (!open) return;
    const { root } = open;
    const shell = {
      cwd: root,
      env: process.env,
      signal: new AbortController().signal,
      report: () => undefined,
    };
    const { file, findings } = await readTypes(openProject(root), shell, true);
    for (const { message } of findings) this.connection.window.showErrorMessage(message);
    if (file !== undefined) this.listener.onWritten(join(root, file));
  }

  private answerAtCursor(): void {
    const { connection } = this;
    const at =
      <Params extends TextDocumentPositionParams, Result>(
        answer: (cursor: Cursor, params: Params) => Result,
      ) =>
      (params: Params): Result | null => {
        const file = this.fileOf(params.textDocument);
        const offset = this.documents.get(params.textDocument.uri)?.offsetAt(params.position);
        if (!file || offset === undefined || !hasManifestExtension(file.file)) return null;
        return refusing(() => answer({ ...file, offset }, params));
      };
    connection.onHover(at(hoverAt));
    connection.onDefinition(at(definitionAt));
    connection.onImplementation(at(implementationAt));
    connection.onReferences(at((it, { context }) => referencesAt(it, context.includeDeclaration)));
    connection.onPrepareRename(at(prepareRename));
    connection.onRenameRequest(
      at((cursor, { newName }) => {
        const { resourceOperations = [] } = this.client.workspace?.workspaceEdit ?? {};
        return renameAt(cursor, newName, resourceOperations.includes("rename"));
      }),
    );
    connection.onCompletion(
      at((cursor, { context }) => {
        const trigger = TRIGGERS[spellingOf(cursor.file)];
        if (!trigger.includes(context?.triggerCharacter ?? "")) return null;
        const { snippetSupport = false } =
          this.client.textDocument?.completion?.completionItem ?? {};
        return completionsAt(cursor, snippetSupport);
      }),
    );
  }

  private answerInFile(): void {
    const { connection } = this;
    connection.onDocumentSymbol(({ textDocument }) => {
      const file = this.fileOf(textDocument);
      return file ? symbolsIn(file) : null;
    });
    connection.onCodeAction(({ textDocument, range }) => {
      const path = pathOf(textDocument.uri) ?? "";
      const open = isSettings(path) ? this.workspace.projectOf(path) : undefined;
      if (open) return settingsFixesIn(open, fileIn(open.root, path), range);
      const file = this.fileOf(textDocument, this.workspace.projectWithLeftoversIn(path));
      if (!file) return null;
      const { hasCommands } = this.options;
      const edits = hasManifestExtension(file.file) ? quickFixesIn(file, range, hasCommands) : [];
      const resolves =
        this.client.textDocument?.codeAction?.resolveSupport?.properties.includes("edit");
      return [
        ...(resolves ? edits : edits.map((action) => resolveFix(file, action))),
        ...codeFixesIn(file, range, hasCommands),
      ];
    });
    connection.onCodeActionResolve((action) => {
      const file = action.data ? this.fileOf(action.data as Deferred) : undefined;
      return file ? refusing(() => resolveFix(file, action)) : action;
    });
    connection.onCodeLens(({ textDocument }) => {
      const file = this.fileOf(textDocument);
      if (!file) return null;
      const hasCommands = this.options.hasCommands === true;
      return hasManifestExtension(file.file) ? lensesIn(file, hasCommands) : lensesInCode(file);
    });
    connection.onDeclaration(({ textDocument, position }) => {
      const file = this.fileOf(textDocument);
      return file ? declarationOf(file, position.line) : null;
    });
  }

  private fileOf({ uri }: TextDocumentIdentifier, owner?: OpenProject): OpenFile | undefined {
    const path = pathOf(uri);
    const open = path === undefined ? undefined : (owner ?? this.workspace.projectOf(path));
    const project = open?.project;
    return path && project ? { open, project, file: fileIn(project.root, path) } : undefined;
  }
}
