import { join } from "node:path";
import * as vscode from "vscode";
import { closeSaved, openBriefly } from "./documents.js";
import { notify, running } from "./notify.js";
import { cellKey, distinctCells, isWaiting, type PlacedCell, type Projects } from "./projects.js";

/** Hands a cell to the person at this window, when the agent is "me". */
export class ManualWork implements vscode.Disposable {
  /** The cells that this window's user asked for, each with the attempt that they were last given. */
  private readonly given = new Map<string, number>();
  /** Cells whose worktree has been opened in this window. */
  private readonly opened = new Map<string, PlacedCell>();
  /** Those of them whose tabs are closed while the gate looks at them. */
  private readonly putAway = new Map<string, PlacedCell>();
  private current: string | undefined;
  private readonly subscription: vscode.Disposable;

  constructor(private readonly projects: Projects) {
    this.subscription = projects.onDidChange(() => this.look());
  }

  /** Files open by themselves only for a cell named here, never for work that began elsewhere. */
  expect(wanted: Pick<PlacedCell, "root" | "id">): void {
    const key = cellKey(wanted);
    const waiting = this.projects.cells().find((cell) => cellKey(cell) === key && isWaiting(cell));
    this.given.set(key, waiting?.worker?.attempt ?? 0);
    if (waiting) this.current = key;
  }

  /** The worker's two files in the first column, and the brief beside them. */
  async open(cell: PlacedCell): Promise<void> {
    const { files, worker } = cell;
    if (worker?.folder === undefined) return;
    this.opened.set(cellKey(cell), cell);
    this.putAway.delete(cellKey(cell));
    const first = { viewColumn: vscode.ViewColumn.One, preview: false };
    await openBriefly(join(worker.folder, files.test), first);
    if (worker.briefFile !== undefined) {
      await openBriefly(worker.briefFile, { viewColumn: vscode.ViewColumn.Two, preview: false });
    }
    await openBriefly(join(worker.folder, files.source), first);
  }

  private look(): void {
    this.closeFinished();
    this.openNext();
    this.reopenRefused();
  }

  /** One cell at a time: the next is opened when the person is through with the current one. */
  private openNext(): void {
    const working = distinctCells(this.projects.cells().filter(({ worker }) => worker));
    const waiting = working.filter(isWaiting);
    const paths = waiting.flatMap(editablePathsOf);
    void vscode.commands.executeCommand("setContext", "mycelium.waitingFiles", paths);
    void vscode.commands.executeCommand("setContext", "mycelium.isWaiting", waiting.length > 0);

    if (!working.some((cell) => cellKey(cell) === this.current)) this.current = undefined;
    const next = waiting.find((cell) => {
      const key = cellKey(cell);
      return key === (this.current ?? key) && attemptOf(cell) > (this.given.get(key) ?? Infinity);
    });
    if (!next) return;
    this.current = cellKey(next);
    this.given.set(this.current, attemptOf(next));
    // Opening moves the focus, so the invitation to type comes after it.
    void this.open(next).finally(() => invite(next));
  }

  /**
   * A merged cell's worktree is removed at once. TypeScript would mark a file of it that is still open,
   * and go on doing so, so the tabs close as soon as the person has handed the cell in.
   */
  private closeFinished(): void {
    for (const [cell, given] of this.nowAndThen(this.opened)) {
      const phase = cell.worker?.phase;
      if (cell.state !== "passing" && phase !== "gate" && phase !== "merging") continue;
      this.opened.delete(cellKey(cell));
      if (cell.worker) this.putAway.set(cellKey(cell), given);
      void closeSaved([...editablePathsOf(given), given.worker?.briefFile ?? []].flat());
    }
  }

  private reopenRefused(): void {
    for (const [cell, given] of this.nowAndThen(this.putAway)) {
      if (isWaiting(cell)) void this.open(cell);
      else if (cell.state === "failing" && !cell.worker) void this.open(given);
      else if (!cell.worker) this.putAway.delete(cellKey(cell));
    }
  }

  private nowAndThen(earlier: ReadonlyMap<string, PlacedCell>): [PlacedCell, PlacedCell][] {
    return this.projects.cells().flatMap((cell): [PlacedCell, PlacedCell][] => {
      const then = earlier.get(cellKey(cell));
      return then?.workflow === cell.workflow ? [[cell, then]] : [];
    });
  }

  dispose(): void {
    this.subscription.dispose();
  }
}

function attemptOf({ worker }: PlacedCell): number {
  return worker?.attempt ?? 0;
}

function editablePathsOf({ files, worker }: PlacedCell): string[] {
  const folder = worker?.folder;
  return folder === undefined ? [] : [join(folder, files.source), join(folder, files.test)];
}

function invite(cell: PlacedCell): void {
  const subject = { root: cell.root, cell: cell.id };
  const buttons = {
    "I'm Done": running("mycelium.done", subject),
    "Open in New Window": running("mycelium.openWorktree", subject),
  };
  if (attemptOf(cell) === 1) {
    notify("info", `${cell.id} is yours. Write its code and its test, then say so.`, buttons);
  } else {
    const last = `Attempt ${attemptOf(cell) - 1} at ${cell.id}`;
    notify("warning", `${last} did not pass the gate. The brief now says why.`, buttons);
  }
}
