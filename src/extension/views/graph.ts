import { setImmediate } from "node:timers/promises";
import * as vscode from "vscode";
import { CELL_ACTIONS, type ToGraph } from "../../graph/messages.js";
import { describeVouching } from "../../status/vouching-words.js";
import type { Run } from "../../graph/visits.js";
import { fileIn } from "../../system/file-names.js";
import type { LanguageServer } from "../language-server.js";
import { oneAtATime } from "../one-at-a-time.js";
import type { Projects } from "../projects.js";
import { GraphChoice, type Shown } from "./graph-choice.js";
import { GraphCursor } from "./graph-cursor.js";
import { Drawings } from "./graph-drawings.js";
import { insertCell, type Edge } from "./graph-insert.js";
import { GraphRun } from "./graph-run.js";
import { GraphSurface, type PageRequest } from "./graph-surface.js";
import { LayoutThread } from "./layout-thread.js";

const VIEW = "mycelium.graph";
const PANEL = "mycelium.graphPanel";
const MAP_TITLE = "Project Map";
const NOTHING: ToGraph = { type: "empty", message: "There is no workflow to draw yet." };

/** The graph, in the sidebar and in a panel. Both show the workflow that was last opened or picked. */
export class GraphView implements vscode.WebviewViewProvider, vscode.Disposable {
  private readonly surfaces = new Set<GraphSurface>();
  private panel: vscode.WebviewPanel | undefined;
  private panelSurface: GraphSurface | undefined;
  readonly layoutThread = new LayoutThread();
  private readonly drawings: Drawings;
  private readonly choice: GraphChoice;
  private readonly run: GraphRun;
  private moved: vscode.TextEditor | undefined;
  private readonly cursor = new GraphCursor((editor) => {
    this.moved = editor;
    void this.followCursor();
  });
  private readonly draw = oneAtATime(() => this.send());
  private readonly followCursor = oneAtATime(() => this.selectAtCursor());
  private readonly subscriptions: { dispose(): unknown }[];

  constructor(
    private readonly projects: Projects,
    private readonly server: LanguageServer,
    { workspaceState: memory }: vscode.ExtensionContext,
  ) {
    this.drawings = new Drawings(server);
    this.choice = new GraphChoice(projects, memory);
    this.run = new GraphRun(memory, () => void this.draw());
    this.subscriptions = [
      this.cursor,
      this.drawings,
      this.layoutThread,
      this.run,
      vscode.window.registerWebviewViewProvider(VIEW, this, {
        webviewOptions: { retainContextWhenHidden: true },
      }),
      vscode.window.registerWebviewPanelSerializer(PANEL, {
        deserializeWebviewPanel: (panel) => {
          this.adopt(panel);
          return Promise.resolve();
        },
      }),
      projects.onDidChange(() => this.follow(this.choice.unmatched)),
      onFileInFront((uri) => this.follow(uri)),
    ];
  }

  resolveWebviewView(view: vscode.WebviewView): void {
    this.serve(view);
    view.onDidChangeVisibility(this.draw);
  }

  /** Shows the workflow that has this id, if there is one. */
  choose(root: string, id: string | undefined): void {
    if (!this.choice.choose(root, id)) return;
    for (const surface of this.surfaces) surface.isMap = false;
    void this.draw();
  }

  /** Lays a run over its workflow's graph, until the next one. */
  showRun(root: string, id: string, run: Run): void {
    void this.run.pick(root, id, run).then(() => this.choose(root, id));
  }

  async focus(): Promise<void> {
    await vscode.commands.executeCommand(`${VIEW}.focus`);
  }

  /** There is one panel at most. */
  openPanel(of: "workflow" | "project"): void {
    const { Active, Beside } = vscode.ViewColumn;
    const column = vscode.window.activeTextEditor ? Beside : Active;
    const options = { retainContextWhenHidden: true };
    if (this.panel) this.panel.reveal();
    else this.adopt(vscode.window.createWebviewPanel(PANEL, "Graph", column, options));
    if (this.panelSurface) this.panelSurface.isMap = of === "project";
    void this.draw();
  }

  shown(): Shown | undefined {
    return this.choice.shown();
  }

  private adopt(panel: vscode.WebviewPanel): void {
    this.panel?.dispose();
    this.panel = panel;
    this.panelSurface = this.serve(panel);
    // The editor restores a panel with its title.
    this.panelSurface.isMap = panel.title === MAP_TITLE;
    panel.iconPath = new vscode.ThemeIcon("type-hierarchy-sub");
    panel.onDidChangeViewState(this.draw);
    panel.onDidDispose(() => (this.panel = this.panelSurface = undefined));
  }

  private serve(holder: vscode.WebviewView | vscode.WebviewPanel): GraphSurface {
    const surface = new GraphSurface(holder, this.layoutThread, (request, from) =>
      this.receive(request, from),
    );
    this.surfaces.add(surface);
    holder.onDidDispose(() => this.surfaces.delete(surface));
    void this.draw();
    return surface;
  }

  private follow(uri: vscode.Uri | undefined): void {
    // A click on a cell of an unfolded workflow opens that one's file, and must leave the graph be.
    this.choice.follow(uri, uri !== undefined && this.cursor.wasSentTo(uri));
    void this.draw();
  }

  private async selectAtCursor(): Promise<void> {
    const [shown, editor] = [this.shown(), this.moved];
    if (!shown || !editor || ![...this.surfaces].some(({ isInSight }) => isInSight)) return;
    const { root, workflow } = shown;
    const file = fileIn(root, editor.document.uri.fsPath);
    if (!workflow.files.includes(file)) return;
    const { line, character } = editor.selection.active;
    const cursor = { root, workflow: workflow.location.file, file, position: { line, character } };
    const node = await this.server.ask("mycelium/nodeAt", cursor);
    if (node !== null) this.select(node);
  }

  private select(node: string): void {
    for (const surface of this.surfaces) surface.select(node);
  }

  private async receive(message: PageRequest, surface: GraphSurface): Promise<void> {
    const shown = this.shown();
    if (!shown) return this.draw();
    const { root, workflow } = shown;
    switch (message.type) {
      case "follow":
        this.cursor.follow(root, message.location);
        return;
      case "reveal":
        return this.cursor.reveal(root, message.location, message.keepFocus, surface.column);
      case "draw":
        surface.isMap = !surface.isMap;
        this.choose(root, message.workflow);
        return this.draw();
      case "hideRun":
        await this.run.hide();
        return this.draw();
      case "insert":
        return this.insert(root, message, surface);
      case "act": {
        const command = message.action === "open" ? "openCode" : message.action;
        const subject = {
          root,
          workflow: surface.isMap ? undefined : workflow.id,
          cell: message.cell,
        };
        await vscode.commands.executeCommand(`mycelium.${command}`, subject);
      }
    }
  }

  /** Leaves the cursor on the new cell, ready for its contract, or for Undo. */
  private async insert(root: string, edge: Edge, { column }: GraphSurface): Promise<void> {
    const name = await insertCell(this.server, root, edge);
    if (name === undefined) return;
    this.drawings.forget();
    const drawing = await this.drawings.of(root, edge.file);
    const added = drawing?.picture.nodes.find((node) => node.name === name);
    if (added) await this.cursor.reveal(root, added.location, false, column);
    await this.draw();
    if (edge.file === this.shown()?.workflow.location.file) this.select(name);
  }

  private async send(): Promise<void> {
    // The editor hears of a new panel only once this turn ends.
    await setImmediate();
    if (!this.projects.outlines) return;
    const shown = this.shown();
    for (const surface of [...this.surfaces].filter(({ isInSight }) => isInSight)) {
      const { isMap } = surface;
      const message = shown ? await this.messageFor(shown, isMap) : NOTHING;
      if (this.panel && surface === this.panelSurface && message.type === "show") {
        this.panel.title = isMap ? MAP_TITLE : `Graph of ${message.picture.id}`;
      }
      surface.show(message);
    }
  }

  private async messageFor(shown: Shown, isMap: boolean): Promise<ToGraph> {
    const { root } = shown;
    const file = isMap ? undefined : shown.workflow.location.file;
    const drawing = await this.drawings.of(root, file);
    if (!drawing) return NOTHING;
    const cells =
      file === undefined
        ? this.projects.cells().filter((cell) => cell.root === root)
        : this.projects.cellsIn(root, file);
    return {
      type: "show",
      ...drawing,
      cells: cells.map((cell) => {
        const { id, state, reason, evidence } = cell;
        return { id, state, reason, vouching: describeVouching(cell), openPoints: evidence?.open };
      }),
      run: isMap ? undefined : await this.run.of(root, shown.workflow.id),
      actions: vscode.workspace.isTrusted ? [...CELL_ACTIONS] : [],
    };
  }

  dispose(): void {
    for (const subscription of this.subscriptions) subscription.dispose();
  }
}

/**
 * Tells of each file that comes to the front: by its tab, and again by its editor. The tab is there
 * long before the editor, which waits for the file to be read and drawn.
 */
function onFileInFront(listener: (uri: vscode.Uri | undefined) => void): vscode.Disposable {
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
