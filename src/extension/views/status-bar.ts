import * as vscode from "vscode";
import { adviceOn } from "../../status/advice.js";
import { notableCounts, situationOf } from "../../status/situation.js";
import { counted } from "../../syntax/words.js";
import { lasting } from "../lasting-command.js";
import { distinctCells, isWaiting, type Projects } from "../projects.js";
import { asLabel } from "../text.js";
import { nextActionOn } from "./next-action.js";

/** Progress at a glance, and a button for what to do next, which may be to hand in a cell. */
export class StatusBar implements vscode.Disposable {
  readonly progress = itemNamed("progress", "Mycelium Progress", 1);
  readonly next = itemNamed("next", "Mycelium: Next Action", 0.5);
  private readonly done = itemNamed("done", "Mycelium: Hand In a Cell", 0);
  private readonly subscription: vscode.Disposable;

  constructor(private readonly projects: Projects) {
    this.progress.command = "workbench.view.extension.mycelium";
    this.done.command = "mycelium.done";
    this.done.tooltip = "Save your work and hand it to the gate.";
    this.done.backgroundColor = new vscode.ThemeColor("statusBarItem.warningBackground");
    this.subscription = projects.onDidChange(() => {
      setText(this.progress, this.progressText());
      this.progress.tooltip = this.advice();
      setText(this.done, this.doneText());
      this.offerNext();
    });
  }

  /** Of the first project that has one. */
  private offerNext(): void {
    const { projects, next } = this;
    const outlines = projects.outlines ?? [];
    const [action] = outlines.flatMap(({ root }) => {
      const status = projects.statusOf(root);
      const action = status && nextActionOn(status, projects.designOf(root));
      return action ? { ...action, root } : [];
    });
    if (!action) {
      setText(next, undefined);
      return;
    }
    const { text, why, command, subject, root } = action;
    next.tooltip = why;
    const args = [{ ...subject, root }];
    next.command = lasting({ title: text, command: `mycelium.${command}`, arguments: args });
    setText(next, outlines.length > 1 ? `${text} (${asLabel(projects.nameOf(root))})` : text);
  }

  private progressText(): string | undefined {
    const outlines = this.projects.outlines ?? [];
    if (outlines.length === 0) return undefined;
    if (!vscode.workspace.isTrusted) return "$(shield) Mycelium";
    const statuses = outlines.flatMap(({ root }) => this.projects.statusOf(root) ?? []);
    if (statuses.length === 0) return "$(type-hierarchy-sub) Mycelium";

    const totals = statuses.map(({ totals }) => totals);
    const sum = (kind: "passing" | "cells"): number =>
      totals.reduce((total, counts) => total + counts[kind], 0);
    const toLand = distinctCells(this.projects.cells()).filter((cell) => cell.awaitsLanding);
    const toReview = distinctCells(this.projects.cells().filter((cell) => cell.awaitsApproval));
    const waiting = this.projects.messages().filter(({ kind }) => kind !== "note").length;
    const parts = [
      `${sum("passing")}/${counted(sum("cells"), "cell")}`,
      ...notableCounts(totals),
      waiting > 0 && `${waiting} to answer`,
      toReview.length > 0 && `${toReview.length} to review`,
      toLand.length > 0 && `${toLand.length} to land`,
    ];
    const isBusy = this.projects.cells().some((cell) => situationOf(cell) === "working");
    const icon = isBusy ? "loading~spin" : "type-hierarchy-sub";
    return `$(${icon}) ${parts.filter(Boolean).join(", ")}`;
  }

  /** What bare `mycelium` would advise in each project. As a plain string, it stays text. */
  private advice(): string {
    const outlines = this.projects.outlines ?? [];
    const lines = outlines.flatMap(({ root }) => {
      const status = this.projects.statusOf(root);
      const where = outlines.length > 1 ? ` in ${this.projects.nameOf(root)}` : "";
      return (status ? adviceOn(status) : []).map(
        ({ command, why }) => `Next${where}: ${command} (${why})`,
      );
    });
    return [...lines, "Click to open the Mycelium sidebar."].join("\n");
  }

  private doneText(): string | undefined {
    const [first, ...others] = distinctCells(this.projects.cells().filter(isWaiting));
    if (!first) return undefined;
    return `$(check) Done with ${others.length > 0 ? "a cell" : asLabel(first.id)}?`;
  }

  dispose(): void {
    for (const each of [this.subscription, this.progress, this.next, this.done]) each.dispose();
  }
}

function itemNamed(id: string, name: string, priority: number): vscode.StatusBarItem {
  const item = vscode.window.createStatusBarItem(id, vscode.StatusBarAlignment.Left, priority);
  item.name = name;
  return item;
}

/** A redraw between the press and the release of a button would swallow the click. */
function setText(item: vscode.StatusBarItem, text: string | undefined): void {
  if (item.text === (text ?? "")) return;
  item.text = text ?? "";
  if (text === undefined) item.hide();
  else item.show();
}
