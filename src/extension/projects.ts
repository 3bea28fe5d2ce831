import { basename, dirname } from "node:path";
import * as vscode from "vscode";
import type { ProjectOutline } from "../lsp/protocol.js";
import type { CellStatus, Status } from "../status/status-shape.js";
import type { Activity } from "./control/activity.js";
import type { LanguageServer } from "./language-server.js";
import { oneAtATime } from "./one-at-a-time.js";
import { StatusWatch } from "./status-watch.js";
import type { OpenDesign } from "./views/next-action.js";

/** A cell's status, with the project and the workflow in which it has that status. */
export interface PlacedCell extends CellStatus {
  root: string;
  workflow: string;
}

export type PlacedMessage = NonNullable<Status["inbox"]>[number] & { root: string };

/** What is known of the workspace's projects. Every view is drawn from this. */
export class Projects implements vscode.Disposable {
  /** Undefined until the server has first answered. */
  outlines: ProjectOutline[] | undefined;
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  private readonly watches = new Map<string, StatusWatch>();
  private readonly subscriptions: vscode.Disposable[];
  private readonly readOutlines = oneAtATime(async () => {
    try {
      this.outlines = await this.server.ask("mycelium/outline", {});
    } catch (error) {
      this.log.error("The language server does not answer.", error);
    }
    this.matchWatches();
    this.changed.fire();
  });

  constructor(
    private readonly server: LanguageServer,
    private readonly log: vscode.LogOutputChannel,
  ) {
    this.subscriptions = [
      server.onDidChange(this.readOutlines),
      vscode.workspace.onDidGrantWorkspaceTrust(this.readOutlines),
    ];
    void this.readOutlines();
  }

  /** Once this is settled, all that happened before the call is known. */
  async refresh(): Promise<void> {
    await this.readOutlines();
    await Promise.all([...this.watches.values()].map((watch) => watch.refresh()));
  }

  /** Reads everything afresh, without waiting for the editor to report changed files. */
  async search(): Promise<void> {
    await this.server.ask("mycelium/search", {});
    await this.refresh();
  }

  outlineOf(root: string): ProjectOutline | undefined {
    return this.outlines?.find((outline) => outline.root === root);
  }

  statusOf(root: string): Status | undefined {
    return this.watches.get(root)?.status;
  }

  designOf(root: string): OpenDesign | undefined {
    return this.watches.get(root)?.design;
  }

  async activityOf(root: string): Promise<Activity | undefined> {
    return this.watches.get(root)?.activity();
  }

  /** The project's folder, with as much of its path as tells it from the others. */
  nameOf(root: string): string {
    const name = basename(root);
    const isShared = this.outlines?.some((it) => it.root !== root && basename(it.root) === name);
    return isShared ? `${basename(dirname(root))}/${name}` : name;
  }

  /** A cell's id, and its project's name where another project has a cell of that id. */
  labelOf({ root, id }: Pick<PlacedCell, "root" | "id">): string {
    const isShared = this.cells().some((cell) => cell.id === id && cell.root !== root);
    return isShared ? `${id} (${this.nameOf(root)})` : id;
  }

  /** By the workflow's file, since its id may be the very thing that is being typed. */
  cellsIn(root: string, file: string): CellStatus[] {
    return this.statusOf(root)?.workflows.find((workflow) => workflow.file === file)?.cells ?? [];
  }

  /** A cell that several workflows use is listed for each, and first for those at the top. */
  cells(): PlacedCell[] {
    return [...this.watches].flatMap(([root, { status }]) =>
      (status?.workflows ?? [])
        .toSorted((one, other) => Number(one.isPart ?? 0) - Number(other.isPart ?? 0))
        .flatMap(({ id: workflow, cells }) => cells.map((cell) => ({ ...cell, root, workflow }))),
    );
  }

  /** What is open in every project's inbox. */
  messages(): PlacedMessage[] {
    return [...this.watches].flatMap(([root, { status }]) =>
      (status?.inbox ?? []).map((message) => ({ ...message, root })),
    );
  }

  statusFaults(): string[] {
    return [...this.watches.values()].flatMap(({ fault }) => fault ?? []);
  }

  /** Whether the project's commands read this file. */
  dependsOn(root: string, path: string): boolean {
    return this.watches.get(root)?.dependsOn(path) ?? false;
  }

  /** Status runs git, and git runs what a repository's settings name: not without trust. */
  private matchWatches(): void {
    const roots = vscode.workspace.isTrusted ? (this.outlines ?? []).map(({ root }) => root) : [];
    for (const [root, watch] of this.watches) {
      if (roots.includes(root)) continue;
      watch.dispose();
      this.watches.delete(root);
    }
    for (const root of roots.filter((root) => !this.watches.has(root))) {
      this.watches.set(root, new StatusWatch(root, this.server, () => this.changed.fire()));
    }
  }

  dispose(): void {
    for (const each of [...this.subscriptions, ...this.watches.values()]) each.dispose();
  }
}

export function cellKey({ root, id }: Pick<PlacedCell, "root" | "id">): string {
  return JSON.stringify([root, id]);
}

/** The first entry for each cell, however many workflows use it. */
export function distinctCells(cells: PlacedCell[]): PlacedCell[] {
  const firsts = new Map<string, PlacedCell>();
  for (const cell of cells) if (!firsts.has(cellKey(cell))) firsts.set(cellKey(cell), cell);
  return [...firsts.values()];
}

/** Whether a person has the cell, and the gate waits for their word. */
export function isWaiting({ worker }: CellStatus): boolean {
  return worker?.phase === "waiting";
}
