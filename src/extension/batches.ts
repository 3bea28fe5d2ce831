import type * as vscode from "vscode";
import { SCENARIO_CHECK } from "../journal/scenario-check.js";
import { openPointsIn } from "../status/vouching-words.js";
import { counted } from "../syntax/words.js";
import type { FailedIntegration } from "./control/messages.js";
import { notify, running } from "./notify.js";
import { cellKey, type PlacedCell, type Projects } from "./projects.js";

type Member = Pick<PlacedCell, "root" | "workflow" | "id">;

/** A launcher that is running an integration test has no cell at work, and may yet reassign one. */
const LAUNCHER_POLL_MS = 500;

/** Says once, when the last worker has ended, how the work went. Work from a shell counts too. */
export class Batches implements vscode.Disposable {
  private readonly members = new Map<string, Member>();
  /** Commands of this window that have not ended. Status does not know one that is just starting. */
  private running = 0;
  private timer: NodeJS.Timeout | undefined;
  private readonly subscription: vscode.Disposable;

  constructor(private readonly projects: Projects) {
    this.subscription = projects.onDidChange(() => void this.look());
  }

  /** Counts the cell in, and keeps the batch open until its work is over. Work that fails is left out. */
  async during<Value>(member: Member, work: Promise<Value>): Promise<Value> {
    this.running++;
    try {
      const value = await work;
      this.members.set(cellKey(member), member);
      await this.projects.refresh();
      return value;
    } finally {
      this.running--;
      void this.look();
    }
  }

  /** True until each command and terminal of this window has ended its work. */
  isRunning(): boolean {
    return this.running > 0;
  }

  private async look(): Promise<void> {
    if (this.isBusy() || this.members.size === 0) return;
    const roots = [...new Set([...this.members.values()].map(({ root }) => root))];
    const activities = await Promise.all(roots.map((root) => this.projects.activityOf(root)));
    if (activities.some((activity) => activity?.hasLauncher())) {
      clearTimeout(this.timer);
      this.timer = setTimeout(() => void this.look(), LAUNCHER_POLL_MS);
      return;
    }
    await this.projects.refresh();
    if (this.isBusy()) return;
    const ended = this.projects
      .cells()
      .filter((cell) => this.members.get(cellKey(cell))?.workflow === cell.workflow);
    this.members.clear();
    const failed = activities
      .flatMap((activity) => activity?.failedIntegrations() ?? [])
      .filter(({ workflow, top = workflow }) => ended.some((cell) => cell.workflow === top));
    if (ended.length > 0) announce(ended, failed);
  }

  /** Whoever is at work joins the batch. */
  private isBusy(): boolean {
    const working = this.projects.cells().filter(({ state }) => state === "working");
    for (const cell of working) {
      if (!this.members.has(cellKey(cell))) this.members.set(cellKey(cell), cell);
    }
    return this.isRunning() || working.length > 0;
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.subscription.dispose();
  }
}

function announce(cells: PlacedCell[], integrations: FailedIntegration[]): void {
  const held = cells.filter(({ awaitsApproval }) => awaitsApproval);
  const rest = cells.filter(({ awaitsApproval }) => !awaitsApproval);
  const passing = rest.filter(({ state }) => state === "passing");
  const others = rest.filter(({ state }) => state !== "passing");
  const toLand = integrations.length > 0 ? [] : passing.filter((cell) => cell.awaitsLanding);
  const sentences = [
    passing.length > 0 && `${subjectOf(passing, "passes", "pass")} the gate.`,
    held.length > 0 && `${subjectOf(held, "waits", "wait")} for your approval.`,
    others.length > 0 && `${subjectOf(others, "is", "are")} not built${reasonOf(others)}.`,
    ...integrations.map(({ workflow, failure }) =>
      failure.check === SCENARIO_CHECK
        ? failure.summary
        : `The integration test of ${workflow} fails.`,
    ),
  ];
  const isWell = others.length + integrations.length === 0;
  notify(isWell ? "info" : "warning", sentences.filter(Boolean).join(" "), {
    ...(toLand.length > 0 && { Land: running("mycelium.land", commonSubject(toLand)) }),
    ...(openPointsIn(cells) > 0 && {
      "Answer Open Points": running("mycelium.evidence", commonSubject(cells)),
    }),
    "Open Control Center": running("mycelium.showControlCenter"),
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
