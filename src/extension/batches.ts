import type * as vscode from "vscode";
import { notify, running } from "./notify.js";
import { cellKey, type PlacedCell, type Projects } from "./projects.js";
import { terminalOf } from "./terminal/terminals.js";
import { counted } from "./text.js";

type Member = Pick<PlacedCell, "root" | "workflow" | "id">;

/** Says once, when the last worker has ended, how the work went. Work from a shell counts too. */
export class Batches implements vscode.Disposable {
  private readonly members = new Map<string, Member>();
  /** Terminals whose command has not ended. Status does not know a worker that is just starting. */
  private running = 0;
  private readonly subscription: vscode.Disposable;

  constructor(private readonly projects: Projects) {
    this.subscription = projects.onDidChange(() => this.look());
  }

  add(member: Member, ended: Promise<void>): void {
    this.members.set(cellKey(member), member);
    this.running++;
    void ended.then(async () => {
      await this.projects.refresh();
      this.running--;
      this.look();
    });
  }

  private look(): void {
    const cells = this.projects.cells();
    const working = cells.filter(({ state }) => state === "working");
    for (const cell of working) {
      if (!this.members.has(cellKey(cell))) this.members.set(cellKey(cell), cell);
    }
    if (this.running > 0 || working.length > 0) return;
    const ended = cells.filter(
      (cell) => this.members.get(cellKey(cell))?.workflow === cell.workflow,
    );
    this.members.clear();
    if (ended.length > 0) announce(ended);
  }

  dispose(): void {
    this.subscription.dispose();
  }
}

function announce(cells: PlacedCell[]): void {
  const passing = cells.filter(({ state }) => state === "passing");
  const others = cells.filter(({ state }) => state !== "passing");
  const toLand = passing.filter(({ awaitsLanding }) => awaitsLanding);
  const terminal = others.map(({ id }) => terminalOf(id)).find(Boolean);
  const sentences = [
    passing.length > 0 && `${subjectOf(passing, "passes", "pass")} the gate.`,
    others.length > 0 && `${subjectOf(others, "is", "are")} not built${reasonOf(others)}.`,
  ];
  notify(others.length > 0 ? "warning" : "info", sentences.filter(Boolean).join(" "), {
    ...(toLand.length > 0 && { Land: running("mycelium.land", commonSubject(toLand)) }),
    ...(terminal && { "Show Terminal": () => terminal.show() }),
  });
}

function subjectOf(cells: PlacedCell[], singular: string, plural: string): string {
  const [first, second] = cells;
  return first && !second
    ? `${first.id} ${singular}`
    : `${counted(cells.length, "cell")} ${plural}`;
}

function reasonOf([first, second]: PlacedCell[]): string {
  return first && !second ? `: ${first.reason.replace(/\.$/, "")}` : "";
}

/** As much of a subject as these cells share. */
function commonSubject([first, ...rest]: PlacedCell[]): Partial<Member> {
  if (!first || rest.some(({ root }) => root !== first.root)) return {};
  const { root, workflow } = first;
  return rest.every((cell) => cell.workflow === workflow) ? { root, workflow } : { root };
}
