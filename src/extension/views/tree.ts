import * as vscode from "vscode";
import { reveal } from "../documents.js";
import { lasting } from "../lasting-command.js";
import type { Projects } from "../projects.js";
import type { GraphView } from "./graph.js";
import type { Row } from "./row.js";
import { rowsOf } from "./tree-rows.js";
import { updateRows } from "./tree-update.js";

const RESTRICTED =
  "Restricted Mode: checks and the graph work. Trust this workspace to see progress and build cells.";

const REVEAL = "mycelium.reveal";
/** A busy window may still be drawing at the first look, and so go wrong after it. */
const SETTLE_MS = [500, 5000];

/** The sidebar's list of workflows and cells. */
export class Tree implements vscode.TreeDataProvider<Row>, vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<Row[] | undefined>();
  readonly onDidChangeTreeData = this.changed.event;
  private readonly view = vscode.window.createTreeView("mycelium.workflows", {
    treeDataProvider: this,
    showCollapseAll: true,
  });
  private readonly subscriptions: vscode.Disposable[];
  private readonly rows: Row[] = [];
  private looksLeft: number[] = [];
  private secondLook: NodeJS.Timeout | undefined;

  constructor(
    private readonly projects: Projects,
    private readonly graph: GraphView,
  ) {
    this.subscriptions = [
      projects.onDidChange(() => this.update()),
      vscode.commands.registerCommand(REVEAL, (id: string) => this.reveal(id)),
    ];
  }

  /** By its id, since its place moves with every line that is typed. */
  private async reveal(id: string): Promise<void> {
    const within = (rows: Row[]): Row[] =>
      rows.flatMap((row) => [row, ...within(row.children ?? [])]);
    const row = within(this.rows).find((it) => it.id === id);
    if (!row?.location) return;
    await reveal(row.root, row.location, true);
    this.graph.choose(row.root, row.workflow);
  }

  getChildren(row?: Row): Row[] {
    if (!row) this.looksLeft = [...SETTLE_MS];
    if (!row || this.secondLook) this.lookAgainOnceSettled();
    return row ? (row.children ?? []) : this.rows;
  }

  /**
   * VS Code 1.114 asks for siblings' children in one batch. When it walks rows that it has cached,
   * as it may on first showing the view, it can give one of them an answer from the next level's
   * batch. Naming the top rows once more has it fetch everything below them afresh.
   */
  private lookAgainOnceSettled(): void {
    clearTimeout(this.secondLook);
    this.secondLook = setTimeout(() => {
      this.secondLook = undefined;
      const isDeep = this.rows.some((row) =>
        row.children?.some(({ children }) => children?.length),
      );
      if (isDeep) this.changed.fire([...this.rows]);
      this.looksLeft.shift();
      if (isDeep && this.looksLeft.length > 0) this.lookAgainOnceSettled();
    }, this.looksLeft[0]);
  }

  getTreeItem(row: Row): vscode.TreeItem {
    const { Expanded, None } = vscode.TreeItemCollapsibleState;
    const { id, label, description, tooltip, icon } = row;
    const color = icon.color === undefined ? undefined : new vscode.ThemeColor(icon.color);
    const item = new vscode.TreeItem(label, row.children?.length ? Expanded : None);
    return Object.assign(item, {
      id,
      description,
      tooltip,
      iconPath: new vscode.ThemeIcon(icon.id, color),
      contextValue: row.traits.join(" "),
      accessibilityInformation: { label: `${label}, ${row.spoken ?? description}` },
      command: row.location && lasting({ command: REVEAL, title: "Reveal", arguments: [id] }),
    });
  }

  private update(): void {
    const rows = rowsOf(this.projects);
    const isEmpty = this.projects.outlines !== undefined && rows.length === 0;
    void vscode.commands.executeCommand("setContext", "mycelium.isEmpty", isEmpty);
    void vscode.commands.executeCommand("setContext", "mycelium.hasProject", rows.length > 0);
    // The walkthrough ticks its steps off by these.
    const cells = this.projects.cells();
    const hasPassing = cells.some(({ state }) => state === "passing");
    const hasWorker = hasPassing || cells.some(({ worker }) => worker);
    void vscode.commands.executeCommand("setContext", "mycelium.hasPassing", hasPassing);
    void vscode.commands.executeCommand("setContext", "mycelium.hasWorker", hasWorker);
    this.view.message = rows.length > 0 ? this.message() : undefined;
    this.show(rows);
  }

  /**
   * The editor fetches a level at a time, and forgets every row when all is refreshed: it then asks
   * for the children of rows that it no longer knows. So only the rows that changed are named.
   */
  private show(rows: Row[]): void {
    const { isRearranged, changed } = updateRows(this.rows, rows);
    if (isRearranged) this.changed.fire(undefined);
    else if (changed.length > 0) this.changed.fire(changed);
  }

  private message(): string | undefined {
    if (!vscode.workspace.isTrusted) return RESTRICTED;
    const hasFaultRow = this.projects.outlines?.some(({ fault }) => fault);
    return hasFaultRow ? undefined : this.projects.statusFaults()[0];
  }

  dispose(): void {
    clearTimeout(this.secondLook);
    for (const each of [...this.subscriptions, this.view]) each.dispose();
  }
}
