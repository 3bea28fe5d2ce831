import * as vscode from "vscode";
import type { Projects } from "../projects.js";
import { type Row, rowsOf } from "./tree-rows.js";

const RESTRICTED =
  "Restricted Mode: checks and the graph work. Trust this workspace to see progress and build cells.";

/** The editor fetches a level at a time, and a refresh in between can leave a row with no children. */
const QUIET_MS = 400;
const LONGEST_DELAY_MS = 1200;

/** The sidebar's list of workflows and cells. */
export class Tree implements vscode.TreeDataProvider<Row>, vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChangeTreeData = this.changed.event;
  private readonly view = vscode.window.createTreeView("mycelium.workflows", {
    treeDataProvider: this,
  });
  private readonly subscription: vscode.Disposable;
  private rows: Row[] = [];
  private askedAt = -Infinity;
  private dueBy?: number;
  private postponed?: NodeJS.Timeout;

  constructor(private readonly projects: Projects) {
    this.subscription = projects.onDidChange(() => this.update());
  }

  getChildren(row?: Row): Row[] {
    this.askedAt = performance.now();
    return row ? (row.children ?? []) : this.rows;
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
      accessibilityInformation: { label: `${label}, ${description}` },
      command: row.location && { command: "mycelium.reveal", title: "Reveal", arguments: [row] },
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

  private show(rows: Row[]): void {
    clearTimeout(this.postponed);
    const dueBy = this.dueBy ?? performance.now() + LONGEST_DELAY_MS;
    this.dueBy = undefined;
    if (JSON.stringify(rows) === JSON.stringify(this.rows)) return;
    const wait = Math.min(this.askedAt + QUIET_MS, dueBy) - performance.now();
    if (wait > 0) {
      this.dueBy = dueBy;
      this.postponed = setTimeout(() => this.show(rows), wait);
      return;
    }
    this.rows = rows;
    this.askedAt = performance.now();
    this.changed.fire();
  }

  private message(): string | undefined {
    if (!vscode.workspace.isTrusted) return RESTRICTED;
    const hasFaultRow = this.projects.outlines?.some(({ fault }) => fault);
    return hasFaultRow ? undefined : this.projects.statusFaults()[0];
  }

  dispose(): void {
    clearTimeout(this.postponed);
    this.subscription.dispose();
    this.view.dispose();
  }
}
