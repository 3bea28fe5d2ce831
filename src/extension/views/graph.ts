import { setImmediate } from "node:timers/promises";
import * as vscode from "vscode";
import {
  CELL_ACTIONS,
  type CellProgress,
  type NodeName,
  type ToGraph,
} from "../../graph/messages.js";
import { situationOf } from "../../status/situation.js";
import type { CellStatus } from "../../status/status-shape.js";
import { describeVouching } from "../../status/vouching-words.js";
import type { Run } from "../../graph/visits.js";
import { fileIn } from "../../system/file-names.js";
import type { LanguageServer } from "../language-server.js";
import { oneAtATime } from "../one-at-a-time.js";
import type { Projects } from "../projects.js";
import { GraphChoice, type Shown } from "./graph-choice.js";
import { GraphCursor } from "./graph-cursor.js";
import { Drawings } from "./graph-drawings.js";
import { saveGraph } from "./graph-export.js";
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
  private isExportWanted = false;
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

  /** Saves the picture that is in sight, or else shows it first. */
  async export(): Promise<void> {
    this.isExportWanted = true;
    if (this.inSight().length === 0) await this.focus();
    await this.draw();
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

  private inSight(): GraphSurface[] {
    return [...this.surfaces].filter(({ isInSight }) => isInSight);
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
    // The file of an unfolded workflow, or one that a click in the graph opens, leaves the graph be.
    const root = this.shown()?.root;
    const isUnfolded = (file: string): boolean => this.inSight().some((it) => it.hasUnfolded(file));
    const isDrawn = uri && root !== undefined && isUnfolded(fileIn(root, uri.fsPath));
    this.choice.follow(uri, uri !== undefined && (isDrawn === true || this.cursor.wasSentTo(uri)));
    void this.draw();
  }

  private async selectAtCursor(): Promise<void> {
    const [shown, editor] = [this.shown(), this.moved];
    if (!shown || !editor || this.inSight().length === 0) return;
    const { root, workflow } = shown;
    const file = fileIn(root, editor.document.uri.fsPath);
    if (!workflow.files.includes(file)) return;
    const { line, character } = editor.selection.active;
    const cursor = { root, workflow: workflow.location.file, file, position: { line, character } };
    const nodes = await this.server.ask("mycelium/nodeAt", cursor);
    if (nodes.length > 0) this.select(nodes);
  }

  private select(nodes: NodeName[]): void {
    for (const surface of this.surfaces) surface.select(nodes);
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
      case "export":
        return saveGraph(root, await this.messageFor(shown, surface.isMap), message);
      case "showScenario": {
        const subject = { root, workflow: workflow.id, scenario: message.name };
        await vscode.commands.executeCommand("mycelium.showScenario", subject);
        return;
      }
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
    const isOwn = edge.file === this.shown()?.workflow.location.file;
    this.select([{ workflow: isOwn ? undefined : drawing?.picture.id, node: name }]);
  }

  private async send(): Promise<void> {
    // The editor hears of a new panel only once this turn ends.
    await setImmediate();
    if (!this.projects.outlines) return;
    const shown = this.shown();
    for (const surface of this.inSight()) {
      const { isMap } = surface;
      const message = shown ? await this.messageFor(shown, isMap) : NOTHING;
      if (this.panel && surface === this.panelSurface && message.type === "show") {
        this.panel.title = isMap ? MAP_TITLE : `Graph of ${message.picture.id}`;
      }
      surface.show(message);
    }
    const surface = this.panelSurface?.isInSight ? this.panelSurface : this.inSight()[0];
    if (!this.isExportWanted || !surface) return;
    this.isExportWanted = false;
    surface.askForExport();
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
      cells: cells.map(progressOf),
      scenarios: this.projects.statusOf(root)?.workflows.find((it) => it.file === file)?.scenarios,
      run: isMap ? undefined : await this.run.of(root, shown.workflow.id),
      actions: vscode.workspace.isTrusted ? [...CELL_ACTIONS] : [],
    };
  }

  dispose(): void {
    for (const subscription of this.subscriptions) subscription.dispose();
  }
}

function progressOf(cell: CellStatus): CellProgress {
  const { id, state, reason, warnings, evidence } = cell;
  const vouching = { vouching: describeVouching(cell), openPoints: evidence?.open };
  return { id, state, situation: situationOf(cell), reason, warnings, ...vouching };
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
