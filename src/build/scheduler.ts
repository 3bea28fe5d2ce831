import type { IntegrationReport } from "../gate/verdict.js";
import type { Workflow } from "../manifest/workflow.js";
import type { BuildContext } from "../project/build-context.js";
import type { ProjectCell } from "../project/cells.js";
import { buildCell } from "./build.js";
import { integrate, type Reassignment } from "./integrate.js";
import type { LaunchSettings } from "./launch-settings.js";
import type { CellReport } from "./report-shape.js";
import type { BuildTarget } from "./target.js";

export interface SchedulerSettings {
  /** Undefined where no worker is to start. */
  readonly first?: LaunchSettings;
  /** For a cell that an integration test blames, which may not have been launched. */
  forBlamed(cell: ProjectCell): LaunchSettings | undefined;
  /** How often a blamed cell may go back to a worker. */
  readonly rounds: number;
}

/** Sends the cells of one launch to workers, for all of its conductors, and keeps their reports. */
export class CellScheduler {
  /** By the cell's id: the end of the last thing that was asked for it. */
  private readonly turns = new Map<string, Promise<unknown>>();
  private readonly built = new Map<string, CellReport[]>();
  private readonly integrated = new Map<string, IntegrationReport>();

  constructor(
    private readonly context: BuildContext,
    private readonly settings: SchedulerSettings,
  ) {}

  /** A shared cell is built for the first conductor that asks, and the others take it from there. */
  build(target: BuildTarget, cell: ProjectCell): Promise<void> {
    const { first } = this.settings;
    return this.inTurn(cell, async () => {
      const earlier = this.reportsOn(cell.id);
      if (earlier.some(({ state }) => state !== "passing")) return;
      const launch = first && earlier.length > 0 ? { ...first, change: undefined } : first;
      this.keep(await buildCell(this.context, target, cell, launch));
    });
  }

  /** True where the blamed cell passes again. */
  rebuild(target: BuildTarget, cell: ProjectCell): Promise<boolean> {
    return this.inTurn(cell, async () => {
      const report = await buildCell(this.context, target, cell, this.settings.forBlamed(cell));
      this.keep(report);
      return report.state === "passing";
    });
  }

  /** Takes back the report that a cell passes, if it no longer does. No worker is started. */
  async recheck(target: BuildTarget, cell: ProjectCell): Promise<void> {
    if (this.reportsOn(cell.id).some(({ state }) => state !== "passing")) return;
    const report = await buildCell(this.context, target, cell, undefined);
    if (report.state !== "pending") return;
    this.keep({
      ...report,
      state: "failing",
      message: "It passed, and was changed afterwards: now it fails.",
    });
  }

  /** Runs those of these workflows' integration tests that are due. Gives the first that fails. */
  async integrate(
    target: BuildTarget,
    workflows: readonly Workflow[],
    rebuild: Reassignment["rebuild"],
  ): Promise<IntegrationReport | undefined> {
    const { rounds } = this.settings;
    for (const workflow of workflows) {
      const report = await integrate(this.context, workflow, target, { rounds, rebuild });
      if (!report) continue;
      this.integrated.set(`${target.name} ${workflow.id}`, report);
      if (!report.passed) return report;
    }
    return undefined;
  }

  hasFailed(cell: string): boolean {
    return this.reportsOn(cell).some(({ state }) => state === "failing");
  }

  /** One for each cell and workflow that was launched, with these cells first. */
  cellReports(order: readonly string[]): CellReport[] {
    return [...new Set([...order, ...this.built.keys()])].flatMap((id) => this.reportsOn(id));
  }

  integrationReports(): IntegrationReport[] {
    return [...this.integrated.values()];
  }

  private reportsOn(cell: string): CellReport[] {
    return this.built.get(cell) ?? [];
  }

  private keep(report: CellReport): void {
    const reports = this.reportsOn(report.id);
    const earlier = reports.find(({ workflow }) => workflow === report.workflow);
    this.built.set(report.id, reports);
    if (!earlier) reports.push(report);
    else if (report.attempts > 0 || report.state !== earlier.state) {
      const attempts = earlier.attempts + report.attempts;
      const usage = [...(earlier.usage ?? []), ...(report.usage ?? [])];
      reports[reports.indexOf(earlier)] = { ...report, attempts, usage };
    }
  }

  /** Otherwise the second conductor would find the cell claimed, as if by another launcher. */
  private inTurn<T>({ id }: ProjectCell, work: () => Promise<T>): Promise<T> {
    const turn = (this.turns.get(id) ?? Promise.resolve()).then(work, work);
    this.turns.set(id, turn);
    return turn;
  }
}
