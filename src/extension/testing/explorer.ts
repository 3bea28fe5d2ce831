import { join } from "node:path";
import * as vscode from "vscode";
import { MOST_DECORATED_CELLS } from "../../lsp/protocol.js";
import type { Editor } from "../actions/action.js";
import type { Row } from "../views/row.js";
import { rowsOf } from "../views/tree-rows.js";

/** Lists workflows and cells in the Test Explorer, each at its place in the manifest. */
export class TestExplorer implements vscode.Disposable {
  readonly controller = vscode.tests.createTestController("mycelium", "Mycelium");
  private readonly rows = new WeakMap<vscode.TestItem, Row>();
  private readonly subscription: vscode.Disposable;

  constructor(private readonly editor: Editor) {
    const { projects } = editor;
    this.controller.createRunProfile("Test", vscode.TestRunProfileKind.Run, this.run, true);
    this.controller.refreshHandler = () => projects.search();
    this.subscription = projects.onDidChange(() => {
      this.match(this.controller.items, rowsOf(projects));
    });
  }

  private readonly run = async (
    request: vscode.TestRunRequest,
    token: vscode.CancellationToken,
  ): Promise<void> => {
    const { runTests } = await import("./run.js");
    const rowOf = (item: vscode.TestItem): Row | undefined => this.rows.get(item);
    await runTests({ editor: this.editor, controller: this.controller, rowOf }, request, token);
  };

  /** Items are kept where they can be, since a run that is under way holds them. */
  private match(items: vscode.TestItemCollection, all: Row[]): void {
    const rows = all.filter(({ traits }) => traits.length > 0);
    const ids = new Set(rows.map(({ id }) => id));
    for (const [id] of [...items]) if (!ids.has(id)) items.delete(id);
    for (const [index, row] of rows.entries()) {
      const { id, label, root, location } = row;
      const uri = location && vscode.Uri.file(join(root, location.file));
      let item = items.get(id);
      if (!item || item.uri?.path !== uri?.path) {
        item = this.controller.createTestItem(id, label, uri);
        items.add(item);
      }
      item.label = label;
      item.sortText = String(index).padStart(6, "0");
      const start = rows.length > MOST_DECORATED_CELLS ? undefined : location?.range.start;
      item.range = start && new vscode.Range(start.line, 0, start.line, 0);
      this.rows.set(item, row);
      this.match(item.children, row.children ?? []);
    }
  }

  dispose(): void {
    this.subscription.dispose();
    this.controller.dispose();
  }
}
