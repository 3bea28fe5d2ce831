import type { IntegrationReport } from "../gate/verdict.js";
import type { ScenarioReport } from "../journal/scenarios.js";
import type { Workflow } from "../manifest/workflow.js";
import type { BuildContext } from "../project/build-context.js";
import type { ProjectCell } from "../project/cells.js";
import { cellsIn, verificationAt, verificationsAt, verifyUsersAt } from "./assess.js";
import { afterAnother, buildCell, isWithAnother, WITH_ANOTHER } from "./build.js";
import { integrate, type HandOver, type Reassignment, type WholeTrial } from "./integrate.js";
import type { LaunchSettings } from "./launch-settings.js";
import type { CellReport } from "./report-shape.js";
import type { BuildTarget } from "./target.js";

export interface SchedulerSettings {
  /** Undefined where no worker is to start. */
  readonly first?: LaunchSettings;
  /** For a cell that an integration test blames, which may not have been launched. */
  forBlamed(cell: ProjectCell): LaunchSettings | undefined;
  /** The ids of the cells that were launched. */
  readonly launched: readonly string[];
  /** How often a blamed cell may go back to a worker. */
  readonly rounds: number;
  readonly handOver?: HandOver;
}

/** Sends the cells of one launch to workers, for all of its conductors, and keeps their reports. */
export class CellScheduler {
  /** By the cell's id: the end of the last thing that was asked for it. */
  private readonly turns = new Map<string, Promise<unknown>>();
  private readonly built = new Map<string, CellReport[]>();
  /** By the cell's id: its build at a target, which gives what keeps its users from starting. */
  private readonly builds = new Map<BuildTarget, Map<string, Promise<string | undefined>>>();
  private readonly leftToOthers: { target: BuildTarget; cell: ProjectCell; report: CellReport }[] =
    [];
  private readonly integrated = new Map<string, IntegrationReport>();
  /** The latest of each. A chain is run for every workflow in it. */
  private readonly played = new Map<string, ScenarioReport>();

  constructor(
    private readonly context: BuildContext,
    private readonly settings: SchedulerSettings,
  ) {}

  /** Builds the cell once its helpers pass at the target. Gives what keeps its own users waiting. */
  build(target: BuildTarget, cell: ProjectCell): Promise<string | undefined> {
    const builds = this.builds.get(target) ?? new Map<string, Promise<string | undefined>>();
    const build = builds.get(cell.id) ?? this.buildAfterHelpers(target, cell);
    this.builds.set(target, builds.set(cell.id, build));
    return build;
  }

  private async buildAfterHelpers(
    target: BuildTarget,
    cell: ProjectCell,
  ): Promise<string | undefined> {
    const waits = await Promise.all(cell.helpers.map((helper) => this.build(target, helper)));
    const message = waits.find(Boolean);
    if (message !== undefined) {
      const place = { workflow: target.lineage[0], branch: target.branchOf(cell.id) };
      if (this.settings.launched.includes(cell.id)) {
        const report = { id: cell.id, ...place, state: "pending", message, attempts: 0 } as const;
        this.keep(report);
        if (message.endsWith(WITH_ANOTHER)) this.leftToOthers.push({ target, cell, report });
      }
      return message;
    }
    const report = await this.inTurn(cell, () => this.buildOnce(target, cell));
    if (!cell.isHelper || report.state === "passing") return undefined;
    // Another launcher holds a cell for a moment even to find that it passes.
    const isThere =
      report.state === "working" &&
      (await verificationAt(this.context, await target.tip(), cell)).kind === "passing";
    const [why = ""] = report.message.split("\n");
    return isThere ? undefined : `It waits for the helper ${cell.id}. ${why}`;
  }

  /** A shared cell is built for the first conductor that asks, and the others take it from there. */
  private async buildOnce(target: BuildTarget, cell: ProjectCell): Promise<CellReport> {
    const { first, launched } = this.settings;
    // A helper that was not launched is only looked at.
    if (!launched.includes(cell.id)) return buildCell(this.context, target, cell, undefined);
    const earlier = this.reportsOn(cell.id);
    const unfinished = earlier.find(({ state }) => state !== "passing");
    if (unfinished) return unfinished;
    const launch = first && earlier.length > 0 ? { ...first, change: undefined } : first;
    const report = await buildCell(this.context, target, cell, launch);
    this.keep(report);
    if (report.state === "working") this.leftToOthers.push({ target, cell, report });
    return report;
  }

  /** Brings the reports on cells that another launcher held up to date, since it may be done by now. */
  async catchUpOnOthers(): Promise<void> {
    const { context, leftToOthers, settings } = this;
    for (const target of new Set(leftToOthers.map(({ target }) => target))) {
      const left = leftToOthers.filter((one) => one.target === target);
      const cells = left.map(({ cell }) => cell);
      // Asked first, since a launcher lets go of a cell only after it has merged it.
      const held = cells.filter((cell) => isWithAnother(context, cell));
      const known = await verificationsAt(context, await target.tip(), cells);
      for (const { cell, report } of left.filter(({ cell }) => !held.includes(cell))) {
        const reports = this.reportsOn(cell.id);
        if (!reports.includes(report)) continue;
        const isDone = known.get(cell)?.kind === "passing" && settings.first?.change === undefined;
        reports[reports.indexOf(report)] = { ...report, ...afterAnother(context, cell, isDone) };
      }
    }
  }

  /** Verifies the workflow's cells again where a helper's file has changed since they passed. */
  async verifyUsers(target: BuildTarget, workflow: Workflow): Promise<void> {
    const { context } = this;
    const cells = cellsIn(context, [workflow]);
    if (context.signal.aborted || !cells.some(({ isHelper }) => isHelper)) return;
    const passed = cells.filter(({ id }) =>
      this.reportsOn(id).every(({ state }) => state === "passing"),
    );
    const failures = await verifyUsersAt(context, await target.tip(), passed);
    for (const [{ id }, { summary }] of failures) {
      const message = `It fails with its helpers as they are now: ${summary}`;
      const [report] = this.reportsOn(id);
      if (report) this.keep({ ...report, state: "failing", message, attempts: 0 });
      else context.warn(`${id}: ${message}`);
    }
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

  /** Tries each of these workflows as a whole. Gives the first that fails. */
  async integrate(
    target: BuildTarget,
    workflows: readonly Workflow[],
    rebuild: Reassignment["rebuild"],
  ): Promise<WholeTrial | undefined> {
    const { rounds, handOver } = this.settings;
    for (const workflow of workflows) {
      const trial = await integrate(this.context, workflow, target, { rounds, rebuild, handOver });
      if (trial?.test) this.integrated.set(`${target.name} ${workflow.id}`, trial.test);
      for (const report of trial?.scenarios ?? []) {
        const key = JSON.stringify([report.workflow, report.name]);
        // On another workflow's branch, the same chain may still lack cells, or have their old code.
        const isNews = report.state !== "waiting" || !this.played.has(key);
        if (isNews) this.played.set(key, report);
      }
      if (trial?.failure) return trial;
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

  scenarioReports(): ScenarioReport[] {
    return [...this.played.values()];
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
