import { join } from "node:path";
import * as vscode from "vscode";
import { situationOf, SITUATIONS } from "../../status/situation.js";
import { Outline } from "../../syntax/prose/outline.js";
import { counted } from "../../syntax/words.js";
import { lasting } from "../lasting-command.js";
import type { Projects } from "../projects.js";
import { asLabel } from "../text.js";

const MOST_CELLS = 6;

interface Heading {
  readonly range: vscode.Range;
  readonly root: string;
  readonly cells: readonly string[];
}

/** In a specification's own tab: over each heading, the cells that cover it, or that none does. */
export class CoverageView implements vscode.CodeLensProvider, vscode.Disposable {
  readonly onDidChangeCodeLenses: vscode.Event<void>;
  private readonly uncovered = vscode.window.createTextEditorDecorationType({
    isWholeLine: true,
    backgroundColor: new vscode.ThemeColor("editor.rangeHighlightBackground"),
    overviewRulerColor: new vscode.ThemeColor("editorOverviewRuler.warningForeground"),
    overviewRulerLane: vscode.OverviewRulerLane.Right,
  });
  private readonly subscriptions: { dispose(): unknown }[];

  constructor(private readonly projects: Projects) {
    this.onDidChangeCodeLenses = projects.onDidChange;
    const mark = (): void => this.markUncovered();
    this.subscriptions = [
      this.uncovered,
      vscode.languages.registerCodeLensProvider({ scheme: "file" }, this),
      projects.onDidChange(mark),
      vscode.window.onDidChangeVisibleTextEditors(mark),
    ];
  }

  provideCodeLenses(document: vscode.TextDocument): vscode.CodeLens[] {
    const headings = this.headingsIn(document);
    if (headings.length === 0) return [];
    const statuses = this.projects.cells();
    return headings.flatMap(({ range, root, cells }) => {
      const note = (title: string): vscode.CodeLens =>
        new vscode.CodeLens(range, { title, command: "" });
      if (cells.length === 0) return note("$(warning)\u00a0No cell covers this");
      const lenses = cells.slice(0, MOST_CELLS).map((cell) => {
        const status = statuses.find((one) => one.root === root && one.id === cell);
        // A prompt cell has neither a state nor code.
        if (!status) return note(asLabel(cell));
        const reason = status.state === "pending" ? `: ${status.reason}` : "";
        const command = lasting({
          title: `$(${SITUATIONS[situationOf(status)].icon})\u00a0${asLabel(cell + reason)}`,
          tooltip: status.reason,
          command: "mycelium.openCode",
          arguments: [{ root, cell }],
        });
        return new vscode.CodeLens(range, command);
      });
      const more = cells.length - lenses.length;
      return more > 0 ? [...lenses, note(counted(more, "more cell"))] : lenses;
    });
  }

  private markUncovered(): void {
    for (const editor of vscode.window.visibleTextEditors) {
      const open = this.headingsIn(editor.document).filter(({ cells }) => cells.length === 0);
      editor.setDecorations(
        this.uncovered,
        open.map(({ range }) => range),
      );
    }
  }

  /** Found in the text as it is being typed, since the status knows only the saved lines. */
  private headingsIn(document: vscode.TextDocument): Heading[] {
    return (this.projects.outlines ?? []).flatMap(({ root }) => {
      const spec = this.projects.statusOf(root)?.specs?.find(({ file }) => {
        return vscode.Uri.file(join(root, file)).toString() === document.uri.toString();
      });
      if (!spec) return [];
      const { sections } = new Outline(document.getText());
      const lines = new Map(sections.map(({ anchor, line }) => [`${spec.file}#${anchor}`, line]));
      return spec.sections.flatMap(({ citation, cells }) => {
        const line = citation === spec.file ? 0 : lines.get(citation);
        return line === undefined ? [] : { range: document.lineAt(line).range, root, cells };
      });
    });
  }

  dispose(): void {
    for (const subscription of this.subscriptions) subscription.dispose();
  }
}
