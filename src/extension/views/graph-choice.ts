import * as vscode from "vscode";
import type { WorkflowOutline } from "../../lsp/protocol.js";
import { fileIn } from "../../system/file-names.js";
import type { Projects } from "../projects.js";

const CHOSEN = "graph.chosen";

export interface Shown {
  root: string;
  workflow: WorkflowOutline;
}

/** Which workflow the graph shows: the one that was last opened or picked, also before a reload. */
export class GraphChoice {
  /** A file that came to the front, and that no known workflow is made from so far. */
  unmatched = vscode.window.activeTextEditor?.document.uri;

  constructor(
    private readonly projects: Projects,
    private readonly memory: vscode.Memento,
  ) {}

  shown(): Shown | undefined {
    const all = this.workflows();
    return all.find((one) => keyOf(one) === this.memory.get(CHOSEN)) ?? all[0];
  }

  /** False where there is no workflow of this id. */
  choose(root: string, id: string | undefined): boolean {
    const workflow = this.projects.outlineOf(root)?.workflows.find((it) => it.id === id);
    if (workflow) this.keep({ root, workflow });
    return workflow !== undefined;
  }

  /**
   * A workflow's own file shows that workflow, unless `keepsUser`. Any other file keeps the workflow
   * that is shown, if that uses it.
   */
  follow(uri: vscode.Uri | undefined, keepsUser: boolean): void {
    this.unmatched = uri;
    if (uri?.scheme !== "file") return;
    const users = [this.shown() ?? [], this.workflows()]
      .flat()
      .filter(({ root, workflow }) => workflow.files.includes(fileIn(root, uri.fsPath)));
    const owner = users.find(({ root, workflow }) => {
      return workflow.location.file === fileIn(root, uri.fsPath);
    });
    const next = keepsUser ? users[0] : (owner ?? users[0]);
    if (next) this.keep(next);
  }

  private keep(shown: Shown): void {
    this.unmatched = undefined;
    void this.memory.update(CHOSEN, keyOf(shown));
  }

  private workflows(): Shown[] {
    return (this.projects.outlines ?? []).flatMap(({ root, workflows }) =>
      workflows.map((workflow) => ({ root, workflow })),
    );
  }
}

function keyOf({ root, workflow }: Shown): string {
  return JSON.stringify([root, workflow.location.file]);
}
