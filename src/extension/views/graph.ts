import * as vscode from "vscode";
import {
  CELL_ACTIONS,
  type FromGraph,
  fromGraphSchema,
  type ToGraph,
} from "../../graph/messages.js";
import type { WorkflowOutline } from "../../lsp/protocol.js";
import { fileIn } from "../../project/project.js";
import { reveal } from "../documents.js";
import type { LanguageServer } from "../language-server.js";
import { oneAtATime } from "../one-at-a-time.js";
import type { Projects } from "../projects.js";
import { servePage } from "./page.js";

const VIEW = "mycelium.graph";
const NOTHING: ToGraph = { type: "empty", message: "There is no workflow to draw yet." };

interface Shown {
  root: string;
  workflow: WorkflowOutline;
}

/** The sidebar's graph. It shows the workflow that was last opened or picked. */
export class GraphView implements vscode.WebviewViewProvider, vscode.Disposable {
  /** Set from the page's "ready" until the page is gone. Nothing is sent to any other. */
  private readyView: vscode.WebviewView | undefined;
  private lastSent: string | undefined;
  private chosen: { root: string; file: string } | undefined;
  /** A file that came to the front, and that no known workflow is made from so far. */
  private unmatched = vscode.window.activeTextEditor?.document.uri;
  private readonly draw = oneAtATime(() => this.send());
  private readonly subscriptions: vscode.Disposable[];

  constructor(
    private readonly projects: Projects,
    private readonly server: LanguageServer,
  ) {
    this.subscriptions = [
      vscode.window.registerWebviewViewProvider(VIEW, this, {
        webviewOptions: { retainContextWhenHidden: true },
      }),
      projects.onDidChange(() => this.follow(this.unmatched)),
      vscode.window.onDidChangeActiveTextEditor((editor) => this.follow(editor?.document.uri)),
    ];
  }

  resolveWebviewView(view: vscode.WebviewView): void {
    view.webview.onDidReceiveMessage((raw: unknown) => {
      const message = fromGraphSchema.safeParse(raw).data;
      if (message) void this.receive(message, view);
    });
    view.onDidChangeVisibility(this.draw);
    view.onDidDispose(() => {
      if (this.readyView === view) this.readyView = undefined;
    });
    servePage(view.webview, "graph", "Workflow graph");
  }

  /** Shows the workflow that has this id, if there is one. */
  choose(root: string, id: string | undefined): void {
    const workflow = this.projects.outlineOf(root)?.workflows.find((it) => it.id === id);
    if (!workflow) return;
    this.chosen = { root, file: workflow.location.file };
    this.unmatched = undefined;
    void this.draw();
  }

  async focus(): Promise<void> {
    await vscode.commands.executeCommand(`${VIEW}.focus`);
  }

  shown(): Shown | undefined {
    const all = this.workflows();
    const chosen = all.find(({ root, workflow }) => {
      return root === this.chosen?.root && workflow.location.file === this.chosen.file;
    });
    return chosen ?? all[0];
  }

  private workflows(): Shown[] {
    return (this.projects.outlines ?? []).flatMap(({ root, workflows }) =>
      workflows.map((workflow) => ({ root, workflow })),
    );
  }

  /** A workflow's own file shows that workflow; a fragment keeps the one shown, if that uses it. */
  private follow(uri: vscode.Uri | undefined): void {
    const path = uri?.scheme === "file" ? uri.fsPath : undefined;
    const users = [this.shown() ?? [], this.workflows()].flat().filter(({ root, workflow }) => {
      return path !== undefined && workflow.files.includes(fileIn(root, path));
    });
    const owner = users.find(({ root, workflow }) => {
      return path !== undefined && workflow.location.file === fileIn(root, path);
    });
    const next = owner ?? users[0];
    if (next) this.chosen = { root: next.root, file: next.workflow.location.file };
    this.unmatched = next ? undefined : uri;
    void this.draw();
  }

  private async receive(message: FromGraph, view: vscode.WebviewView): Promise<void> {
    if (message.type === "ready") {
      this.readyView = view;
      this.lastSent = undefined;
      return this.draw();
    }
    const shown = this.shown();
    if (!shown) return;
    const { root, workflow } = shown;
    if (message.type === "reveal") return reveal(root, message.location, message.keepFocus);
    const command = message.action === "open" ? "openCode" : message.action;
    const subject = { root, workflow: workflow.id, cell: message.cell };
    await vscode.commands.executeCommand(`mycelium.${command}`, subject);
  }

  private async send(): Promise<void> {
    const view = this.readyView;
    if (!view?.visible) return;
    const shown = this.shown();
    const message = shown ? await this.messageFor(shown) : NOTHING;
    const text = JSON.stringify(message);
    if (view !== this.readyView || text === this.lastSent) return;
    this.lastSent = text;
    await view.webview.postMessage(message);
  }

  private async messageFor({ root, workflow }: Shown): Promise<ToGraph> {
    const { file } = workflow.location;
    const drawing = await this.server.ask("mycelium/picture", { root, file });
    if (!drawing) return NOTHING;
    const cells = this.projects.cellsIn(root, file);
    return {
      type: "show",
      ...drawing,
      cells: cells.map(({ id, state, reason }) => ({ id, state, reason })),
      actions: vscode.workspace.isTrusted ? [...CELL_ACTIONS] : [],
    };
  }

  dispose(): void {
    for (const subscription of this.subscriptions) subscription.dispose();
  }
}
