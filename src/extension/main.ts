import { delimiter, join } from "node:path";
import * as vscode from "vscode";
import { writeShim } from "../system/shim.js";
import { registerActions, type ExtensionManifest } from "./actions/register.js";
import { offerAdoption } from "./adopt-action.js";
import { Batches } from "./batches.js";
import { provideBlobs } from "./blobs.js";
import { Cli } from "./cli.js";
import { ControlCenter } from "./control/control-center.js";
import { Reports } from "./documents.js";
import { LanguageServer } from "./language-server.js";
import { disposeLastingCommands } from "./lasting-command.js";
import { ManualWork } from "./manual-work.js";
import { McpProvider } from "./mcp-provider.js";
import { MessageNotifier } from "./message-notifier.js";
import { Projects } from "./projects.js";
import { TestExplorer } from "./testing/explorer.js";
import { CoverageView } from "./views/coverage.js";
import { GraphView } from "./views/graph.js";
import { StatusBar } from "./views/status-bar.js";
import { Tree } from "./views/tree.js";

/** The views and the work under way, for the host's tests to read. An installed extension exports nothing. */
export interface Views {
  tree: Tree;
  graph: GraphView;
  statusBar: StatusBar;
  batches: Batches;
}

let server: LanguageServer | undefined;

/** Waits for nothing: the views fill in when the language server answers. */
export function activate(context: vscode.ExtensionContext): Views | undefined {
  const log = vscode.window.createOutputChannel("Mycelium", { log: true });
  server = new LanguageServer(log);
  const projects = new Projects(server, log);
  const graph = new GraphView(projects, server, context);
  const views = { tree: new Tree(projects, graph), graph, statusBar: new StatusBar(projects) };
  const parts = {
    log,
    projects,
    reports: new Reports(),
    batches: new Batches(projects),
    messageNotifier: new MessageNotifier(projects),
    manualWork: new ManualWork(projects),
    controlCenter: new ControlCenter(projects),
  };
  const manifest = context.extension.packageJSON as ExtensionManifest;
  const cli = new Cli(installShim(context, log), log);
  const editor = { ...parts, cli, server, graph, secrets: context.secrets };
  context.subscriptions.push(
    ...Object.values({ ...views, ...parts }),
    ...registerActions(editor, manifest),
    new TestExplorer(editor),
    new CoverageView(projects),
    new McpProvider(projects, manifest.version),
    provideBlobs(),
    offerAdoption(projects),
    new vscode.Disposable(disposeLastingCommands),
  );
  if (context.extensionMode === vscode.ExtensionMode.Production) return undefined;
  return { ...views, batches: parts.batches };
}

export async function deactivate(): Promise<void> {
  await server?.stop();
}

/** Puts `mycelium` on the terminals' PATH, since briefs tell people to run it. Gives its folder. */
function installShim(context: vscode.ExtensionContext, log: vscode.LogOutputChannel): string {
  const folder = join(context.globalStorageUri.fsPath, "bin");
  try {
    writeShim(folder);
  } catch (error) {
    log.error("The mycelium command could not be set up for terminals.", error);
  }
  const variables = context.environmentVariableCollection;
  variables.description = "Provides the `mycelium` command.";
  variables.prepend("PATH", `${folder}${delimiter}`);
  return folder;
}
