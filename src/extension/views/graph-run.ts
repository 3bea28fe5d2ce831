import { unwatchFile, watchFile } from "node:fs";
import { join } from "node:path";
import type * as vscode from "vscode";
import { identifyRun, type Run } from "../../graph/visits.js";
import { HISTORY_FOLDER, SUMMARIES_FOLDER } from "../../system/file-names.js";

const POLL_MS = 500;

/** The run to lay over the graph: the workflow's latest, wherever it was started. */
export class GraphRun implements vscode.Disposable {
  private watched: string | undefined;
  /** It holds until the history changes, or another workflow is drawn. */
  private current: { readonly key: string; readonly run: Promise<Run | undefined> } | undefined;

  constructor(
    /** Holds, for each workflow, the run that the user has put away. */
    private readonly memory: vscode.Memento,
    private readonly onChange: () => void,
  ) {}

  async of(root: string, workflow: string): Promise<Run | undefined> {
    const key = keyOf(root, workflow);
    this.watch(root);
    if (key !== this.current?.key) this.current = { key, run: latestRun(root, workflow) };
    const run = await this.current.run;
    return run && identifyRun(run) !== this.memory.get(key) ? run : undefined;
  }

  /** Shows this one in place of the latest. */
  async pick(root: string, workflow: string, run: Run): Promise<void> {
    const key = keyOf(root, workflow);
    this.watch(root);
    this.current = { key, run: Promise.resolve(run) };
    await this.memory.update(key, undefined);
  }

  async hide(): Promise<void> {
    const { current } = this;
    const run = await current?.run;
    if (current && run) await this.memory.update(current.key, identifyRun(run));
  }

  private readonly onHistory = (): void => {
    this.current = undefined;
    this.onChange();
  };

  /** By polling, since the editor's watcher can miss the first file of a new folder. */
  private watch(root: string | undefined): void {
    const folder = root && join(root, HISTORY_FOLDER, SUMMARIES_FOLDER);
    if (folder === this.watched) return;
    if (this.watched) unwatchFile(this.watched, this.onHistory);
    if (folder) watchFile(folder, { interval: POLL_MS }, this.onHistory);
    this.watched = folder;
  }

  dispose(): void {
    this.watch(undefined);
  }
}

function keyOf(root: string, workflow: string): string {
  return JSON.stringify(["hiddenRun", root, workflow]);
}

/** A history that cannot be read is no reason to draw no graph. `mycelium history` says what is wrong. */
async function latestRun(root: string, workflow: string): Promise<Run | undefined> {
  const { latestDrawnRun } = await import("../../run/drawn-run.js");
  try {
    return latestDrawnRun(root, workflow);
  } catch {
    return undefined;
  }
}
